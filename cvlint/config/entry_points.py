"""What installed packages add to cvlint."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache


def modules_in(group: str) -> list[tuple[str, str]]:
    """The name and the module of each entry point in a group."""
    # Importing importlib.metadata would nearly double the time of a hook on a skipped file.
    if not any(group.encode() in text for text in _all_declared(*sys.path)):
        return []
    from importlib.metadata import entry_points

    return [(entry.name, entry.module) for entry in entry_points(group=group)]


@cache
def _all_declared(*folders: str) -> list[bytes]:
    return list(_entry_point_files(folders))


def _entry_point_files(folders: Iterable[str]) -> Iterator[bytes]:
    for folder in folders:
        with suppress(OSError):
            for name in os.listdir(folder or "."):
                if name.endswith("-info"):
                    with (
                        suppress(OSError),
                        open(os.path.join(folder, name, "entry_points.txt"), "rb") as file,
                    ):
                        yield file.read()
