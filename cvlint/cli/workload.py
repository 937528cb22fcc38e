"""How many worker processes some files repay, and which of the files go to one together."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

# About a fifth of a second of analysis.
_BYTES_PER_WORKER = 60_000
# Progress shows only between batches.
_MOST_BYTES_IN_BATCH = 1_000_000
# A larger notebook is mostly images.
_MOST_BYTES_OF_CODE = 100_000
_MAX_DEFAULT_WORKERS = 16


def workers_for(files: Sequence[Path], jobs: int | None) -> int:
    return min(jobs or _cores(), len(files), sum(map(_work, files)) // _BYTES_PER_WORKER)


def batches_of(files: Sequence[Path], workers: int) -> Iterator[list[Path]]:
    """Keeps neighbours together, since each worker must run the stages that they share.

    The batches shrink, so that no worker stands idle for long at the end.
    """
    work = {path: _work(path) for path in files}
    left = sum(work.values())
    depth = len({*files[0].parents} & {*files[-1].parents})
    for _, folder in groupby(files, lambda path: path.parent.parts[: depth + 1]):
        batch: list[Path] = []
        size = 0
        for path in folder:
            if size > min(left / (2 * workers), _MOST_BYTES_IN_BATCH):
                yield batch
                batch, size, left = [], 0, left - size
            batch.append(path)
            size += work[path]
        yield batch
        left -= size


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MAX_DEFAULT_WORKERS)


def _work(path: Path) -> int:
    return min(os.path.getsize(path), _MOST_BYTES_OF_CODE) if os.path.isfile(path) else 0
