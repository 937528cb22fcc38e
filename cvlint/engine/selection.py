"""Which rules run on a file."""

from collections.abc import Iterable
from functools import cache
from itertools import chain
from pathlib import Path

from cvlint.config.settings import Config, Selection
from cvlint.engine.registry import all_rules, find_rule
from cvlint.engine.rule import Rule
from cvlint.errors import ConfigError, file_error
from cvlint.findings import Level

EVERY_RULE = "ALL"


@cache
def matching(selector: str) -> frozenset[Rule]:
    """The rules that a code, the start of a code, a name or `ALL` stands for."""
    start = "" if selector.upper() == EVERY_RULE else selector.upper()
    rules = frozenset(rule for rule in all_rules() if rule.code.startswith(start))
    return rules if rules and selector else frozenset([find_rule(selector)])


def selected_rules(config: Config) -> list[Rule]:
    """Applies the configuration's choice, and then the command line's."""
    # Checked here, so that a misspelling shows even while no file matches its pattern.
    codes(chain.from_iterable(config.per_file_ignores.values()), config.file)
    chosen = {rule for rule in all_rules() if not rule.opt_in}
    for selection in config.selections:
        if selection.select is not None:
            chosen = {rule for rule in all_rules() if rule.check is None}
        wanted = _closeness([*(selection.select or ()), *selection.extend_select], selection)
        unwanted = _closeness(selection.ignore, selection)
        chosen -= unwanted.keys()
        chosen |= {rule for rule in wanted if wanted[rule] > unwanted.get(rule, -1)}
    return [rule for rule in all_rules() if rule in chosen]


def levels(config: Config) -> dict[str, Level]:
    """The levels that the configuration sets, by code. The more exact name wins."""
    selection = config.selections[0]
    named = [
        (closeness, rule.code, Level(level))
        for selector, level in config.table.get("levels", {}).items()
        for rule, closeness in _closeness([selector], selection).items()
    ]
    return {code: level for _, code, level in sorted(named, key=lambda each: each[0])}


def codes(selectors: Iterable[str], file: Path | None) -> set[str]:
    return {rule.code for selector in selectors for rule in _matching_in(selector, file)}


def _closeness(selectors: Iterable[str], selection: Selection) -> dict[Rule, int]:
    """How specific each rule's selector is. Between select and ignore, the more specific wins."""
    closeness: dict[Rule, int] = {}
    for selector in selectors:
        for rule in _matching_in(selector, selection.file):
            if rule.code.startswith(selector.upper()):
                length = len(selector)
            else:
                length = 0 if selector.upper() == EVERY_RULE else len(rule.code)
            closeness[rule] = max(length, closeness.get(rule, 0))
    return closeness


def _matching_in(selector: str, file: Path | None) -> frozenset[Rule]:
    try:
        return matching(selector)
    except ConfigError as error:
        raise (file_error(file, error) if file else error) from None
