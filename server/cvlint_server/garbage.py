"""Collects garbage between keystrokes, and only among recent objects.

Left alone, Python's collector stops an analysis to walk every module and every cached syntax tree,
which takes longer than the analysis itself.
"""

import gc

# Allocations before an automatic collection. Only a long burst of edits reaches it.
_SAFETY_NET = 500_000


class Collector:
    def __init__(self) -> None:
        self._frozen = 0
        gc.set_threshold(_SAFETY_NET)

    def collect(self) -> None:
        gc.collect()
        # CPython also waits for 25% growth before a full collection.
        if len(gc.get_objects()) > self._frozen // 4:
            gc.unfreeze()
            gc.collect()
            gc.freeze()
            self._frozen = gc.get_freeze_count()
