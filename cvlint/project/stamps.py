"""Telling that a file has changed, without reading it."""

import os
from pathlib import Path

# A file's size, and a hash of its times and its inode.
Stamp = tuple[int, int] | None


def stamp_of(path: Path) -> Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_size, hash((status.st_mtime_ns, status.st_ctime_ns, status.st_ino))
