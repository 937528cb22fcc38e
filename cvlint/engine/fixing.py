"""Applying the fixes of many findings to one document."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from cvlint.findings import Diagnostic, Fix
from cvlint.source.document import Document
from cvlint.source.span import Edit, Span
from cvlint.source.stack import on_large_stack

if TYPE_CHECKING:
    from cvlint.engine.results import Analysis
    from cvlint.engine.vetting import Vetting

# Passes allowed beyond one per finding: a fix may reveal a finding that was superseded.
_SPARE_PASSES = 20
_ASSIGNED_NAME = re.compile(r"^[ \t]*(\w+) = ", re.MULTILINE)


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
    """Many plain fixes at once if the gate passes them together, or else the first fix alone.

    Other fixes can clash without touching: one may remove a variable or an import that the other
    starts to use.
    """
    if (vetting := analysis.vetting) is None:
        return ()
    fixable = (
        (each, permitted[0])
        for each in analysis.diagnostics
        if (permitted := [draft for draft in vetting.drafts(each) if draft.safe or unsafe])
    )
    for is_plain, run in groupby(fixable, lambda pair: _is_plain(analysis.document, pair[1])):
        for batch in [list(run)] if is_plain else ([pair] for pair in run):
            if edits := _passed_edits(vetting, batch, unsafe):
                return edits
    return ()


def _passed_edits(
    vetting: Vetting, batch: Sequence[tuple[Diagnostic, Fix]], unsafe: bool
) -> Sequence[Edit]:
    """Halves a batch until the gate passes a part of it."""
    if len(batch) == 1:
        return next((fix.edits for fix in batch[0][0].fixes() if fix.safe or unsafe), ())
    codes, edits = _compatible_edits((each.code, draft) for each, draft in batch)
    if vetting.are_safe_together(codes, edits):
        return edits
    first, second = batch[: len(batch) // 2], batch[len(batch) // 2 :]
    return _passed_edits(vetting, first, unsafe) or _passed_edits(vetting, second, unsafe)


def _is_plain(document: Document, fix: Fix) -> bool:
    """Whether it is safe and leaves the existing imports alone."""
    lines = document.once(_import_lines, document)
    return fix.safe and not any(_touch(edit.span, line) for edit in fix.edits for line in lines)


def _import_lines(document: Document) -> set[Span]:
    from cvlint.fix.reading.imports import imports_of

    return on_large_stack(lambda: {each.line.span for each in document.once(imports_of, document)})


def _compatible_edits(fixes: Iterable[tuple[str, Fix]]) -> tuple[list[str], list[Edit]]:
    """The codes and edits of the fixes that clash with no earlier one, each edit once."""
    codes = []
    taken: dict[Edit, None] = {}
    assigned: set[str] = set()
    for code, fix in fixes:
        new = [edit for edit in fix.edits if edit not in taken]
        # Each fix picked names that are free in the old text, so two may have picked the same.
        names = {name for edit in new for name in _ASSIGNED_NAME.findall(edit.text)}
        if assigned.isdisjoint(names) and not any(
            _touch(a.span, b.span) for a in new for b in taken
        ):
            taken.update(dict.fromkeys(new))
            assigned |= names
            codes.append(code)
    return codes, list(taken)


def _touch(a: Span, b: Span) -> bool:
    """Whether spans overlap or are adjacent: two insertions at one place have no order."""
    return a.cell == b.cell and a.start <= b.end and b.start <= a.end
