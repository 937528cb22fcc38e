"""The part of the configuration that is about data."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple


class DataEntry(NamedTuple):
    """One `[[tool.cvlint.data]]` table. With both `path` and `used_in`, both must match."""

    base: Path  # the configuration's folder, where `used_in` and `file` start
    path: str | None = None  # a glob of the path as the code spells it
    used_in: str | None = None  # a glob of source files
    file: str | None = None  # a local copy
    groups: tuple[str, ...] = ()
    time: str | None = None
    call: str | None = None  # the function or method whose result `file` holds

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.groups, self.time) if self.time else self.groups


class DataSettings(NamedTuple):
    root: Path
    data_roots: tuple[Path, ...] = ()  # absolute
    read_data: bool = True
    entries: tuple[DataEntry, ...] = ()
