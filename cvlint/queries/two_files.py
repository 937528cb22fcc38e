"""Scores of a model that is fitted on one data file and tested on another."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from cvlint.data.reading.locating import file_name
from cvlint.data.view import View
from cvlint.domain.counts import origin_of
from cvlint.domain.events import Via
from cvlint.domain.rowsets import Part, Subset
from cvlint.queries.captions import captioned_as_training
from cvlint.queries.memo import memoized

if TYPE_CHECKING:
    from cvlint.domain.events import Fit, Score
    from cvlint.domain.table import Table
    from cvlint.domain.trace import Trace


class TwoFiles(NamedTuple):
    score: Score
    fit: Fit
    train: View
    test: View

    @property
    def names(self) -> tuple[str, str]:
        return file_name(self.train.file.path), file_name(self.test.file.path)


@memoized
def two_files_of(trace: Trace) -> list[TwoFiles]:
    """The first result for each pair of files."""
    found: dict[tuple[View, View], TwoFiles] = {}
    for score in trace.results:
        if score.fit is None or score.split or captioned_as_training(trace.reports_of(score)):
            continue
        train, test = _rows_in_file(score.fit.features), _rows_in_file(score.test)
        if train and test and train.file.path != test.file.path:
            found.setdefault((train, test), TwoFiles(score, score.fit, train, test))
    return list(found.values())


def _rows_in_file(table: Table) -> View | None:
    """The file's rows that a table holds, or is a random part of."""
    origin = origin_of(table.rows)
    if not (origin and origin.file):
        return None
    cuts = [node for node in table.rows.lineage() if node.parent]
    # A split by hand may go by the ids of the other file, and no view records it.
    if any(isinstance(cut, Part) and cut.split.via is Via.BY_HAND for cut in cuts):
        return None
    is_whole = all(isinstance(cut, Part) or (isinstance(cut, Subset) and cut.most) for cut in cuts)
    if is_whole:
        return View(origin.file)
    return table.view if table.view and table.view.files == (origin.file,) else None
