"""Builds a model anew in every pass of a fold loop."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import libcst as cst

from cvlint.domain.events import Score
from cvlint.domain.trace import Trace
from cvlint.findings import Fix
from cvlint.fix.editing.patch import Patch, offer
from cvlint.fix.reading.imports import dotted_name
from cvlint.fix.reading.names import binder, bound_in, definition, read_in, variables
from cvlint.fix.reading.syntax import (
    are_siblings,
    callee,
    function_of,
    holds,
    known,
    node_of,
    place,
    require,
    statements_between,
    walk,
)
from cvlint.fix.reading.usage import sources_of
from cvlint.libraries.sklearn.estimators import STATEFUL_MODULES, STATELESS_NAMES
from cvlint.source.site import Site


def rebuild_in_loop(trace: Trace, score: Score) -> Iterator[Fix]:
    def build(patch: Patch) -> str:
        fit = known(score.fit)
        loop = known(
            next((p.loop.site for p in fit.iterations if p.loop.split is score.split), None)
        )
        first = loop.at(node_of(loop, cst.For).body.body[0])
        # Training before the loop is deliberate, and rebuilding the model would lose it.
        require(all(any(p.loop.site == loop for p in each.iterations) for each in fit.chain()))
        start = known(_run_above(loop, score.model.site))
        names = bound_in(start)
        require(len(names) == 1 and _is_call(start))
        moved = _with_its_state(start, loop, _call_within(loop, fit.call))
        _require_movable(moved, loop)
        patch.insert_before(first, "\n".join(map(patch.cut, moved)), above_comments=True)
        return f"build {names.pop()} inside the fold loop"

    return offer(trace.document, build)


def _is_above(statement: Site, loop: Site) -> bool:
    return are_siblings(statement, loop) and place(statement) < place(loop)


def _run_above(loop: Site, site: Site | None) -> Site | None:
    """The plain statement above a loop that runs a node, by itself or through calls."""
    lines = (each.statement for each in (site.call_path if site else ()))
    return next((line for line in lines if _is_above(line, loop) and _is_simple(line)), None)


def _call_within(loop: Site, call: Site) -> Site:
    return known(next((each for each in call.call_path if holds(loop, each)), None))


def _is_simple(statement: Site) -> bool:
    return isinstance(statement.node, cst.SimpleStatementLine)


def _is_call(statement: Site) -> bool:
    line = node_of(statement, cst.SimpleStatementLine).body[0]
    return isinstance(getattr(line, "value", None), cst.Call)


def _holds_state(value: Site) -> bool:
    names = (dotted_name(function_of(call)) or "" for call in filter(callee, walk(value)))
    return any(
        name.startswith(STATEFUL_MODULES) and not name.endswith(STATELESS_NAMES) for name in names
    )


def _with_its_state(start: Site, loop: Site, fit: Site) -> list[Site]:
    """The statement that builds a model, those that it takes state from, and those that use it."""
    moved: list[Site] = []
    pending = [start, *_state_of(fit, loop)]
    while pending:
        statement = pending.pop()
        if statement not in moved:
            moved.append(statement)
            pending += _state_of(statement, loop)
            pending += _users(statement, loop)
    return sorted(moved, key=place)


def _state_of(code: Site, loop: Site) -> Iterator[Site]:
    for name in variables(code):
        value = None if binder(name) else definition(name)
        if value and any(map(_holds_state, (value, *sources_of(value)))):
            if _is_above(value.statement, loop):
                yield value.statement
            else:
                require(place(value) > place(loop))


def _users(statement: Site, loop: Site) -> Iterator[Site]:
    names = bound_in(statement)
    for later in statements_between(statement, loop)[1:]:
        if not isinstance(later.node, cst.FunctionDef | cst.ClassDef):
            if names & read_in(later):
                yield later
            names -= bound_in(later)


def _require_movable(moved: Sequence[Site], loop: Site) -> None:
    made = {name for each in moved for name in bound_in(each)}
    needed = {name for each in moved for name in read_in(each)} - made
    passed = [each for each in statements_between(moved[0], loop) if each not in moved]
    # The moved code's inputs must not be reassigned on the way to the loop, or inside it.
    require(not any(bound_in(each) & needed for each in (*passed, loop)))
    require(not any(bound_in(each) & made for each in passed))
    require(not made & read_in(loop.at(node_of(loop, cst.For).iter)))
    calls = {callee(each) for statement in moved for each in walk(statement)}
    require(not calls & {"save", "dump", "predict", "evaluate", "get_weights", "state_dict"})
