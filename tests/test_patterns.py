"""A mistake in a lazy pattern would otherwise show only on the input that first needs it."""

import gc
import re
from importlib import import_module
from pkgutil import walk_packages

import cvlint
from cvlint.patterns import Pattern


def test_every_pattern_compiles():
    for module in walk_packages(cvlint.__path__, "cvlint."):
        import_module(module.name)
    patterns = [each for each in gc.get_objects() if type(each) is Pattern]
    assert patterns
    assert all(each.compiled.pattern == each.pattern for each in patterns)


def test_a_pattern_keeps_its_flags():
    assert Pattern("^a", re.MULTILINE | re.IGNORECASE).findall("a\nA") == ["a", "A"]
