"""Counts of rows and labels, from the code, from the data or from a saved output."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from cvlint.data import outputs
from cvlint.domain.rowsets import Origin, Part, RowSet

if TYPE_CHECKING:
    from cvlint.domain.event_log import EventLog
    from cvlint.domain.table import Table
    from cvlint.source.site import Site

# With more values than this, a column is a quantity and not a set of classes.
MOST_CLASSES = 50
# With more classes than this, a message gives the range of their sizes.
MOST_LISTED = 20
# Fewer rows in a report say too little about the shares of the classes.
FEWEST_REPORTED = 60


class Counts(NamedTuple):
    counts: tuple[int, ...]  # largest first
    site: Site | None
    source: str
    labels: tuple[str, ...] | None = None
    column: str | None = None
    has_fractions: bool = False
    is_exact: bool = True
    circumstantial: bool = False

    @property
    def rows(self) -> int:
        return sum(self.counts)

    @property
    def rarest(self) -> int:
        return self.counts[-1]

    @property
    def is_imbalanced(self) -> bool:
        classes = len(self.counts)
        is_class = 1 < classes <= MOST_CLASSES and not self.has_fractions
        return is_class and self.rarest > 0 and self.rarest / self.rows < 0.4 / classes

    @property
    def rarity(self) -> str:
        """Such as "50 of 1,000 rows (5%) have failed = 1"."""
        what = f"are in the rarest class{f' of {self.column}' if self.column else ''}"
        if self.labels:
            what = f"have {f'{self.column} =' if self.column else 'the label'} {self.labels[-1]}"
        share = self.rarest / self.rows
        percent = f"{share:.0%}" if share >= 0.02 else f"{share:.1%}"
        about = "" if self.is_exact else "about "
        return f"{about}{self.rarest:,} of {self.rows:,} rows ({percent}) {what}"

    @property
    def summary(self) -> str:
        if self.labels:
            pairs = zip(self.counts, self.labels, strict=True)
            shown = ", ".join(f"{n:,} in class {label}" for n, label in pairs)
        else:
            sizes = [f"{n:,}" for n in self.counts]
            if len(sizes) > MOST_LISTED:
                shown = f"{len(sizes):,} classes, from {sizes[0]} rows down to {sizes[-1]}"
            else:
                shown = f"classes of {', '.join(sizes)} rows"
        return f"{self.source}: {shown}"

    def scaled(self, share: float) -> Counts:
        if share == 1:
            return self
        return self._replace(
            counts=tuple(max(1, round(n * share)) for n in self.counts), is_exact=False
        )


def _before_splits(rows: RowSet) -> RowSet:
    return next(node for node in rows.lineage() if node.stored or not isinstance(node, Part))


def _trail(rows: RowSet) -> list[Site]:
    origin = origin_of(rows)
    return [origin.site] if origin and origin.site else []


def origin_of(rows: RowSet) -> Origin | None:
    """Where the rows that the evidence counts were loaded or made."""
    counted = rows.counted
    origin = counted.stored.read if counted.stored else counted
    return origin if isinstance(origin, Origin) else None


def share_of(rows: RowSet) -> float | None:
    """The share of the original rows that is left after the splits."""
    shares = []
    cuts = takewhile(lambda node: not node.stored, rows.lineage())
    for part in (node for node in cuts if isinstance(node, Part)):
        tested = part.split.splitter.tested_share(None)
        if tested is None:
            return None
        shares.append(tested if part.is_test else 1 - tested)
    return prod(shares)


def _shown(trace: EventLog, table: Table, *kinds: str) -> Iterator[tuple[Site, list[Site], Table]]:
    rows = _before_splits(table.rows)
    for shown in reversed(trace.shown):
        if shown.kind in kinds and shown.table.rows.key == rows.key:
            yield shown.site, _trail(rows), shown.table


def rows_in(trace: EventLog, table: Table) -> int | None:
    """How many rows a table had before any split."""
    if (size := _before_splits(table.rows).size) is not None:
        return size
    if table.view and (counted := trace.evidence.row_count(table.view)):
        return None if counted.circumstantial else counted.rows
    for site, trail, _ in _shown(trace, table, "shape", "size"):
        if saved := outputs.saved_row_count(site, trail):
            return saved.rows
    return None


def counts_of(trace: EventLog, labels: Table) -> Counts | None:
    """The label counts of a table before any split."""
    column, origin = labels.column, origin_of(labels.rows)
    if column.classes:
        known = column.classes
        return Counts(known.counts, known.site, known.source, is_exact=not known.approximate)
    found = labels.view and trace.evidence.class_counts(labels.view)
    site = origin.site if origin else None
    for shown_at, trail, shown in () if found else _shown(trace, labels, "classes"):
        if _is_same_column(shown, labels):
            site, found = shown_at, outputs.saved_class_counts(shown_at, trail)
            if found:
                break
    if not found:
        return _from_reports(trace, labels)
    if found.has_fractions and column.is_cast:
        return None
    facts = (found.source, found.labels, found.column, found.has_fractions)
    return Counts(found.counts, site, *facts, circumstantial=found.circumstantial)


def _from_reports(trace: EventLog, labels: Table) -> Counts | None:
    """An estimate from the class sizes that a saved classification report gives for a part."""
    by_cell: dict[int | None, list[tuple[Site, Table]]] = {}
    for score in trace.scores if trace.document.is_notebook else ():
        if score.metric == "classification_report" and score.truth:
            for report in trace.reports_of(score):
                by_cell.setdefault(outputs.running_cell(report.site).number, []).append(
                    (report.site, score.truth)
                )
    rows = _before_splits(labels.rows)
    for (site, truth), *others in by_cell.values():
        is_same = _is_same_column(truth, labels) and _before_splits(truth.rows).key == rows.key
        share = share_of(truth.rows)
        if (
            is_same
            and share
            and all(other.rows.key == truth.rows.key for _, other in others)
            and (found := outputs.saved_supports(site, _trail(rows)))
            and sum(found.counts) >= FEWEST_REPORTED
        ):
            counts = Counts(
                found.counts,
                site,
                f"estimated from {found.source}",
                found.labels,
                circumstantial=True,
            )
            return counts.scaled(1 / share)._replace(is_exact=False)
    return None


def _is_same_column(one: Table, other: Table) -> bool:
    return (one.column.identity, one.column.version) == (
        other.column.identity,
        other.column.version,
    )
