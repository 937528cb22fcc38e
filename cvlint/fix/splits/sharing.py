"""Finds the other uses of a splitter that a fix would change."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import libcst as cst

from cvlint.domain.events import Split, Via
from cvlint.fix.reading.names import readers
from cvlint.fix.reading.syntax import (
    arguments_of,
    callee,
    enclosing,
    is_name,
    known,
    method_call_on,
    node_of,
    nodes_in,
)
from cvlint.fix.reading.usage import is_shown, member, name_given, passed_to
from cvlint.source.site import Site


def serves_only(made: Site, splits: Sequence[Split]) -> bool:
    """Whether the splitter goes to these splits and nowhere else. Any other use may not suit it."""
    calls = [
        split.model.site if split.via is Via.SEARCH and split.model else split.call
        for split in splits
    ]
    takers = {call.node for call in calls if call}
    paths = [site for call in (*calls, made) if call for site in call.call_path]
    entered = {s.caller.node: enclosing(s, cst.FunctionDef) for s in paths if s.caller}
    pending, seen = [made], set()
    while pending:
        use = pending.pop()
        call = method_call_on(use) or passed_to(use)
        is_read_only = member(use) in ("get_n_splits", "n_splits") or (
            not member(use) and is_shown(use)
        )
        if use.node in seen or is_read_only or (call and call.node in takers):
            continue
        seen.add(use.node)
        onward = _onward(use, entered)
        if onward is None:
            return False
        pending += onward
    return True


def _onward(value: Site, entered: dict[cst.CSTNode, Site | None]) -> list[Site] | None:
    """The next uses of a value that is named, returned, or passed to a followed function."""
    holder, call = value.parent, passed_to(value)
    if target := name_given(value):
        return readers(target) if is_name(target) else _attribute_reads(target)
    if holder and isinstance(holder.node, cst.Param):
        return readers(holder.at(holder.node.name))
    if holder and isinstance(holder.node, cst.Return):
        return _calls_of(known(enclosing(value, cst.FunctionDef)))
    if call and (function := entered.get(call.node)):
        return next(map(readers, _parameter(function, call, value)), None)
    return None


def _calls_of(function: Site) -> list[Site] | None:
    """None for a method, or a function that is used in any other way."""
    names = readers(function.at(node_of(function, cst.FunctionDef).name))
    calls = [name.parent for name in names if name.parent and callee(name.parent) == name.text]
    return calls if names and len(calls) == len(names) else None


def _attribute_reads(target: Site) -> list[Site] | None:
    """For `self.folds`, every other `.folds` in the document, since any may be the same object."""
    if not isinstance(target.node, cst.Attribute):
        return None
    name = target.node.attr.value
    chunks = (chunk for chunk in target.chunk.document.chunks if name in chunk.parse.code)
    return [
        Site(chunk, node)
        for chunk in chunks
        for node in nodes_in(*chunk.statements)
        if isinstance(node, cst.Attribute) and node.attr.value == name and node is not target.node
    ]


def _parameter(function: Site, call: Site, value: Site) -> Iterator[Site]:
    parameters = node_of(function, cst.FunctionDef).params
    names = [each.name for each in (*parameters.posonly_params, *parameters.params)]
    if names and names[0].value in ("self", "cls"):
        del names[0]
    for position, given in enumerate(arguments_of(call)):
        if given.star:
            return
        if given.value is value.node and given.keyword:
            every = (*names, *(each.name for each in parameters.kwonly_params))
            yield from (function.at(name) for name in every if name.value == given.keyword.value)
        elif given.value is value.node:
            yield from map(function.at, names[position : position + 1])
