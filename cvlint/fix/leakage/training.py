"""Fits a model on the training part of a split, where it was fitted on other rows."""

from __future__ import annotations

from collections.abc import Iterator

from cvlint.domain.events import Fit, Score, Split, Via
from cvlint.domain.taint import Step, having
from cvlint.domain.trace import Trace
from cvlint.findings import Fix
from cvlint.fix.editing.patch import Patch, offer
from cvlint.fix.reading.cuts import cut_made_by, fold_indices, rows_taken_by
from cvlint.fix.reading.names import (
    bound_in,
    occurrences,
    read_in,
    readers,
    scope_of,
    surely_precedes,
)
from cvlint.fix.reading.syntax import (
    CannotFix,
    argument,
    assigned_to,
    block_of,
    callee,
    holds,
    is_name,
    known,
    method_call_on,
    passes_only,
    place,
    receiver,
    require,
    statements_between,
)
from cvlint.fix.reading.usage import (
    PREDICTING,
    binding_of,
    destinations,
    is_unchanged,
    sees_only,
    squeezed,
    taken_by,
)
from cvlint.source.site import Site

# Any other option may hold a value for each row.
_PLAIN_OPTIONS = {"X", "y", "epochs", "batch_size", "verbose", "shuffle", "class_weight"}


def fit_on_training_rows(trace: Trace, score: Score) -> Iterator[Fix]:
    def build(patch: Patch) -> str:
        fit = known(score.fit)
        require(score.is_on_test_part and not fit.previous and is_prepared_alike(fit, score))
        split = known(score.part).split
        # A second fit on all rows makes the final model, and has to stay.
        is_refit = any(other.model is fit.model and other.call != fit.call for other in trace.fits)
        require(not is_refit or fit.features.rows.key == score.test.rows.key)
        asked = {each.prediction.call for each in trace.scores if each.fit is fit}
        require(all(_is_scoring(use, asked) for use in _later_uses(fit.call)))
        return f"fit on {refit_on_training_part(patch, fit.call, split)}"

    return offer(trace.document, build)


def _later_uses(fit: Site) -> list[Site]:
    source = known(receiver(fit))
    named = readers(binding_of(source)) if is_name(source) else []
    return [use for use in (*named, *destinations(fit)) if place(use) > place(fit)]


def _is_scoring(model: Site, asked: set[Site]) -> bool:
    """Whether a use only scores. A model that is saved, or predicts new rows, needs all data."""
    call = method_call_on(model)
    if call and callee(call) in (*PREDICTING, "save"):
        return call in asked
    return taken_by(model) not in ("dump", "log_model")


def is_prepared_alike(fit: Fit, score: Score) -> bool:
    return set(having(fit.features.marks, Step)) == set(having(score.test.marks, Step))


def refit_on_training_part(patch: Patch, fit: Site, split: Split) -> str:
    """Changes the rows of a `fit` call, and returns the text of the new features."""
    require(callee(fit) == "fit" and passes_only(fit, _PLAIN_OPTIONS))
    given = [known(argument(fit, "X", 0)), *filter(None, [argument(fit, "y", 1)])]
    if split.via is Via.HOLD_OUT:
        texts = _parts_of_hold_out(patch, given, split.call)
    else:
        texts = [_part_of_fold(rows, split.call) for rows in given]
    for rows, text in zip(given, texts, strict=True):
        patch.replace(rows, text)
    return texts[0]


def _parts_of_hold_out(patch: Patch, given: list[Site], call: Site) -> list[str]:
    cut, fit = cut_made_by(call), given[0]
    is_late = place(call) > place(fit)
    if is_late:
        _move_up(patch, call, fit)
    names = []
    for rows in given:
        piece = next((p for p in cut.pieces if p.test.text == rows.text), None)
        if piece:
            require(sees_only(rows, piece.test))
        else:
            piece = cut.piece(rows)
            first, second = sorted((piece.whole, rows), key=place)
            require(is_unchanged(first, second))
        require(
            is_late
            or (sees_only(rows, piece.train) and is_unchanged(piece.train, rows, [piece.train]))
        )
        names.append(piece.train.text)
    return names


def _move_up(patch: Patch, split: Site, fit: Site) -> None:
    """Puts a split before a fit that came first."""
    line = split.statement
    above = next((each for each in block_of(line) if holds(each, fit)), None)
    require(above and scope_of(fit) == scope_of(split))
    start, end = place(known(above)), place(line)
    for name in bound_in(line):
        require(not any(start <= place(each) < end for each in occurrences(name, line)))
    passed = statements_between(known(above), line)
    require(not any(bound_in(each) & read_in(line) for each in passed))
    patch.insert_before(known(above), patch.cut(line), above_comments=True)


def _part_of_fold(rows: Site, call: Site) -> str:
    train, test = fold_indices(call)
    require(holds(train.statement, rows) and sees_only(rows, train))
    for whole, taken in rows_taken_by(train):
        name = assigned_to(taken)
        if (
            name
            and squeezed(whole) == squeezed(rows)
            and surely_precedes(name, rows)
            and sees_only(rows, name)
        ):
            return name.text
    for whole, taken in rows_taken_by(test):
        if squeezed(rows) in (squeezed(whole), squeezed(taken)):
            base, _, index = taken.text.rpartition("[")
            return f"{base}[{index.replace(test.text, train.text)}"
    raise CannotFix
