"""The folders in which a running program may look for its files and its modules."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

MOST_ADDED = 64


@lru_cache(maxsize=256)
def folders_up_to(file: Path, root: Path) -> tuple[Path, ...]:
    """Nearest first. A program is started beside its file, in its sub-project or in the root."""
    between = (folder for folder in file.parents if root in folder.parents)
    return tuple(dict.fromkeys((file.parent, *between, root)))


class ImportPath(NamedTuple):
    """What a program has added to `sys.path`, before and after the script's own folder."""

    front: tuple[str, ...] = ()
    back: tuple[str, ...] = ()

    def adding(self, folders: Iterable[str], in_front: bool) -> "ImportPath":
        if in_front:
            return self._replace(front=tuple(dict.fromkeys((*folders, *self.front)))[:MOST_ADDED])
        return self._replace(back=tuple(dict.fromkeys((*self.back, *folders)))[:MOST_ADDED])
