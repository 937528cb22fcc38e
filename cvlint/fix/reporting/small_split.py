"""Adds a cross-validated score beside that of one small hold-out."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from cvlint.domain.events import Via
from cvlint.domain.rowsets import Part
from cvlint.domain.taint import StepKind
from cvlint.domain.trace import Evaluation
from cvlint.domain.traits import PLAIN_SCORERS, Trait
from cvlint.findings import Fix
from cvlint.fix.editing.patch import Patch, offer
from cvlint.fix.reading.syntax import arguments_of, known, positional, receiver, require
from cvlint.fix.reading.usage import is_unchanged, repeatable
from cvlint.fix.reporting.printing import show_beside
from cvlint.fix.splits.designs import has_classes
from cvlint.fix.splits.splitter_calls import shuffled_folds
from cvlint.queries.suitability import grouping_of


def cross_validate_instead(evaluation: Evaluation) -> Iterator[Fix]:
    return offer(evaluation.trace.document, partial(_cross_validate, evaluation))


def _cross_validate(evaluation: Evaluation, patch: Patch) -> str:
    split, fit, at = evaluation.split, evaluation.fit, evaluation.score.call
    require(split.via is Via.HOLD_OUT and len(split.arrays) == 2 and not grouping_of(evaluation))
    require(fit.model.core.traits & (Trait.CLASSIFIER | Trait.REGRESSOR))
    require(not fit.model.core.traits & Trait.KEEPS_WEIGHTS and len(arguments_of(fit.call)) == 2)
    # The model has to take the rows just as they were split, and no step may have seen them all.
    for given, whole in zip((fit.features, fit.labels), split.arrays, strict=True):
        require(given and isinstance(given.rows, Part) and given.column == whole.column)
    require(not fit.features.steps(*StepKind) and evaluation.score.metric in PLAIN_SCORERS)
    model = known(receiver(fit.call))
    inputs = [model, *positional(split.call)]
    require(all(each.chunk.document is patch.document for each in inputs))
    require(all(is_unchanged(each, at) for each in inputs))
    folds = patch.free_name("cv", "folds")
    scores = patch.free_name("scores", "fold_scores")
    scorer = PLAIN_SCORERS[known(evaluation.score.metric)]
    given_text = ", ".join([model.text, *map(repeatable, inputs[1:]), f"cv={folds}"])
    scoring = f", scoring={patch.quoted(scorer)}" if scorer else ""
    sign = "-" * (scorer or "").startswith("neg_")
    numbers = f"{{{scores}.mean():.3f}} ± {{{scores}.std(ddof=1):.3f}}"
    summary = f"Cross-validated {evaluation.score.metric}: {numbers}"
    validate = patch.spell("sklearn.model_selection.cross_val_score", at)
    rows = (
        f"{folds} = {shuffled_folds(patch, has_classes(evaluation), at)}",
        f"{scores} = {sign}{validate}({given_text}{scoring})",
        f"print(f{patch.quoted(summary)})",
    )
    show_beside(patch, at, "\n".join(rows))
    return "cross-validate the model as well"
