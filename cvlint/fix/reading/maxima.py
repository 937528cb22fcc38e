"""How a loop keeps its best score: as the maximum of a collection, or as the best so far."""

from __future__ import annotations

from typing import NamedTuple

import libcst as cst

from cvlint.fix.reading.names import (
    binder,
    definition,
    origin,
    reaching,
    readers,
    value_of,
    variables,
)
from cvlint.fix.reading.syntax import (
    assigned_to,
    block_of,
    callee,
    holds,
    keywords,
    positional,
    receiver,
    require,
)
from cvlint.fix.reading.usage import squeezed, stands_alone
from cvlint.source.site import Site

_EXTREMES = ("max", "min", "amax", "amin")


def collection_of(extreme: Site) -> Site | None:
    """`scores` in `max(scores)`, `np.max(scores)` and `scores.max()`."""
    if callee(extreme) not in _EXTREMES or keywords(extreme):
        return None
    given = positional(extreme)
    return given[0] if len(given) == 1 else None if given else receiver(extreme)


class BestSoFar(NamedTuple):
    # The statement in the loop that updates the best, and the score that it compares.
    update: Site
    score: Site
    start: Site
    # Where the best is read after the loop.
    results: list[Site]
    # Something else is kept with the best score, such as its seed.
    keeps_more: bool


def best_so_far(comparison: Site, loop: Site) -> BestSoFar:
    """Reads `best = max(best, score)` or `if score > best: best = score`."""
    update, node = comparison.statement, comparison.node
    if isinstance(node, cst.Comparison) and isinstance(update.node, cst.If):
        require(update.node.test is node and len(node.comparisons) == 1)
        sides = [comparison.at(node.left), comparison.at(node.comparisons[0].comparator)]
    else:
        require(callee(comparison) in _EXTREMES and assigned_to(comparison))
        sides = positional(comparison)
    bound = {name.text: name for name in variables(update) if binder(name)}
    kept = [side for side in sides if side.text in bound]
    require(len(sides) == 2 and len(kept) == 1 and holds(loop, update))
    best, score = bound[kept[0].text], sides[1 - sides.index(kept[0])]
    earlier = [each for each in reaching(best.text, kept[0]) if each != best]
    require(len(earlier) == 1 and earlier[0].statement in block_of(loop))
    uses = [use for use in readers(best) if use != kept[0]]
    is_plain = (
        len(bound) == 1
        and stands_alone(earlier[0])
        and (value_of(best) == comparison or _only_keeps(update, best, score))
    )
    results = [use for use in uses if not holds(loop, use)]
    return BestSoFar(update, score, earlier[0], results, not is_plain or results != uses)


def _only_keeps(update: Site, best: Site, score: Site) -> bool:
    value = value_of(best)
    is_alone = (
        isinstance(update.node, cst.If)
        and not update.node.orelse
        and len(update.node.body.body) == 1
    )
    return is_alone and value is not None and squeezed(value) == squeezed(score)


def is_mean_of(value: Site, scores: Site) -> bool:
    """Whether an expression is, through plain assignments, just the mean of another."""
    value = origin(value)
    given = positional(value) if callee(value) == "mean" else []
    inner = given[0] if given else receiver(value)
    return callee(value) == "mean" and inner is not None and scores in (inner, definition(inner))
