"""Finds a call's arguments."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import libcst as cst

from cvlint.fix.reading.syntax import node_of, require
from cvlint.source.site import Site


def arguments_of(call: Site) -> Sequence[cst.Arg]:
    return node_of(call, cst.Call).args


def positional(call: Site) -> list[Site]:
    require(not any(each.star == "*" for each in arguments_of(call)))
    return [call.at(each.value) for each in arguments_of(call) if not (each.keyword or each.star)]


def keywords(call: Site) -> dict[str, Site]:
    return {each.keyword.value: call.at(each.value) for each in arguments_of(call) if each.keyword}


def argument(call: Site, name: str, position: int | None = None) -> Site | None:
    """An argument's value. Gives up where it may be hidden in `*args` or `**options`."""
    if found := keywords(call).get(name):
        return found
    if position is not None and position < len(given := positional(call)):
        return given[position]
    require(not any(each.star == "**" for each in arguments_of(call)))
    return None


def passes_only(call: Site, names: Collection[str]) -> bool:
    """Whether a call gets features, labels and these keywords, and no other value for each row."""
    return (
        all(name in names for name in keywords(call))
        and not any(each.star for each in arguments_of(call))
        and all(isinstance(each.node, cst.Integer) for each in positional(call)[2:])
    )
