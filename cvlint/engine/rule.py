"""What a rule is, and the decorator that declares one."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from cvlint.findings import Finding, Level

if TYPE_CHECKING:
    from cvlint.domain.trace import Trace

EVERY_OTHER_CODE = "*"


class Rule(NamedTuple):
    code: str
    name: str
    level: Level
    opt_in: bool
    # It may be silent when the data is missing, so an ignore comment for it can look unused.
    needs_data: bool
    supersedes: frozenset[str]
    # None for the engine's own notices.
    check: Callable[[Trace], Iterable[Finding]] | None
    # Markdown, with the summary as its first line.
    page: str

    @property
    def summary(self) -> str:
        return self.page.partition("\n")[0]

    def level_of(self, finding: Finding) -> Level:
        return Level.ADVICE if finding.advice else self.level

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
