"""Detects changes on disk by polling.

JupyterLab reports no file events, and other editors report none outside the workspace.
"""

import os
from collections.abc import Iterable
from pathlib import Path

_Stamp = tuple[int, int, int] | None


def _stamp(path: Path) -> _Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class Watcher:
    """Watches paths, whether or not they exist."""

    def __init__(self) -> None:
        self._stamps: dict[Path, _Stamp] = {}

    def watch(self, paths: Iterable[Path]) -> None:
        self._stamps.update({path: _stamp(path) for path in paths if path not in self._stamps})

    def release_all_but(self, needed: set[Path]) -> set[Path]:
        released = self._stamps.keys() - needed
        for path in released:
            del self._stamps[path]
        return released

    def changes(self) -> set[Path]:
        """The paths that were changed, created or deleted since the last call."""
        before, self._stamps = self._stamps, {path: _stamp(path) for path in self._stamps}
        return {path for path, stamp in self._stamps.items() if stamp != before[path]}
