"""Adds lines that print a further result."""

from __future__ import annotations

from collections.abc import Sequence

import libcst as cst

from cvlint.domain.events import ScoreReport
from cvlint.fix.editing.patch import Patch
from cvlint.fix.reading.names import scope_of
from cvlint.fix.reading.syntax import callee, node_of, require
from cvlint.fix.reading.usage import is_statement
from cvlint.source.site import Site


def show_beside(patch: Patch, site: Site, text: str) -> None:
    """Inserts lines after a statement, or before it if it is a `return` or its cell's output."""
    line = site.statement
    require(scope_of(site) == scope_of(line))
    first = node_of(line, cst.SimpleStatementLine).body[0]
    is_shown = isinstance(first, cst.Expr) and callee(line.at(first.value)) != "print"
    if isinstance(first, cst.Return) or (is_shown and line.chunk.displays and not line.parent):
        patch.insert_before(line, text)
    else:
        patch.insert_after(line, text)


def print_after(
    patch: Patch, reports: Sequence[ScoreReport], caption: str, mean: str, spread: str
) -> None:
    last = reports[-1].site
    require(callee(last) == "print" and is_statement(last))
    text = patch.quoted(f"{caption}: {{{mean}:.3f}} +/- {{{spread}:.3f}}")
    patch.insert_after(last, f"print(f{text})")
