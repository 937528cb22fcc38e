"""The folders in which a running program may look for its files and its modules."""

import os
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

MOST_ADDED = 64


@lru_cache(maxsize=256)
def folders_up_to(file: Path, root: Path) -> tuple[Path, ...]:
    """Nearest first. A program is started beside its file, in its sub-project or in the root."""
    between = (folder for folder in file.parents if root in folder.parents)
    return tuple(dict.fromkeys((file.parent, *between, root)))


class RealPaths:
    """`os.path.realpath` for many files. Each folder is resolved once."""

    def __init__(self) -> None:
        self.of_folder: Callable[[str], str] = lru_cache(maxsize=1024)(os.path.realpath)

    def of_file(self, path: str | Path) -> str:
        if os.path.islink(path):
            return os.path.realpath(path)
        folder, name = os.path.split(path)
        return os.path.join(self.of_folder(folder), name)


class ImportPath(NamedTuple):
    """What a program has added to `sys.path`, before and after the script's own folder."""

    front: tuple[str, ...] = ()
    back: tuple[str, ...] = ()

    def adding(self, folders: Iterable[str], in_front: bool) -> "ImportPath":
        if in_front:
            return self._replace(front=tuple(dict.fromkeys((*folders, *self.front)))[:MOST_ADDED])
        return self._replace(back=tuple(dict.fromkeys((*self.back, *folders)))[:MOST_ADDED])
