"""A large stack for deep syntax trees: libcst's native parser crashes when its stack runs out."""

import sys
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

# Windows refuses 256 MiB and more. Only the pages that are touched take memory.
_STACK_SIZE = 255 * 2**20
_RECURSION_LIMIT = 50_000

# The stack size of new threads and the recursion limit belong to the whole process.
_one_at_a_time = threading.Lock()


class Abandoned(BaseException):
    """The result is no longer wanted. Not an `Exception`, so that no handler records it."""


class _LargeStackThread(threading.Thread):
    abandon: threading.Event | None = None


def stop_if_abandoned() -> None:
    """Called between top-level statements, where every cache is consistent."""
    thread = threading.current_thread()
    if isinstance(thread, _LargeStackThread) and thread.abandon and thread.abandon.is_set():
        raise Abandoned


def _call_with_room(function: Callable[[], T]) -> T:
    return function()


# CPython keeps its frames in 16 KiB blocks, and maps and unmaps one each time a call crosses into
# it. A huge frame makes it map one block twice that size, whose second half serves all later calls.
_call_with_room.__code__ = _call_with_room.__code__.replace(co_stacksize=2**16)


def on_large_stack(function: Callable[[], T], abandon: threading.Event | None = None) -> T:
    """Calls `function` and returns or raises what it does. A nested call costs nothing.

    Once `abandon` is set, any analysis in it soon raises `Abandoned`.
    """
    if isinstance(threading.current_thread(), _LargeStackThread):
        return function()
    results: list[T] = []
    errors: list[BaseException] = []

    def run() -> None:
        usual_limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(usual_limit, _RECURSION_LIMIT))
        try:
            results.append(_call_with_room(function))
        except BaseException as error:
            errors.append(error)
        finally:
            sys.setrecursionlimit(usual_limit)

    # A daemon, so that Ctrl+C ends the process without waiting for it.
    thread = _LargeStackThread(target=run, name="cvlint-analysis", daemon=True)
    thread.abandon = abandon
    with _one_at_a_time:
        usual_size = threading.stack_size(_STACK_SIZE)
        try:
            thread.start()
        finally:
            threading.stack_size(usual_size)
        thread.join()
    if errors:
        raise errors.pop()
    return results[0]
