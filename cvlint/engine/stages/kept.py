"""The runs that a project keeps, so that a shared stage is not run again for every reader."""

from __future__ import annotations

from collections import OrderedDict
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

if TYPE_CHECKING:
    from cvlint.engine.stages.footprint import Footprint
    from cvlint.engine.stages.stage import Stage

# In characters of code.
_KEPT_SIZE = 600_000


class KeptStages:
    """Holds the runs that were used last, and the footprints of all."""

    def __init__(self) -> None:
        # Of the runs with no earlier stages, and of those with all of them.
        self.surveys: dict[Path, Footprint] = {}
        self.linked: dict[Path, Footprint] = {}
        # At most one run that has stopped short of an edit.
        self.unfinished: dict[Path, Stage] = {}
        self._recent: OrderedDict[Path, Stage] = OrderedDict()
        self._size = 0
        # A kept reader keeps its writers alive, and is only valid with those very runs.
        self._alive: WeakValueDictionary[Path, Stage] = WeakValueDictionary()

    def get(self, path: Path) -> Stage | None:
        return self._alive.get(path)

    def note_linked(self, stage: Stage) -> None:
        self.linked[stage.path] = stage.footprint
        if stage.stands_alone:
            self.surveys[stage.path] = stage.footprint

    def put(self, stage: Stage) -> None:
        old = self._recent.pop(stage.path, None)
        self._size += _weight(stage) - (_weight(old) if old else 0)
        self._recent[stage.path] = self._alive[stage.path] = stage
        while self._size > _KEPT_SIZE and len(self._recent) > 1:
            self._size -= _weight(self._recent.popitem(last=False)[1])


def _weight(stage: Stage) -> int:
    return sum(len(cell.text) for cell in stage.document.cells) + 1_000
