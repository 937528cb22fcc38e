"""Applying the fixes of many findings to one document."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from cvlint.findings import Diagnostic, Fix
from cvlint.source.document import Document
from cvlint.source.span import Edit
from cvlint.source.stack import on_large_stack

if TYPE_CHECKING:
    from cvlint.analysis import Analysis

# Beyond one for each finding: a fix may uncover a finding that its own had hidden.
_SPARE_PASSES = 20
_ASSIGNED_NAME = re.compile(r"^[ \t]*(\w+) = ", re.MULTILINE)


def permitted_fix(diagnostic: Diagnostic, unsafe: bool) -> Fix | None:
    return next((fix for fix in diagnostic.fixes() if fix.safe or unsafe), None)


def converge(first: Analysis, analyze: Callable[[Document], Analysis], unsafe: bool) -> Analysis:
    """Fixes and analyses in turn, and returns the analysis of the final text."""
    history = [first.document.cells]
    analysis = first
    for _ in range(len(first.diagnostics) + _SPARE_PASSES):
        fixes = [fix for each in analysis.diagnostics if (fix := permitted_fix(each, unsafe))]
        document = _one_pass(analysis.document, fixes)
        if document.cells == history[-1]:
            return analysis
        if document.cells in history:
            break
        history.append(document.cells)
        analysis = analyze(document)
    raise RuntimeError("the fixes do not settle, so none was applied")


def _one_pass(document: Document, fixes: Sequence[Fix]) -> Document:
    if not fixes:
        return document
    broken = _broken_chunks(document)
    edited = document.edited(_compatible_edits(fixes))
    if _broken_chunks(edited) <= broken:
        return edited
    # Rare: go on with one fix that parses, and leave the rest to the next pass.
    singly = (document.edited(list(fix.edits)) for fix in fixes)
    return next((edited for edited in singly if _broken_chunks(edited) <= broken), document)


def _broken_chunks(document: Document) -> int:
    return on_large_stack(lambda: sum(chunk.error is not None for chunk in document.chunks))


def _compatible_edits(fixes: Iterable[Fix]) -> list[Edit]:
    """The edits of each fix that clashes with no earlier one. A shared edit is made once."""
    taken: dict[Edit, None] = {}
    assigned: set[str] = set()
    for fix in fixes:
        new = [edit for edit in fix.edits if edit not in taken]
        # Each fix picked names that are free in the old text, so two may have picked the same.
        names = {name for edit in new for name in _ASSIGNED_NAME.findall(edit.text)}
        if assigned.isdisjoint(names) and not any(_touch(a, b) for a in new for b in taken):
            taken.update(dict.fromkeys(new))
            assigned |= names
    return list(taken)


def _touch(one: Edit, other: Edit) -> bool:
    """Meeting counts too, since two insertions at one place have no order."""
    a, b = one.span, other.span
    return a.cell == b.cell and a.start <= b.end and b.start <= a.end
