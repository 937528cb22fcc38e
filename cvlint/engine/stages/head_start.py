"""Between two keystrokes, runs the code above the edit, so that the next one need not wait for it.

Nothing is rolled back: it is the next analysis's own run, only begun early.
"""

from __future__ import annotations

from itertools import count

from cvlint.engine.stages.graph import StageGraph
from cvlint.source.document import Document

# Some milliseconds of work, so that a request never waits for long.
_CHUNKS_PER_STEP = 100


class HeadStart:
    def __init__(self, graph: StageGraph, before: Document, edited: Document) -> None:
        # A copy, since the next version takes its chunks away.
        document = Document(edited.path, edited.cells, edited.is_notebook)
        self._graph = graph
        self._stage = graph.begin(document)
        self._stop = _chunks_above_edit(before, document)
        self._done = 0

    def step(self) -> bool:
        """Whether there is more to do."""
        self._done = min(self._done + _CHUNKS_PER_STEP, self._stop)
        self._graph.run_ahead(self._stage, self._done)
        return self._done < self._stop


def _chunks_above_edit(before: Document, edited: Document) -> int:
    """How many chunks run before the one that holds the first changed row, or is next above it."""
    old = {cell.number: cell.text for cell in before.cells}
    cell = next((it for it in edited.cells if it.text != old.get(it.number)), edited.cells[-1])
    old_rows = before.lines(cell.number) if cell.number in old else []
    pairs = zip(count(1), old_rows, edited.lines(cell.number), strict=False)
    row = next((row for row, one, other in pairs if one != other), len(old_rows))
    edit = cell.number or 0, row
    above = (n for n, it in enumerate(edited.chunks) if (it.cell.number or 0, it.row) <= edit)
    return max(above, default=0)
