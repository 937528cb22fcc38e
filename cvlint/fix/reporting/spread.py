"""Adds the standard deviation of the folds, or changes it to the sample standard deviation."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

import libcst as cst

from cvlint.domain.events import ScoreReport
from cvlint.domain.taint import Measured
from cvlint.domain.trace import Trace
from cvlint.findings import Fix
from cvlint.fix.editing.patch import Patch, offer
from cvlint.fix.editing.statements import can_precede
from cvlint.fix.reading.imports import dotted_name
from cvlint.fix.reading.names import origin, readers, scope_of, surely_precedes
from cvlint.fix.reading.syntax import (
    ancestors,
    arguments_of,
    assigned_to,
    callee,
    function_of,
    holds,
    keywords,
    known,
    mentions,
    operand,
    positional,
    receiver,
    require,
    text_with,
)
from cvlint.fix.reading.usage import destinations, is_unchanged, repeatable
from cvlint.source.site import Site


def add_spread(trace: Trace, report: ScoreReport, mark: Measured) -> Iterator[Fix]:
    return offer(trace.document, partial(_add_spread, report, mark))


def _add_spread(report: ScoreReport, mark: Measured, patch: Patch) -> str:
    mean = known(mark.at)
    require(callee(mean) in ("mean", "average") and not report.is_return)
    require(mean.chunk.document is report.site.chunk.document is patch.document)
    require(len(arguments_of(mean)) == len(positional(mean)) < 2)
    shown = _as_shown(mean)
    spread = text_with(shown, mean, _deviation(patch, mark, report.site))
    if not holds(report.site, mean):
        uses = [use for use in readers(known(assigned_to(shown))) if holds(report.site, use)]
        require(len(uses) == 1)
        shown = _as_shown(uses[0])
        spread = text_with(shown, uses[0], spread)
    # Drop the minus of a negated score: a standard deviation is never negative.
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


def _deviation(patch: Patch, mark: Measured, at: Site) -> str:
    mean = known(mark.at)
    scores = positional(mean)[0] if positional(mean) else known(receiver(mean))
    if callee(scores) == "cross_val_score":
        require(can_precede(scores) and scope_of(scores) == scope_of(at))
        require(surely_precedes(scores.statement, at.statement))
        text = patch.name_for(scores.text, scores, "scores", "fold_scores")
        patch.replace(scores, text)
    else:
        require(repeatable(scores) and is_unchanged(scores, at))
        text = operand(scores)
    function = dotted_name(function_of(mean)) or ""
    if function.startswith("statistics."):
        return f"{patch.spell('statistics.stdev', at)}({text})"
    if mark.held_in == "torch" or function.startswith("torch."):
        # It divides by k - 1 already, and takes no `ddof`.
        return f"{text}.std()"
    if positional(mean):
        return f"{patch.spell('numpy.std', at)}({text}, ddof=1)"
    if _may_be_tensor(mark):
        return f"{patch.spell('statistics.stdev', at)}(map(float, {text}))"
    return f"{text}.std(ddof=1)"


def _may_be_tensor(mark: Measured) -> bool:
    """Whether hand-computed scores may have become a torch tensor in code that was not traced."""
    call = known(mark.at)
    if mark.held_in or mark.score.per_fold or not mentions(call.chunk.document, r"\btorch\b"):
        return False
    scores = call if dotted_name(function_of(call)) else origin(known(receiver(call)))
    maker = dotted_name(function_of(scores)) if callee(scores) else None
    return not (maker or "").startswith(("numpy.", "pandas."))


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
    return offer(call.chunk.document, partial(_pass_ddof, mark), safe=_is_only_scaled(call))


def _formulas(deviation: Site) -> Iterator[Site]:
    """Each whole arithmetic expression that uses the deviation, directly or via variables."""
    pending, seen = [deviation], {deviation}
    while pending:
        formula = pending.pop()
        while formula.parent and isinstance(formula.parent.node, cst.BinaryOperation):
            formula = formula.parent
        yield formula
        pending += set(destinations(formula)) - seen
        seen.update(pending)


def _is_only_scaled(deviation: Site) -> bool:
    """Any other factor, such as `(5 / 4) ** 0.5`, may be the same correction by hand."""
    return all(_is_plain(formula, set()) for formula in _formulas(deviation))


def _is_plain(formula: Site, seen: set[Site], is_root: bool = False) -> bool:
    """Whether its only literals are the usual factors, and none of them is under a root."""
    if (formula := origin(formula)) in seen:
        return True
    seen.add(formula)
    if isinstance(node := formula.node, cst.BaseNumber):
        return not is_root and formula.text in ("2", "1.96", "100")
    if not isinstance(node, cst.BinaryOperation):
        roots = positional(formula) if callee(formula) == "sqrt" else []
        return all(_is_plain(each, seen, is_root=True) for each in roots)
    if isinstance(node.operator, cst.Power):
        return _is_plain(formula.at(node.left), seen, is_root=True)
    return all(_is_plain(formula.at(each), seen, is_root) for each in (node.left, node.right))


def _has_one_less(formula: Site, seen: set[Site]) -> bool:
    """Finds `k - 1`. Enters `sqrt` but no other call, since a t quantile takes `k - 1` too."""
    if (formula := origin(formula)) in seen:
        return False
    seen.add(formula)
    if isinstance(node := formula.node, cst.BinaryOperation):
        if isinstance(node.operator, cst.Subtract) and formula.at(node.right).text == "1":
            return True
        return any(_has_one_less(formula.at(each), seen) for each in (node.left, node.right))
    return callee(formula) == "sqrt" and any(_has_one_less(e, seen) for e in positional(formula))


def _pass_ddof(mark: Measured, patch: Patch) -> str:
    call, split = known(mark.at), mark.score.split
    # One score has no sample deviation.
    require(not (split and split.is_hold_out))
    # A formula with some `k - 1` makes the same correction by hand.
    require(not any(_has_one_less(formula, set()) for formula in _formulas(call)))
    if callee(call) == "pstdev":
        require("mu" not in keywords(call))
        patch.call_instead(call, "statistics.stdev")
        return "use stdev"
    require(callee(call) in ("std", "nanstd") and len(positional(call)) < 3)
    if "unbiased" in keywords(call):
        patch.set_argument(call, "unbiased", "True")
        return "pass unbiased=True"
    require("correction" in keywords(call) or not _may_be_tensor(mark))
    # NumPy takes either name, and refuses both together. torch takes only the first.
    name = "correction" if "correction" in keywords(call) else "ddof"
    patch.set_argument(call, name, "1")
    return f"pass {name}=1"
