"""The rule pages, as `cvlint explain`, the editors and the rule reference show them."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from cvlint.engine.rule import Rule


def page(rule: Rule) -> str:
    """A rule's page in Markdown."""
    facts = [f"Level: {rule.level}."]
    if rule.opt_in:
        facts.append(f"Off until selected, as with `--extend-select {rule.code}`.")
    summary, _, body = rule.page.partition("\n")
    why, heading, rest = body.strip().partition("## What is reported")
    harm = measured_harm().get(rule.code)
    parts = [f"# {rule.code} {rule.name}", summary, " ".join(facts), why.strip(), harm]
    return "\n\n".join(filter(None, [*parts, heading + rest])) + "\n"


def level_of(rule: Rule) -> str:
    return f"{rule.level}, opt-in" if rule.opt_in else rule.level


def overview(rules: Sequence[Rule]) -> str:
    """One line for each rule, in columns."""
    name_width = max(len(rule.name) for rule in rules)
    level_width = max(len(level_of(rule)) for rule in rules)
    return "".join(
        f"{rule.code}  {rule.name:{name_width}}  {level_of(rule):{level_width}}  {rule.summary}\n"
        for rule in rules
    )


@cache
def measured_harm() -> dict[str, str]:
    """By rule code, a section for its page. benchmarks/harm.py generates the figures."""
    saved = json.loads(Path(__file__).with_name("harm.json").read_bytes())
    return {
        code: f"## Measured harm\n\n{measured['sentence']}\n\n*{saved['method']}*"
        for code, measured in saved["rules"].items()
    }
