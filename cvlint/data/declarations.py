"""What the `data` entries of the configuration say about a file, and where they misspell it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from cvlint.config.data_settings import DataEntry
from cvlint.data.facts import Declared
from cvlint.data.reading.locating import portable_path, with_slashes
from cvlint.data.snapshot.file import section_name
from cvlint.data.view import (
    EXTRACT,
    Assign,
    DataFile,
    Merge,
    Name,
    Rename,
    Respell,
    SelectTypes,
    SetNames,
    Stack,
    UnknownColumns,
    View,
    digest_of,
)

# With these, the table that is read does not have all of the file's columns under their names.
_CHANGES_HEADER = frozenset({"columns", "names", "usecols"})


class Declarations:
    """The entries that apply to one source file."""

    def __init__(self, entries: Sequence[DataEntry], source: Path) -> None:
        self._entries = entries
        self._source = source
        # The entries that have applied to something so far.
        self.matched: set[DataEntry] = set()
        self._extracts: dict[DataEntry, DataFile] = {}

    def about(self, file: DataFile | None) -> Declared:
        entries = self._matching(file)
        groups = dict.fromkeys(group for entry in entries for group in entry.groups)
        time = next((entry.time for entry in entries if entry.time), None)
        return Declared(tuple(groups), time, source="the configuration")

    def columns_of(self, file: DataFile) -> list[str]:
        # An entry without a path may be meant for other rows of the same source file.
        return [name for entry in self._matching(file) if entry.path for name in entry.columns]

    def local_copy(self, file: DataFile) -> str | None:
        if file.reader == EXTRACT:
            entries = [entry for entry, extract in self._extracts.items() if extract == file]
        else:
            matching = self._matching(file)
            entries = [it for it in matching if it.path or not (it.call or file.is_query)]
        return next((str(it.base / it.file) for it in entries if it.file), None)

    @cached_property
    def open_extracts(self) -> list[DataEntry]:
        """The entries whose `file` stands for the result of a call, and not for a path."""
        return [entry for entry in self._in_use if entry.file and not entry.path]

    def extract_for(self, callee: str, code: str, is_named: bool) -> DataFile | None:
        """One table is the result of one call, so an entry serves the first that it fits."""
        code = "".join(code.split())
        for entry in self.open_extracts:
            if _is_call_of(entry.call, callee, code) if entry.call else not is_named:
                # A snapshot of the extract lapses when the call, and so its query, is edited.
                extract = DataFile(EXTRACT, entry.file or "", (("call", digest_of(code)),))
                if self._extracts.setdefault(entry, extract) == extract:
                    self.matched.add(entry)
                    return extract
        return None

    def _matching(self, file: DataFile | None) -> list[DataEntry]:
        matching = [
            entry
            for entry in self._in_use
            if entry.path is None or (file and _matches(entry.path, file, entry.base))
        ]
        self.matched.update(entry for entry in matching if not entry.call)
        return matching

    @cached_property
    def _in_use(self) -> list[DataEntry]:
        return [entry for entry in self._entries if is_used_in(entry, self._source)]


def may_hold(view: View, name: str, code: Sequence[str]) -> bool:
    """Whether the column may exist although the header, as the code reads it, lacks it."""
    if any(option in _CHANGES_HEADER for option, _ in view.file.options):
        return True
    for operation in view.operations:
        match operation:
            case UnknownColumns() | SelectTypes() | Respell() | Stack() | Merge():
                return True
            case Assign(made) if made == name:
                return True
            case SetNames(names) if name in names:
                return True
            case Rename(pairs) if any(new == name for _, new in pairs):
                return True
    word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    return any(word.search(text) for text in code)


def complaint(
    declared: Sequence[str], source: str, header: Sequence[Name], is_public: Callable[[str], bool]
) -> str | None:
    names = [name for name in header if isinstance(name, str)]
    absent = next((name for name in declared if name not in names), None)
    # An array has no header, and a single column usually means a wrong separator.
    if absent is None or len(names) < 2:
        return None
    text = f"a `data` entry names the column `{absent}`, which is not in {source} or in the code"
    from difflib import get_close_matches

    by_folded = {name[:100].casefold(): name for name in names}
    for match in get_close_matches(absent[:100].casefold(), by_folded, n=1):
        nearest = by_folded[match]
        # A name that may not be printed is given by its position.
        shown = f"`{nearest}`" if is_public(nearest) else f"column {header.index(nearest) + 1}"
        text += f"; the nearest is {shown}"
    return text


def _is_call_of(pattern: str, callee: str, code: str) -> bool:
    """`load` fits `db.load(…)`. A pattern with a bracket is a glob of the call's whole text."""
    if "(" in pattern:
        return fnmatchcase(code, "".join(pattern.split()).replace("[", "[[]"))
    return f".{callee}".endswith(f".{pattern}")


def _matches(pattern: str, file: DataFile, base: Path) -> bool:
    """Matches the path as the code spells it, or the same file as seen from the configuration."""
    pattern = with_slashes(pattern).removeprefix("./")
    spelled = with_slashes(file.path)
    paths = [spelled.removeprefix("./"), portable_path(spelled, base)]
    paths += [portable_path(str(folder / spelled), base) for folder in file.folders]
    return any(path == pattern or fnmatchcase(path, pattern) for path in paths)


def is_used_in(entry: DataEntry, source: Path) -> bool:
    if entry.used_in is None:
        return True
    from pathspec import GitIgnoreSpec

    name = section_name(entry.base, source)
    return name is not None and GitIgnoreSpec.from_lines([entry.used_in]).match_file(name)
