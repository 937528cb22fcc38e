"""Shows how much the folds differ, and works that out for a sample."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

import libcst as cst

from cvlint.findings import Fix
from cvlint.fix.editing.patch import Patch, offer
from cvlint.fix.editing.statements import can_precede
from cvlint.fix.reading.arguments import arguments_of, keywords, positional
from cvlint.fix.reading.names import readers, scope_of, surely_precedes
from cvlint.fix.reading.syntax import (
    ancestors,
    assigned_to,
    callee,
    holds,
    known,
    operand,
    receiver,
    require,
    text_with,
)
from cvlint.fix.reading.usage import is_unchanged, repeatable
from cvlint.source.site import Site
from cvlint.trace.events import Report
from cvlint.trace.marks import Measured
from cvlint.trace.trace import Trace


def add_spread(trace: Trace, report: Report, mark: Measured) -> Iterator[Fix]:
    return offer(trace.document, partial(_add_spread, report, known(mark.at)))


def _add_spread(report: Report, mean: Site, patch: Patch) -> str:
    require(callee(mean) in ("mean", "average") and not report.is_return)
    require(mean.chunk.document is report.site.chunk.document is patch.document)
    require(len(arguments_of(mean)) == len(positional(mean)) < 2)
    shown = _as_shown(mean)
    spread = text_with(shown, mean, _deviation(patch, mean, report.site))
    if not holds(report.site, mean):
        uses = [use for use in readers(known(assigned_to(shown))) if holds(report.site, use)]
        require(len(uses) == 1)
        shown = _as_shown(uses[0])
        spread = text_with(shown, uses[0], spread)
    # A spread has no sign.
    spread = re.sub(r"^(round\()?-", r"\1", spread)
    require(not re.search(r"(?<![\w)] )(?<![\w)])-", spread))
    holder = known(shown.parent)
    if isinstance(holder.node, cst.FormattedStringExpression):
        require(not holder.node.equal)
        patch.wrap(holder, "", " ± " + text_with(holder, shown, spread))
    elif isinstance(holder.node, cst.Expr):
        patch.wrap(shown, "", f", {spread}")
    else:
        require(callee(report.site) == "print")
        given = [each for each in positional(report.site) if holds(each, shown)]
        require(given and (given[0] == shown or len({m.at for m in report.measured}) == 1))
        patch.append(given[0], patch.quoted("±"), spread)
    return "show the standard deviation beside the mean"


def _deviation(patch: Patch, mean: Site, at: Site) -> str:
    scores = positional(mean)[0] if positional(mean) else known(receiver(mean))
    if callee(scores) == "cross_val_score":
        require(can_precede(scores) and scope_of(scores) == scope_of(at))
        require(surely_precedes(scores.statement, at.statement))
        text = patch.name_for(scores.text, scores, "scores", "fold_scores")
        patch.replace(scores, text)
    else:
        require(repeatable(scores) and is_unchanged(scores, at))
        text = operand(scores)
    if positional(mean):
        return f"{patch.spell('numpy.std', at)}({text}, ddof=1)"
    return f"{text}.std(ddof=1)"


def _as_shown(mean: Site) -> Site:
    """The mean with its sign, its scale and its rounding."""
    for outer in ancestors(mean):
        node = outer.node
        if isinstance(node, cst.Arg | cst.Attribute) and callee(known(outer.parent)) == "round":
            continue
        operator = getattr(node, "operator", None)
        if isinstance(operator, cst.Multiply | cst.Minus) or callee(outer) == "round":
            mean = outer
        else:
            # After any other arithmetic, the spread would be on another scale than the number.
            is_formatted = isinstance(operator, cst.Modulo)
            require(is_formatted or not isinstance(node, cst.BinaryOperation))
            call = outer.parent if isinstance(node, cst.Arg) else None
            require(call is None or callee(call) in ("print", "format", "str"))
            break
    return mean


def use_sample_std(mark: Measured) -> Iterator[Fix]:
    call = known(mark.at)
    return offer(call.chunk.document, partial(_pass_ddof, call), safe=True)


def _pass_ddof(call: Site, patch: Patch) -> str:
    if callee(call) == "pstdev":
        patch.call_instead(call, "statistics.stdev")
        return "use stdev"
    require(callee(call) in ("std", "nanstd") and len(positional(call)) < 3)
    # NumPy takes either name, and refuses both together.
    name = "correction" if "correction" in keywords(call) else "ddof"
    patch.set_argument(call, name, "1")
    return f"pass {name}=1"
