"""Where the trail from a score back to its fit and the origin of its rows breaks."""

from __future__ import annotations

import re
from collections.abc import Iterator

from cvlint.coverage.places import last_name
from cvlint.domain.events import Score
from cvlint.domain.loss import Loss, LossCause
from cvlint.domain.overlap import Overlap, find_fork, overlap_of
from cvlint.domain.rowsets import Origin, RowSet, Union
from cvlint.domain.taint import StepKind

# A library call with such a name, and no rows among its arguments, is where rows come from.
_READER = re.compile(r"load|read|fetch|download|open|query|sql|from_?(?:file|dir)|folder", re.I)
_MADE_UP = re.compile(r"rand|normal|uniform|choice|make_|range|space")


def break_in(score: Score) -> Loss | None:
    fit = score.fit
    if fit is None:
        return score.model.loss or Loss(LossCause.NO_FIT, score.prediction.call)
    if score.is_presumed and score.prediction.call is score.call and not score.model.name:
        return Loss(LossCause.SCORED_ELSEWHERE, score.call)
    train, test = fit.features.rows, score.test.rows
    for rows in (test, train):
        if loss := next(_gaps(rows, score), None):
            return loss
    if not score.split and overlap_of(train, test) is Overlap.UNKNOWN:
        own = (node.loss for side in find_fork(train, test) or () for node in side)
        return next(filter(None, own), None) or Loss(LossCause.UNKNOWN_OVERLAP, fit.call)
    for step in score.test.steps(StepKind.OPAQUE):
        if step.fit and step.seen and overlap_of(step.seen, test) is not Overlap.NO:
            return step.fit.model.loss or Loss(LossCause.UNKNOWN_CALL, step.call)
    return None


def origins(rows: RowSet) -> list[Origin]:
    return [node for node in _ancestors(rows) if isinstance(node, Origin)]


def is_read(origin: Origin) -> bool:
    if origin.name or origin.file:
        return True
    loss = origin.loss
    is_library_call = loss and loss.cause is LossCause.UNKNOWN_CALL and loss.name
    return bool(loss and is_library_call and _READER.search(loss.name.rpartition(".")[2]))


def is_made_up(origin: Origin) -> bool:
    """Random numbers or a range, unlike a list or a buffer that other code fills."""
    return bool(origin.site and not origin.loss and _MADE_UP.search(last_name(origin.site.node)))


def _gaps(rows: RowSet, score: Score) -> Iterator[Loss]:
    """Unknown code that made these rows, or that held both sides of the split at once."""
    for node in _ancestors(rows):
        if isinstance(node, Origin):
            if not (is_read(node) or is_made_up(node)):
                yield node.loss or Loss(LossCause.UNKNOWN_ROWS, node.site or score.call)
        elif node.loss and not node.part:
            yield node.loss


def _ancestors(rows: RowSet) -> Iterator[RowSet]:
    pending, seen = [rows], set()
    while pending:
        for node in pending.pop().lineage():
            if node in seen:
                break
            seen.add(node)
            yield node
            if isinstance(node, Union):
                pending += reversed(node.members)
