"""Adds to a report what it hides: the rare class, or the other folds."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from cvlint.findings import Fix
from cvlint.fix.arguments import argument, arguments_of, positional
from cvlint.fix.designs import has_classes
from cvlint.fix.names import means_the_same, origin, scope_of
from cvlint.fix.patch import Patch, offer
from cvlint.fix.split_inputs import repeatable
from cvlint.fix.splitter_calls import MODULE, taker_of
from cvlint.fix.syntax import (
    callee,
    known,
    receiver,
    require,
)
from cvlint.source.site import Site
from cvlint.trace.evaluation import Evaluation
from cvlint.trace.events import Purpose, Via
from cvlint.trace.marks import StepKind
from cvlint.trace.rowsets import Part
from cvlint.trace.values import Trait

# Scorers that need no more than `predict`, and no choice of an average.
_SCORERS = {
    "accuracy": None,
    "r2": None,
    "balanced_accuracy": "balanced_accuracy",
    "mean_absolute_error": "neg_mean_absolute_error",
    "mean_squared_error": "neg_mean_squared_error",
    "root_mean_squared_error": "neg_root_mean_squared_error",
}


def _show_beside(patch: Patch, site: Site, text: str) -> None:
    """Adds lines after a statement, or before it where it is its cell's output or the way out."""
    line = site.statement
    require(isinstance(line.node, cst.SimpleStatementLine) and scope_of(site) == scope_of(line))
    first = cst.ensure_type(line.node, cst.SimpleStatementLine).body[0]
    is_shown = isinstance(first, cst.Expr) and callee(line.at(first.value)) != "print"
    if isinstance(first, cst.Return) or (is_shown and line.chunk.displays and not line.parent):
        patch.insert_before(line, text)
    else:
        patch.insert_after(line, text)


def use_balanced_accuracy(evaluation: Evaluation) -> Iterator[Fix]:
    return offer(evaluation.trace.document, partial(_balance, evaluation))


def _balance(evaluation: Evaluation, patch: Patch) -> str:
    score = evaluation.score
    require(not known(evaluation.labels).column.one_hot)
    if score.per_fold:
        _score_by_balance(patch, taker_of(evaluation.split))
        # Its rivals have to be measured alike.
        for other in evaluation.trace.evaluations:
            if other.score.per_fold and other.rows.root is evaluation.rows.root:
                _score_by_balance(patch, taker_of(other.split))
        return "score by balanced accuracy"
    call = score.call
    require(score.purpose is Purpose.RESULT and len(arguments_of(call)) == 2 and not score.passes)
    require(len(positional(call)) == 2)
    first, second = map(repeatable, positional(call))
    if callee(call) == "score":
        model = known(receiver(call))
        first, second = second, f"{repeatable(model)}.predict({first})"
    else:
        require(callee(call) == "accuracy_score")
        if callee(origin(positional(call)[0])) == "predict":
            first, second = second, first
    metric = patch.spell("sklearn.metrics.balanced_accuracy_score", call)
    caption = patch.quoted("Balanced accuracy:")
    _show_beside(patch, call, f"print({caption}, {metric}({first}, {second}))")
    return "show the balanced accuracy as well"


def _score_by_balance(patch: Patch, call: Site) -> None:
    given = argument(call, "scoring")
    scoring = given and origin(given)
    require(scoring is None or isinstance(scoring.node, cst.SimpleString))
    patch.set_argument(call, "scoring", patch.quoted("balanced_accuracy"))


def cross_validate_instead(evaluation: Evaluation) -> Iterator[Fix]:
    return offer(evaluation.trace.document, partial(_cross_validate, evaluation))


def _cross_validate(evaluation: Evaluation, patch: Patch) -> str:
    split, fit, at = evaluation.split, evaluation.fit, evaluation.score.call
    require(split.via is Via.HOLD_OUT and len(split.arrays) == 2 and not evaluation.grouping)
    require(fit.model.core.traits & (Trait.CLASSIFIER | Trait.REGRESSOR))
    require(not fit.model.core.traits & Trait.KEEPS_WEIGHTS and len(arguments_of(fit.call)) == 2)
    # The model has to take the rows just as they were split, and no step may have seen them all.
    for given, whole in zip((fit.features, fit.labels), split.arrays, strict=True):
        require(given and isinstance(given.rows, Part) and given.column == whole.column)
    require(not fit.features.steps(*StepKind) and evaluation.score.metric in _SCORERS)
    model = known(receiver(fit.call))
    inputs = [model, *positional(split.call)]
    require(all(each.chunk.document is patch.document for each in inputs))
    require(all(means_the_same(each, at) for each in inputs))
    name = "StratifiedKFold" if has_classes(evaluation) else "KFold"
    splitter = patch.spell(f"{MODULE}.{name}", at)
    folds = patch.free_name("cv", "folds")
    scores = patch.free_name("scores", "fold_scores")
    scorer = _SCORERS[known(evaluation.score.metric)]
    given_text = ", ".join([model.text, *map(repeatable, inputs[1:]), f"cv={folds}"])
    scoring = f", scoring={patch.quoted(scorer)}" if scorer else ""
    sign = "-" * (scorer or "").startswith("neg_")
    numbers = f"{{{scores}.mean():.3f}} ± {{{scores}.std(ddof=1):.3f}}"
    summary = f"Cross-validated {evaluation.score.metric}: {numbers}"
    rows = (
        f"{folds} = {splitter}(n_splits=5, shuffle=True, random_state=0)",
        f"{scores} = {sign}{patch.spell(f'{MODULE}.cross_val_score', at)}({given_text}{scoring})",
        f"print(f{patch.quoted(summary)})",
    )
    _show_beside(patch, at, "\n".join(rows))
    return "cross-validate the model as well"
