"""Editors do not send outputs, so they are taken from the notebook as it was last saved."""

from collections import defaultdict, deque
from collections.abc import Sequence
from pathlib import Path

from cvlint import Cell, Document, SourceError, read_document


def saved_cells(path: Path) -> Sequence[Cell]:
    try:
        return read_document(path).cells
    except SourceError:
        # Never saved, or being written just now.
        return ()


def with_saved_outputs(notebook: Document, saved: Sequence[Cell]) -> Document:
    """Gives a cell its outputs and execution count only while its text equals the saved one."""
    by_text: defaultdict[str, deque[Cell]] = defaultdict(deque)
    for cell in saved:
        by_text[_comparable(cell)].append(cell)

    def restored(cell: Cell) -> Cell:
        twins = by_text.get(_comparable(cell))
        if not twins:
            return cell
        twin = twins.popleft()
        return Cell(cell.number, cell.text, twin.execution_count, twin.outputs)

    return Document.notebook(notebook.path, [restored(cell) for cell in notebook.cells])


def _comparable(cell: Cell) -> str:
    # On Windows, VS Code shows with CRLF what it saves with LF.
    return cell.text.replace("\r\n", "\n")
