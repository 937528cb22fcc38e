"""Writing to a terminal or a log, with control characters in the user's text escaped."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from cvlint.errors import Failure
from cvlint.source.span import Span

_T = TypeVar("_T")
_SECONDS_BEFORE_PROGRESS = 1.0


def printable(text: str) -> str:
    """Escapes line breaks, terminal escape codes and other unprintable characters."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def shown_path(path: Path) -> str:
    """From the working folder, if it lies below it."""
    cwd = Path.cwd()
    return str(path.relative_to(cwd) if path.is_relative_to(cwd) else path)


def shown_place(span: Span) -> str:
    name = printable(shown_path(span.path))
    # GitHub Actions obeys a line of a log that starts with two colons.
    name = f"./{name}" if name.lstrip().startswith(":") else name
    cell = "" if span.cell is None else f":cell {span.cell}"
    return f"{name}{cell}:{span.start.row}:{span.start.column}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def note(kind: str, text: str) -> None:
    print(f"{kind}: {printable(text)}", file=sys.stderr)


def print_failure(failure: Failure, verbose: bool = False) -> None:
    where = f"{shown_path(failure.path)}: " if failure.path else ""
    hint = " (--verbose shows where)" if failure.traceback and not verbose else ""
    note("error", f"{where}{failure.message}{hint}")
    if verbose:
        for line in failure.traceback.splitlines():
            print(f"  | {printable(line)}", file=sys.stderr)


def with_progress(items: Iterable[_T], total: int) -> Iterator[_T]:
    """Counts files on one line of the terminal, once a run turns out to be long."""
    if not sys.stderr.isatty():
        yield from items
        return
    due = time.monotonic() + _SECONDS_BEFORE_PROGRESS
    line = ""
    try:
        for done, item in enumerate(items, 1):
            if time.monotonic() >= due:
                line = f"Checked {done:,} of {total:,} files"
                print(f"\r{line}", end="", file=sys.stderr, flush=True)
                due = time.monotonic() + 0.1
            yield item
    finally:
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
