"""Caches tables and answers until their file changes. A server computes them in the background."""

from __future__ import annotations

import threading
import warnings
from collections import OrderedDict
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cvlint.data.reading.locating import (
    FilesByName,
    LacksColumn,
    Located,
    Unavailable,
    files_by_name,
)
from cvlint.data.reading.options import reading_of
from cvlint.data.view import DataFile, Name, View

if TYPE_CHECKING:
    from cvlint.data.reading.replayed import ReplayedTable

MAX_HELD_BYTES = 1_000_000_000
MAX_HELD_TABLES = 64
MAX_HELD_ANSWERS = 4096
# Tables this small are measured at once, so that a finding does not flicker while one types.
MAX_QUICK_BYTES = 250_000


class Question(NamedTuple):
    module: str  # of this package, imported on first use because it needs pandas
    measure: str
    views: tuple[View | None, ...]
    flags: tuple[bool | str | None, ...] = ()


class UnusableFile(NamedTuple):
    """Why a file that was found could not be used."""

    file: DataFile
    reason: str
    # The missing column. Check it with `PublicNames` before printing it.
    column: Name | None = None


class Answer(NamedTuple):
    value: object
    refusals: tuple[UnusableFile, ...] = ()


class _Held(NamedTuple):
    table: ReplayedTable | str  # or why there is none
    size: int


_Files = tuple[tuple[DataFile, Located], ...]
_TableKey = tuple[Located, str]


class DataCache:
    """Shared by all analyses of a run.

    With `on_ready`, a question that needs real work is answered in a background thread, which
    then calls `on_ready` with the path of each file that it used.
    """

    def __init__(self, on_ready: Callable[[Path], None] | None = None) -> None:
        self._on_ready = on_ready
        self._lock = threading.Lock()
        self._tables: OrderedDict[_TableKey, _Held] = OrderedDict()
        self._answers: OrderedDict[tuple[Question, _Files], Answer] = OrderedDict()
        self._names: dict[Path, FilesByName] = {}
        # In the order in which they were asked.
        self._waiting: dict[tuple[Question, _Files], None] = {}

    def forget(self, path: Path) -> None:
        """Drops what came from a file that was changed, made or deleted."""
        with self._lock:
            self._names.clear()
            for key in [key for key in self._tables if key[0].path == path]:
                del self._tables[key]
            for asked in [it for it in self._answers if any(at.path == path for _, at in it[1])]:
                del self._answers[asked]

    def files_by_name(self, root: Path) -> FilesByName:
        if (names := self._names.get(root)) is None:
            names = self._names[root] = files_by_name(root)
        return names

    def answer(self, question: Question, files: _Files) -> Answer | None:
        """The answer, or None while the background thread works on it."""
        asked = (question, files)
        with self._lock:
            if asked in self._answers:
                self._answers.move_to_end(asked)
                return self._answers[asked]
            if self._on_ready and not all(self._is_quick(*pair) for pair in files):
                if not self._waiting:
                    threading.Thread(target=self._work, args=[self._on_ready], daemon=True).start()
                self._waiting[asked] = None
                return None
        return self._measure(question, files)

    def _is_quick(self, file: DataFile, located: Located) -> bool:
        held = self._tables.get(_table_key(file, located))
        return held is not None and held.size <= MAX_QUICK_BYTES

    def _work(self, on_ready: Callable[[Path], None]) -> None:
        paths = set()
        is_busy = True
        while is_busy:
            with self._lock:
                question, files = asked = next(iter(self._waiting))
            self._measure(question, files)
            paths |= {located.path for _, located in files}
            with self._lock:
                del self._waiting[asked]
                is_busy = bool(self._waiting)
        for path in sorted(paths):
            on_ready(path)

    def _measure(self, question: Question, files: _Files) -> Answer:
        # The libraries' warnings may quote the data.
        with warnings.catch_warnings(action="ignore"):
            answer = self._replay_and_measure(question, files)
        with self._lock:
            self._answers[question, files] = answer
            if len(self._answers) > MAX_HELD_ANSWERS:
                self._answers.popitem(last=False)
        return answer

    def _replay_and_measure(self, question: Question, files: _Files) -> Answer:
        from cvlint.data.reading.replay import Replay

        read = {}
        for file, located in files:
            table = self._table(file, located)
            if isinstance(table, str):
                return Answer(None, (UnusableFile(file, table),))
            read[file] = table
        replay = Replay(read, {file for file, located in files if located.by_name})
        measure = getattr(
            import_module(f"{__package__}.measures.{question.module}"), question.measure
        )
        try:
            tables = []
            for view in question.views:
                try:
                    tables.append(view and replay(view))
                except LacksColumn as lack:
                    assert view
                    return Answer(None, (UnusableFile(view.file, str(lack), lack.column),))
            return Answer(measure(*tables, *question.flags))
        except Exception as error:
            reason = _reason(error, "its values cannot be compared")
            return Answer(None, tuple(UnusableFile(file, reason) for file, _ in files))

    def _table(self, file: DataFile, located: Located) -> ReplayedTable | str:
        key = _table_key(file, located)
        with self._lock:
            if key in self._tables:
                self._tables.move_to_end(key)
                return self._tables[key].table
            for old in [
                it for it in self._tables if it[0].path == located.path and it[0] != key[0]
            ]:
                del self._tables[old]
        held = _read(file, located)
        with self._lock:
            self._tables[key] = held
            while len(self._tables) > MAX_HELD_TABLES or (
                len(self._tables) > 1
                and sum(it.size for it in self._tables.values()) > MAX_HELD_BYTES
            ):
                self._tables.popitem(last=False)
        return held.table


def _table_key(file: DataFile, located: Located) -> _TableKey:
    return located._replace(by_name=False, copy=None), repr(reading_of(file, located.copy))


def _read(file: DataFile, located: Located) -> _Held:
    from cvlint.data.reading.readers import read_table

    reader, options = reading_of(file, located.copy)
    try:
        table = read_table(reader, located, options)
        return _Held(table, max(table.bytes_held, located.size))
    except Exception as error:
        return _Held(_reason(error, f"{reader} fails on it with the code's options"), 0)


def _reason(error: Exception, summary: str) -> str:
    """Parsers raise all kinds of errors on a bad file, and their text quotes it."""
    return str(error) if isinstance(error, Unavailable) else f"{summary} ({type(error).__name__})"
