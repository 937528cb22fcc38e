"""Declaring rules, and finding the installed ones."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from cvlint.errors import ConfigError, suggestion
from cvlint.findings import Finding, Level

if TYPE_CHECKING:
    from cvlint.trace.trace import Trace

ENTRY_POINT_GROUP = "cvlint.rules"
EVERY_OTHER_CODE = "*"


class Rule(NamedTuple):
    code: str
    name: str
    level: Level
    opt_in: bool
    # It may stay silent for want of the data, so an ignore comment for it can look unused.
    needs_data: bool
    supersedes: frozenset[str]
    # None for the engine's own notices.
    check: Callable[[Trace], Iterable[Finding]] | None
    # Markdown, with the summary as its first line.
    page: str

    @property
    def summary(self) -> str:
        return self.page.partition("\n")[0]

    def outranks(self, other: Rule) -> bool:
        return other.code != self.code and bool({other.code, EVERY_OTHER_CODE} & self.supersedes)


def rule(
    code: str,
    name: str,
    level: Level,
    *,
    supersedes: Iterable[str] = (),
    opt_in: bool = False,
    needs_data: bool = False,
) -> Callable[[Callable[[Trace], Iterable[Finding]]], Rule]:
    """Turns a `check(trace)` function into a rule. Its module's docstring is the rule's page."""
    if not re.fullmatch(r"[A-Z]+[0-9]+", code):
        raise ValueError(f"a rule's code is capital letters and then digits, not {code!r}")
    if not re.fullmatch(r"[a-z][a-z0-9-]*", name):
        raise ValueError(f"a rule's name is lower-case words with hyphens, not {name!r}")

    def declare(check: Callable[[Trace], Iterable[Finding]]) -> Rule:
        page = (sys.modules[check.__module__].__doc__ or name).strip()
        return Rule(code, name, level, opt_in, needs_data, frozenset(supersedes), check, page)

    return declare


@cache
def all_rules() -> tuple[Rule, ...]:
    """The engine's notices and every installed rule, by code."""
    from importlib.metadata import entry_points

    from cvlint.notices import NOTICES

    rules = set(NOTICES)
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            for module in _modules(import_module(entry.module)):
                rules.update(value for value in vars(module).values() if isinstance(value, Rule))
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise ConfigError(f"cannot load the rules in `{entry.module}`: {cause}") from error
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
