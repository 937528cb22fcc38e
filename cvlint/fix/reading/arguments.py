"""Finds a call's arguments."""

from __future__ import annotations

from collections.abc import Sequence

import libcst as cst

from cvlint.fix.reading.syntax import CannotFix, require
from cvlint.source.site import Site


def arguments_of(call: Site) -> Sequence[cst.Arg]:
    if not isinstance(call.node, cst.Call):
        raise CannotFix
    return call.node.args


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
