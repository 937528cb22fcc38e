"""Applying the fixes of many findings to one document."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from cvlint.findings import Diagnostic, Fix
from cvlint.patterns import Pattern
from cvlint.source.document import Document
from cvlint.source.span import Edit, Span
from cvlint.source.stack import on_large_stack

if TYPE_CHECKING:
    from cvlint.engine.results import Analysis
    from cvlint.engine.vetting import Vetting

# Passes allowed beyond one per finding: a fix may reveal a finding that was superseded.
_SPARE_PASSES = 20
_ASSIGNED_NAME = Pattern(r"^[ \t]*(\w+) = ", re.MULTILINE)
# The targets of an assignment, and the receiver of a method that is called for its effect.
_CHANGED = Pattern(r"^[ \t]*(\w+(?=[.[])|[\w, ]+(?=[-+*/]?=))", re.MULTILINE)
_WORD = Pattern(r"\w+")

Fixable = tuple[Diagnostic, Fix]


def converge(first: Analysis, analyze: Callable[[Document], Analysis], unsafe: bool) -> Analysis:
    """Fixes and analyses in turn, and returns the analysis of the final text."""
    history = [first.document.cells]
    analysis = first
    for _ in range(len(first.diagnostics) + _SPARE_PASSES):
        document = analysis.document.edited(_next_edits(analysis, unsafe))
        if document.cells == history[-1]:
            return analysis
        if document.cells in history:
            break
        history.append(document.cells)
        analysis = analyze(document)
    raise RuntimeError("the fixes do not settle, so none was applied")


def _next_edits(analysis: Analysis, unsafe: bool) -> Sequence[Edit]:
    """Many fixes at once if the gate passes them together, or else the first fix alone."""
    if (vetting := analysis.vetting) is None:
        return ()
    document = analysis.document
    fixable = (
        (each, draft)
        for each in analysis.diagnostics
        if (draft := _first_permitted(vetting.drafts(each), unsafe))
    )
    for kind, group in groupby(fixable, lambda it: _is_plain(document, it[1]) or it[0].code):
        batches = [run := list(group)]
        if kind is not True:
            # The last is left for a later pass, in which it removes what nothing uses any more.
            batches = [list(_independent(document, run[:-1])), *([each] for each in run)]
        for batch in filter(None, batches):
            if edits := _passed_edits(vetting, batch, unsafe):
                return edits
    return ()


def _first_permitted(fixes: Iterable[Fix], unsafe: bool) -> Fix | None:
    return next((fix for fix in fixes if fix.safe or unsafe), None)


def _passed_edits(vetting: Vetting, batch: Sequence[Fixable], unsafe: bool) -> Sequence[Edit]:
    """Halves a batch until the gate passes a part of it."""
    if len(batch) == 1:
        fix = _first_permitted(batch[0][0].fixes(), unsafe)
        return fix.edits if fix else ()
    codes, edits = _compatible_edits(vetting, batch, unsafe)
    if vetting.pass_together(codes, edits, unsafe):
        return edits
    first, second = batch[: len(batch) // 2], batch[len(batch) // 2 :]
    return _passed_edits(vetting, first, unsafe) or _passed_edits(vetting, second, unsafe)


def _independent(document: Document, run: Iterable[Fixable]) -> Iterator[Fixable]:
    """Stops at a fix that shares a variable with an earlier one, which either of them changes."""
    used: set[str] = set()
    changed: set[str] = set()
    for diagnostic, fix in run:
        rows = (
            row
            for span, _ in fix.edits
            for row in document.lines(span.cell)[span.start.row - 1 : span.end.row]
        )
        old = "\n".join(rows)
        changes = {*_WORD.findall(" ".join(_CHANGED.findall(old)))}
        uses = {*_WORD.findall(" ".join([old, *(edit.text for edit in fix.edits)]))}
        if not (changes.isdisjoint(used) and uses.isdisjoint(changed)):
            return
        used |= uses
        changed |= changes
        yield diagnostic, fix


def _is_plain(document: Document, fix: Fix) -> bool:
    """Whether it is safe and leaves the existing imports alone."""
    lines = document.once(_import_lines, document)
    return fix.safe and not any(_touch(edit.span, line) for edit in fix.edits for line in lines)


def _import_lines(document: Document) -> set[Span]:
    from cvlint.fix.reading.imports import imports_of

    return on_large_stack(lambda: {each.line.span for each in document.once(imports_of, document)})


def _compatible_edits(
    vetting: Vetting, batch: Iterable[Fixable], unsafe: bool
) -> tuple[list[str], list[Edit]]:
    """The codes and edits of the fixes that clash with no earlier one, each edit once."""
    codes = []
    taken: dict[Edit, None] = {}
    by_row: defaultdict[Hashable, list[Span]] = defaultdict(list)
    assigned: set[str] = set()
    for diagnostic, fix in batch:
        new = [edit for edit in fix.edits if edit not in taken]
        # Each fix picked names that are free in the old text, so two may have picked the same.
        if not assigned.isdisjoint(_assigned_by(new)):
            renamed = _first_permitted(vetting.drafts_avoiding(diagnostic, assigned), unsafe)
            new = [edit for edit in (renamed or fix).edits if edit not in taken]
        places = [
            ((span.cell, row), span)
            for span, _ in new
            for row in range(span.start.row, span.end.row + 1)
        ]
        if assigned.isdisjoint(_assigned_by(new)) and not any(
            _touch(span, other) for row, span in places for other in by_row[row]
        ):
            taken.update(dict.fromkeys(new))
            for row, span in places:
                by_row[row].append(span)
            assigned |= _assigned_by(new)
            codes.append(diagnostic.code)
    return codes, list(taken)


def _assigned_by(edits: Iterable[Edit]) -> set[str]:
    return {name for edit in edits for name in _ASSIGNED_NAME.findall(edit.text)}


def _touch(a: Span, b: Span) -> bool:
    """Whether spans overlap or are adjacent: two insertions at one place have no order."""
    return a.cell == b.cell and a.start <= b.end and b.start <= a.end
