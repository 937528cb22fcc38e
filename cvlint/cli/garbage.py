"""Runs the garbage collector between files: during a file it would only scan live trees."""

from __future__ import annotations

import gc
import sys
from itertools import count
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathlib import Path

    from cvlint.engine.batch import Job
    from cvlint.engine.results import FileReport
    from cvlint.engine.session import Session

_MOST_OBJECTS_UNCOLLECTED = 1_000_000
# Kept stages outlive a file, and only a full collection frees them. It takes about a second for
# this many blocks, or some 150 MB.
_FEWEST_BLOCKS_FOR_FULL_COLLECTION = 2_000_000
# Only a full collection empties CPython's free lists, which gain a few tuples with every file.
# While the heap is small it takes some milliseconds.
_FILES_PER_CHEAP_COLLECTION = 32
_MOST_BLOCKS_FOR_CHEAP_COLLECTION = 400_000

_analysed = count(1)
_blocks_for_full_collection = _FEWEST_BLOCKS_FOR_FULL_COLLECTION


def collect_rarely() -> None:
    gc.set_threshold(_MOST_OBJECTS_UNCOLLECTED)


def run_and_collect(session: Session, job: Job, path: Path) -> FileReport:
    global _blocks_for_full_collection
    result = job.run(session, path)
    gc.collect(0)
    if result.is_skipped:
        return result
    if result.is_checked:
        from cvlint.source.parsing.parse import keep_few_parses

        keep_few_parses()
    blocks, is_due = sys.getallocatedblocks(), next(_analysed) % _FILES_PER_CHEAP_COLLECTION == 0
    if blocks > _blocks_for_full_collection:
        gc.collect()
        half_as_many_again = sys.getallocatedblocks() * 3 // 2
        _blocks_for_full_collection = max(half_as_many_again, _FEWEST_BLOCKS_FOR_FULL_COLLECTION)
    elif is_due and blocks < _MOST_BLOCKS_FOR_CHEAP_COLLECTION:
        gc.collect()
    return result
