"""Ties worker processes to the run that started them."""

from __future__ import annotations

import os
import threading
from multiprocessing import Pipe
from multiprocessing.connection import wait

from cvlint.source.writing import REPLACING


class Lifeline:
    """A pipe that only the main process holds open.

    The system closes it when that process ends, so workers notice even a SIGKILL.
    """

    def __init__(self) -> None:
        self._reader, self._writer = Pipe(duplex=False)

    def attach_worker(self) -> None:
        """Closes the worker's inherited copy of the main process's end."""
        self._writer.close()

    def is_cut(self) -> bool:
        return bool(wait([self._reader], timeout=0))

    def exit_when_cut(self) -> None:
        threading.Thread(target=self._wait_and_exit, daemon=True).start()

    def cut(self) -> None:
        self._writer.close()

    def _wait_and_exit(self) -> None:
        wait([self._reader])
        # A file that is half saved is finished, so that no temporary file stays behind.
        with REPLACING:
            os._exit(1)
