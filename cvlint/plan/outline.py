"""What one stage of a project reads, splits, fits, scores and writes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from cvlint.data.reading.locating import file_name
from cvlint.domain.events import Purpose
from cvlint.domain.models import Model
from cvlint.domain.rowsets import Origin, RowSet
from cvlint.domain.trace import Trace
from cvlint.domain.values import Rows, Value, contents
from cvlint.libraries.io.disk import Written
from cvlint.libraries.io.places import Place
from cvlint.plan.fit_counts import where
from cvlint.plan.folds import Folds
from cvlint.plan.wording import fold_heading
from cvlint.source.site import Site
from cvlint.source.span import Span

VERBS = ("reads", "splits", "fits", "scores", "writes")
_PURPOSES = {Purpose.TUNING: ", to tune", Purpose.MONITOR: ", while it trains"}


class Activity(NamedTuple):
    verb: str
    span: Span
    # The span in words, as seen from the stage's own file.
    line: str
    # A file, a splitter, a model or a metric.
    name: str
    # Which rows are meant, or what the file holds.
    detail: str
    # For a read: the stages that write the file.
    writers: tuple[Path, ...] = ()


def reading(
    trace: Trace, site: Site, place: Place, writers: tuple[Path, ...], remark: str
) -> Activity:
    return Activity("reads", site.span, where(site, trace), _shown(place), remark, writers)


def activities(trace: Trace, writes: Iterable[Written]) -> list[Activity]:
    """All but the reads. What a loop repeats is listed once."""
    found = (
        Activity(verb, site.span, where(site, trace), name, detail)
        for verb, site, name, detail in _events(trace.as_switched(), writes)
    )
    return list(dict.fromkeys(found))


def _events(trace: Trace, writes: Iterable[Written]) -> Iterator[tuple[str, Site, str, str]]:
    for split in trace.splits:
        heading = fold_heading(Folds(trace, split))
        yield "splits", split.call, heading, _rows(split.features.rows, trace)
    for fit in trace.fits:
        yield "fits", fit.call, _model(fit.model), _rows(fit.features.rows, trace)
    for score in trace.scores:
        if score.purpose not in (Purpose.TRAINING, Purpose.PRESUMED):
            name = f"{score.metric or 'a score'} of {_model(score.model)}"
            rows = _rows(score.test.rows, trace) + _PURPOSES.get(score.purpose, "")
            yield "scores", score.call, name, rows
    for each in writes:
        yield "writes", each.site, _shown(each.place), _held(each.value, trace)


def _shown(place: Place) -> str:
    """A URL may hold a password or a token."""
    return file_name(place.pattern) if ":/" in place.pattern else place.pattern


def _model(model: Model) -> str:
    return model.short_name or "a model"


def _rows(rows: RowSet, trace: Trace) -> str:
    if part := rows.part:
        side = "test" if part.is_test else "training"
        unit = "rows" if part.split.is_hold_out else "folds"
        return f"{side} {unit} of {where(part.split.call, trace)}"
    root = rows.root
    site = root.site if isinstance(root, Origin) else None
    return f"rows from {where(site, trace)}" if site else "rows"


def _held(value: Value, trace: Trace) -> str:
    found = (
        _rows(item.table.rows, trace) if isinstance(item, Rows) else _model(item)
        for item in contents(value)
        if isinstance(item, Rows | Model)
    )
    return ", ".join(dict.fromkeys(found))
