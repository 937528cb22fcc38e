"""Collects garbage between keystrokes, and only among recent objects.

Left alone, Python's collector stops an analysis to walk every module and every cached syntax tree,
which takes longer than the analysis itself.
"""

import gc
import sys

# Allocations before an automatic collection. Only a long burst of edits reaches it.
_SAFETY_NET = 500_000
# In characters of code. Their syntax trees take some 15 MB.
_SIZE_WORTH_FREEING = 100_000


def collect_rarely() -> None:
    gc.set_threshold(_SAFETY_NET)


def _clear_type_cache() -> None:
    """It holds names that the parser made, and each pins a megabyte of the allocator's memory."""
    if sys.version_info >= (3, 13):
        sys._clear_internal_caches()
    else:
        sys._clear_type_cache()


class Collector:
    def __init__(self) -> None:
        self._frozen = 0
        self._survivors = 0
        self._largest_size = 0

    @property
    def is_due(self) -> bool:
        """Whether a request has left more garbage than the pause after a keystroke should take."""
        return gc.get_count()[0] > _SAFETY_NET // 10

    def collect(self, open_size: int) -> None:
        """`open_size` is the length of all open code."""
        self._largest_size = max(self._largest_size, open_size)
        has_shrunk = self._largest_size > 2 * open_size + _SIZE_WORTH_FREEING
        # CPython also waits for 25% growth before a full collection.
        if has_shrunk or self._survivors > self._frozen // 4:
            gc.unfreeze()
            gc.collect()
            _clear_type_cache()
        elif self._frozen:
            gc.collect()
            self._survivors = len(gc.get_objects())
            return
        gc.freeze()
        self._frozen, self._survivors, self._largest_size = gc.get_freeze_count(), 0, open_size
