"""Finding the installed rules."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from types import ModuleType

from cvlint.config.entry_points import modules_in
from cvlint.engine.notices import NOTICES
from cvlint.engine.rule import Rule
from cvlint.errors import ConfigError, suggestion

ENTRY_POINT_GROUP = "cvlint.rules"
_BUILT_IN = "cvlint_rules"


@cache
def all_rules() -> tuple[Rule, ...]:
    """The engine's notices and every installed rule, by code."""
    rules = set(NOTICES)
    for package in (_BUILT_IN, *(module for _, module in modules_in(ENTRY_POINT_GROUP))):
        try:
            for module in _modules(import_module(package)):
                rules.update(value for value in vars(module).values() if isinstance(value, Rule))
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise ConfigError(f"cannot load the rules in `{package}`: {cause}") from error
    taken: set[str] = set()
    for each in rules:
        if clash := taken & {each.code, each.name}:
            raise ConfigError(f"two installed rules are both called `{min(clash)}`")
        taken |= {each.code, each.name}
    return tuple(sorted(rules, key=lambda each: each.code))


def find_rule(code_or_name: str) -> Rule:
    by_word = {word: each for each in all_rules() for word in (each.code, each.name)}
    found = by_word.get(code_or_name.upper()) or by_word.get(code_or_name.lower())
    if found is None:
        raise ConfigError(f"unknown rule `{code_or_name}`; {suggestion(code_or_name, by_word)}")
    return found


def _modules(package: ModuleType) -> Iterator[ModuleType]:
    from pkgutil import iter_modules

    yield package
    for module in iter_modules(getattr(package, "__path__", ()), f"{package.__name__}."):
        yield from _modules(import_module(module.name))
