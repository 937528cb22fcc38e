"""Whether one call has run, on every path, before another."""

from __future__ import annotations

import libcst as cst

from cvlint.fix.reading.names import surely_precedes
from cvlint.fix.reading.syntax import COMPREHENSIONS, ancestors, enclosing, holds, place, walk
from cvlint.source.site import Site


def has_surely_run(first: Site, second: Site) -> bool:
    """Unlike `surely_precedes`, it follows the calls that led to each of the two."""
    ours, theirs = list(first.call_path), list(second.call_path)
    while ours[1:] and theirs[1:] and ours[-1] == theirs[-1]:
        del ours[-1], theirs[-1]
    *inner, start = ours
    if start.chunk.document is not theirs[-1].chunk.document:
        return False
    is_earlier = surely_precedes(start, theirs[-1]) or holds(theirs[-1], start)
    return is_earlier and not _may_be_skipped(start, theirs[-1]) and all(map(_always_runs, inner))


def _may_be_skipped(site: Site, other: Site | None = None) -> bool:
    """Whether it is in a conditional part of an expression, which `other` is outside of."""
    inner = site
    for outer in ancestors(site):
        node = outer.node
        if other and holds(inner, other):
            break
        if (
            (isinstance(node, cst.IfExp) and inner.node is not node.test)
            or (isinstance(node, cst.BooleanOperation) and inner.node is node.right)
            or isinstance(node, COMPREHENSIONS)
        ):
            return True
        inner = outer
    return False


def _always_runs(site: Site) -> bool:
    """Whether every run of its function, or of its module, gets to it."""
    function = enclosing(site, cst.FunctionDef)
    for block in (each for each in ancestors(site) if isinstance(each.node, cst.BaseSuite)):
        if block.parent == function:
            break
        if not (block.parent and isinstance(block.parent.node, cst.With)):
            return False
    exits = (each for each in walk(function) if type(each.node) is cst.Return) if function else ()
    is_left = any(place(each) < place(site) and not holds(each, site) for each in exits)
    return not (is_left or _may_be_skipped(site))
