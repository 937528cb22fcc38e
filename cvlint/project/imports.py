"""The modules that a text may import, found without parsing it. `%run script.py` counts too."""

import re
from collections.abc import Iterator

from cvlint.patterns import Pattern

# Each pattern starts with a literal, which `re` finds quickly.
_IMPORT = Pattern(r"import\b[ \t]*(\((?:[^()#]++|#.*+)*+\)|(?:[\w.,* \t]++|\\\n)*+)")
_BEFORE_IMPORT = Pattern(
    r"(?:^|[;:>\ufeff]|%time\b)\s*(?:from\b\s*([\w. \t]+?)[\s\\]*)?\Z", re.MULTILINE
)
_RUN = Pattern(r"run[ \t]+(.+)")
_RUN_FILE = Pattern(r"(?:%run\s|\brun_path\(|\bexec\()[^\n]{0,200}?([\w-]+\.(?:py|ipynb))\b")
_DOTTED = Pattern(r"[\w.]+")
_NOT_A_NAME = Pattern(r"#.*|\bas\s+\w+")


def imported_names(text: str) -> Iterator[str]:
    """Dotted names, with their leading dots. In `from a import b`, b may be a module too."""
    for found in _IMPORT.finditer(text):
        near = text[max(found.start() - 300, 0) : found.start()]
        above, _, row = near.rpartition("\n")
        before = _BEFORE_IMPORT.search(near if above.endswith("\\") else row)
        if not before:
            continue
        package = "".join((before[1] or "").split())
        if package:
            yield package
        prefix = package + "." if package.strip(".") else package
        for name in _DOTTED.findall(_NOT_A_NAME.sub("", found[1])):
            yield prefix + name
    for found in _RUN.finditer(text):
        if text[found.start() - 1 : found.start()] in "%\n":
            # Only now: a file that is skipped should not pay for compiling IPython's patterns.
            from cvlint.source.parsing.ipython import run_module

            if module := run_module(found[1]):
                yield module


def scripts_run(text: str) -> tuple[str, ...]:
    """The names of the files that it runs for their variables."""
    return tuple(_RUN_FILE.findall(text))
