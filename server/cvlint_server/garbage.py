"""Collects garbage between keystrokes, and only among recent objects.

Left alone, Python's collector stops an analysis to walk every module and every cached syntax tree,
which takes longer than the analysis itself.
"""

import gc

# New objects before Python collects by itself: only a burst of edits with no pause gets this far.
_SAFETY_NET = 500_000


class Collector:
    def __init__(self) -> None:
        self._frozen = 0
        gc.set_threshold(_SAFETY_NET)

    def collect(self) -> None:
        gc.collect()
        # A quarter is also Python's own measure of when a full pass has been earned.
        if len(gc.get_objects()) > self._frozen // 4:
            gc.unfreeze()
            gc.collect()
            gc.freeze()
            self._frozen = gc.get_freeze_count()
