"""Whether the passes of a loop may skip a call, which makes its count only an upper bound."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import libcst as cst

from cvlint.domain.events import Loop
from cvlint.source.site import Site

BRANCHES = (cst.If, cst.IfExp, cst.MatchCase, cst.ExceptHandler)
# A tuner stops before its last trial when one of these says so.
TUNER_LIMITS = ("timeout", "callbacks", "callback", "early_stop_fn", "loss_threshold")


def may_skip(call: Site, loops: Sequence[Loop]) -> bool:
    """`loops` are those around the call, outermost first."""
    if not loops:
        return False
    is_tuned = False
    for loop in loops:
        node = loop.site.node
        if isinstance(node, cst.Call):
            is_tuned = True
            if any(arg.keyword and arg.keyword.value in TUNER_LIMITS for arg in node.args):
                return True
        elif isinstance(node, cst.CompFor) and node.ifs:
            return True
        elif isinstance(node, cst.For | cst.While):
            # A trial is pruned by an exception; any other ends the program.
            exits = (cst.Return, cst.Raise) if is_tuned else (cst.Return,)
            if _leaves(node.body, (cst.Break, cst.Continue), exits):
                return True
    return _is_in_branch(call, loops[0].site.node)


def _leaves(node: cst.CSTNode, jumps: tuple[type, ...], exits: tuple[type, ...]) -> bool:
    if isinstance(node, jumps + exits):
        return True
    if isinstance(node, cst.BaseExpression | cst.FunctionDef | cst.ClassDef):
        return False
    own = () if isinstance(node, cst.For | cst.While) else jumps
    return any(_leaves(child, own, exits) for child in node.children)


def _is_in_branch(call: Site, loop: cst.CSTNode) -> bool:
    inner = None
    for node in _surroundings(call):
        if node is loop or getattr(node, "for_in", None) is loop:
            break
        if isinstance(node, BRANCHES) and inner is not getattr(node, "test", None):
            return True
        inner = node
    return False


def _surroundings(call: Site) -> Iterator[cst.CSTNode]:
    """The nodes around a call, up to its function and on from where that was called."""
    site: Site | None = call
    while site:
        yield site.node
        is_top = isinstance(site.node, cst.FunctionDef | cst.Lambda)
        site = (None if is_top else site.parent) or site.caller
