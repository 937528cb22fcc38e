"""The text of a project's scripts, notebooks and settings files. Nothing is parsed."""

from __future__ import annotations

import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from cvlint.config.discovery import SUFFIXES, Discovery
from cvlint.config.settings import Configs, Overrides
from cvlint.errors import SourceError
from cvlint.libraries.names import KNOWN_LIBRARIES
from cvlint.patterns import Pattern
from cvlint.project.imports import imported_names
from cvlint.project.mentions import Access, access_in, as_pattern, file_names
from cvlint.project.stamps import Stamp, stamp_of
from cvlint.source.document import Cell, Document
from cvlint.source.reading import read_bytes, read_document
from cvlint.source.span import with_line_feeds

SETTINGS_SUFFIXES = (".yaml", ".yml", ".json", ".toml")
# A larger one holds data.
_MOST_BYTES_OF_SETTINGS = 50_000
_SUFFIX = Pattern(r"\.[A-Za-z]\w*\Z")
_MAIN_GUARD = Pattern(r"""__name__\s*==\s*["']__main__""")


def code_of(document: Document) -> str:
    return _joined(document.cells)


def _joined(cells: Iterable[Cell]) -> str:
    return with_line_feeds("\n".join(cell.text for cell in cells))


class Scanned:
    """One file's text. Each fact about it is looked for when it is first needed."""

    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.text = text
        self.is_settings = path.suffix in SETTINGS_SUFFIXES

    @cached_property
    def names(self) -> set[str]:
        return file_names(self.text, self.is_settings)

    @cached_property
    def imported(self) -> tuple[str, ...]:
        """Each part of the dotted names that it imports, apart from those of libraries."""
        if self.is_settings:
            return ()
        names = (name.lstrip(".").split(".") for name in imported_names(self.text))
        return tuple({part for parts in names if not _is_library(parts[0]) for part in parts})

    @cached_property
    def access(self) -> Access:
        return Access.NONE if self.is_settings else access_in(self.text)

    @cached_property
    def is_runnable(self) -> bool:
        is_script = self.path.suffix != ".py" or bool(_MAIN_GUARD.search(self.text))
        return is_script or self.is_kedro_pipeline

    @cached_property
    def is_kedro_pipeline(self) -> bool:
        """Kedro finds and calls this function by its name."""
        return "def create_pipeline(" in self.text and "kedro" in self.text


class _Lookup:
    """The files that have each word of one kind."""

    def __init__(self, kind: str, files: dict[Path, Scanned]) -> None:
        self._kind = kind
        self.paths: dict[str, set[Path]] = defaultdict(set)
        for each in files.values():
            self.add(each)

    def add(self, file: Scanned) -> None:
        for word in getattr(file, self._kind):
            self.paths[word].add(file.path)

    def remove(self, file: Scanned) -> None:
        for word in getattr(file, self._kind):
            self.paths[word].discard(file.path)


class Index:
    """Reads the project when it is first asked, and later only the files that have changed."""

    def __init__(self, root: Path) -> None:
        self.root = root
        # Goes up whenever a text changes.
        self.version = 0
        self._files: dict[Path, Scanned] = {}
        self._stamps: dict[Path, Stamp] = {}
        # Not the documents, which would keep their syntax trees alive.
        self._unsaved: dict[Path, Sequence[Cell]] = {}
        self._shown: dict[Path, Sequence[Cell]] = {}
        self._lookups: dict[str, _Lookup] = {}
        self._patterns: dict[str, str] | None = None
        self._is_stale = True

    def expire(self) -> None:
        """Any file may have been changed, created or deleted."""
        self._is_stale = True

    def overlay(self, unsaved: Mapping[Path, Document]) -> None:
        """These documents count instead of their files."""
        self._unsaved = {path: document.cells for path, document in unsaved.items()}

    @property
    def files(self) -> dict[Path, Scanned]:
        if self._is_stale:
            self._is_stale = False
            self._rescan()
        if self._shown is not self._unsaved:
            before, self._shown = self._shown, self._unsaved
            for path in before.keys() - self._shown.keys():
                self._put(path, self._read(path) if path in self._stamps else None)
            for path, cells in self._shown.items():
                if cells is not before.get(path):
                    self._put(path, _joined(cells))
        return self._files

    def naming(self, name: str) -> list[Scanned]:
        return self._having("names", name)

    def importing(self, name: str) -> list[Scanned]:
        return self._having("imported", name)

    @property
    def patterns(self) -> dict[str, str]:
        """The file names that have a gap, each with its pattern."""
        names = self._lookup("names").paths
        if self._patterns is None:
            self._patterns = _patterns_among(names.keys())
        return self._patterns

    def _having(self, kind: str, word: str) -> list[Scanned]:
        return [self._files[path] for path in sorted(self._lookup(kind).paths.get(word, ()))]

    def _lookup(self, kind: str) -> _Lookup:
        files = self.files
        if kind not in self._lookups:
            self._lookups[kind] = _Lookup(kind, files)
        return self._lookups[kind]

    def _rescan(self) -> None:
        # An excluded file counts, since a fix must not break it.
        discovery = Discovery(Configs(Overrides(isolated=True), [self.root]))
        paths = discovery.walk(self.root, (*SUFFIXES, *SETTINGS_SUFFIXES))
        before, self._stamps = self._stamps, {path: stamp_of(path) for path in paths}
        for path in (before.keys() | self._stamps.keys()) - self._shown.keys():
            if before.get(path) != self._stamps.get(path):
                self._put(path, self._read(path) if path in self._stamps else None)

    def _read(self, path: Path) -> str | None:
        if os.path.islink(path):
            return None
        with suppress(SourceError):
            if path.suffix not in SETTINGS_SUFFIXES:
                return code_of(read_document(path))
            if (stamp := self._stamps[path]) and stamp[0] <= _MOST_BYTES_OF_SETTINGS:
                return read_bytes(path).decode(errors="replace")
        return None

    def _put(self, path: Path, text: str | None) -> None:
        old = self._files.get(path)
        if text == (old.text if old else None):
            return
        self.version += 1
        if old:
            del self._files[path]
            for lookup in self._lookups.values():
                lookup.remove(old)
        if text is not None:
            new = self._files[path] = Scanned(path, text)
            for lookup in self._lookups.values():
                lookup.add(new)
            if self._patterns is not None:
                self._patterns |= _patterns_among(new.names)


def _patterns_among(names: Iterable[str]) -> dict[str, str]:
    pairs = ((name, as_pattern(name)) for name in names if _SUFFIX.search(name))
    return {name: pattern for name, pattern in pairs if "*" in pattern}


def _is_library(name: str) -> bool:
    return name in KNOWN_LIBRARIES or name in sys.stdlib_module_names
