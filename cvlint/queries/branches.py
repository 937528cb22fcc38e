"""Whether two scores lie on paths of which one run takes at most one."""

from __future__ import annotations

from itertools import takewhile

import libcst as cst

from cvlint.domain.events import Score
from cvlint.source.site import Site


def are_exclusive(first: Score, second: Score) -> bool:
    """Both must lie in one pass of any loop, since the next pass may take the other branch."""
    passes = zip(first.iterations, second.iterations, strict=False)
    if any(ours.loop is theirs.loop and ours.number != theirs.number for ours, theirs in passes):
        return False
    if first.call.call_path[-1].chunk is not second.call.call_path[-1].chunk:
        return False
    earlier, later = (_way_to(it.call) for it in sorted((first, second), key=lambda it: it.time))
    pairs = enumerate(zip(earlier, later, strict=False))
    depth = next((n for n, (ours, theirs) in pairs if ours is not theirs), 0)
    if not depth:
        return False
    fork, arms = earlier[depth - 1], (earlier[depth], later[depth])
    if isinstance(fork, cst.If | cst.IfExp):
        return all(arm is not fork.test for arm in arms)
    if isinstance(fork, cst.Match):
        return all(isinstance(arm, cst.MatchCase) for arm in arms)
    # The earlier one's branch leaves the function before the later one is reached.
    in_function = takewhile(lambda node: not isinstance(node, cst.BaseExpression), earlier[depth:])
    return isinstance(fork, cst.IndentedBlock) and any(map(_ends_in_return, in_function))


def _way_to(site: Site) -> list[cst.CSTNode]:
    """The nodes from a top-level statement down to a site, through the calls that led there."""
    return [
        node
        for at in site.call_path
        for node in (at.node, *at.chunk.parse.layout.ancestors(at.node))
    ][::-1]


def _ends_in_return(node: cst.CSTNode) -> bool:
    if isinstance(node, cst.BaseSuite | cst.SimpleStatementLine):
        return any(map(_ends_in_return, node.body[-1:]))
    return isinstance(node, cst.Return)
