"""Finding the settings that apply to a file."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from cvlint.config.toml_file import CONFIG_NAMES, read_table
from cvlint.errors import ConfigError, file_error

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    from cvlint.config.data_settings import DataSettings

SKIPPED_FOLDERS = frozenset(
    {
        ".eggs",
        ".git",
        ".hg",
        ".ipynb_checkpoints",
        ".nox",
        ".svn",
        ".tox",
        ".venv",
        ".virtual_documents",
        "__pycache__",
        "node_modules",
        "site-packages",
    }
)

ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


def is_skipped(parent: str, folder: str) -> bool:
    # setuptools copies the sources to build/lib.
    return folder in SKIPPED_FOLDERS or (parent, folder) == ("build", "lib")


class Overrides(NamedTuple):
    """What the command line, or a caller of the API, puts on top of the configuration."""

    select: Sequence[str] | None = None
    extend_select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    exclude: Sequence[str] = ()
    read_data: bool | None = None
    require_data: bool = False
    max_fits: int | None = None
    # One configuration file for every source file, or with `isolated` none at all.
    config: Path | None = None
    isolated: bool = False


class Selection(NamedTuple):
    file: Path | None
    select: Sequence[str] | None
    extend_select: Sequence[str]
    ignore: Sequence[str]


class Config(NamedTuple):
    """The settings for the files of one folder."""

    root: Path
    file: Path | None
    table: dict[str, Any]
    overrides: Overrides
    # The files that were looked for, present or not.
    candidates: tuple[Path, ...]

    @property
    def base(self) -> Path:
        """Where the configuration's relative paths and patterns start."""
        return self.file.parent if self.file else self.root

    @property
    def max_fits(self) -> int | None:
        return self.overrides.max_fits or self.table.get("max-fits")

    @property
    def per_file_ignores(self) -> dict[str, list[str]]:
        return dict(self.table.get("per-file-ignores", ()))

    @property
    def selections(self) -> tuple[Selection, Selection]:
        get, given = self.table.get, self.overrides
        return (
            Selection(self.file, get("select"), get("extend-select", ()), get("ignore", ())),
            Selection(None, given.select, given.extend_select, given.ignore),
        )

    @property
    def data(self) -> DataSettings:
        from cvlint.config.data_settings import DataEntry, DataSettings

        roots = (self.base / os.path.expanduser(root) for root in self.table.get("data-roots", ()))
        entries = (
            DataEntry(
                self.base,
                entry.get("path"),
                entry.get("used-in"),
                entry.get("file"),
                tuple(entry.get("groups", ())),
                entry.get("time"),
                entry.get("call"),
            )
            for entry in self.table.get("data", ())
        )
        read_data = self.overrides.read_data
        if read_data is None:
            read_data = self.table.get("read-data", True)
        return DataSettings(self.root, tuple(map(absolute, roots)), read_data, tuple(entries))

    def excludes(self, path: Path, is_folder: bool = False) -> bool:
        if _matches(self.table.get("exclude", ()), self.base, path, is_folder):
            return True
        given = self.overrides.exclude
        return bool(given) and _matches(given, Path.cwd(), path, is_folder)

    def leaves_out(self, path: Path) -> bool:
        """Whether discovery from the root would skip the path, ignoring `.gitignore`."""
        top = self.root.parts
        folders = path.parts[len(top) : -1] if path.parts[: len(top)] == top else ()
        in_skipped = any(map(is_skipped, ("", *folders), folders))
        return in_skipped or self.excludes(path, os.path.isdir(path))

    def ignored_in(self, path: Path) -> list[str]:
        """The selectors of `per-file-ignores` that apply to a file."""
        return [
            selector
            for pattern, selectors in self.per_file_ignores.items()
            if _matches([pattern], self.base, path, is_folder=False)
            for selector in selectors
        ]


class Configs:
    """Finds the configuration of each folder, once."""

    def __init__(self, overrides: Overrides, workspace: Sequence[Path] | None = None) -> None:
        self._overrides = overrides
        # An editor's open folders. They take the place of the working folder.
        self.workspace = workspace
        self._by_folder: dict[Path, Config] = {}
        self._table_in = cache(_table_in)

    def of(self, folder: Path) -> Config:
        if folder not in self._by_folder:
            self._by_folder[folder] = self._find(folder)
        return self._by_folder[folder]

    def forget(self) -> None:
        self._by_folder.clear()
        self._table_in.cache_clear()

    def _find(self, folder: Path) -> Config:
        folders = [folder, *folder.parents]
        file: Path | None
        if self._overrides.config:
            tried = [absolute(self._overrides.config)]
            file, table = tried[0], _required_table(tried[0])
        else:
            file, table, tried = self._nearest_table([] if self._overrides.isolated else folders)
        root = repository_of(folder)
        if root is None:
            # A file given with `--config` may lie outside the project.
            opened = [Path.cwd()] if self.workspace is None else self.workspace
            options = [*([file.parent] if file else []), *sorted(opened, reverse=True)]
            root = next((above for above in options if above in folders), folder)
        return Config(root, file, table, self._overrides, tuple(tried))

    def _nearest_table(self, folders: list[Path]) -> tuple[Path | None, dict[str, Any], list[Path]]:
        tried = []
        for files, table in map(self._table_in, folders):
            tried += files
            if table is not None:
                return files[-1], table, tried
        return None, {}, tried


def _required_table(file: Path) -> dict[str, Any]:
    table = read_table(file)
    if table is None:
        raise file_error(file, "it has no [tool.cvlint] table")
    return table


def _table_in(folder: Path) -> tuple[list[Path], dict[str, Any] | None]:
    """The files that were tried, and the settings in the last of them."""
    tried = []
    for file in (folder / name for name in CONFIG_NAMES):
        tried.append(file)
        if os.path.lexists(file) and (table := read_table(file)) is not None:
            return tried, table
    return tried, None


def repository_of(folder: Path) -> Path | None:
    return next((up for up in (folder, *folder.parents) if os.path.exists(up / ".git")), None)


def absolute(path: str | os.PathLike[str]) -> Path:
    """Leaves links as they are, so that a file is reported under the name that the user gave."""
    return Path(os.path.abspath(path))


@lru_cache(maxsize=256)
def compile_patterns(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(patterns)


def _matches(patterns: Sequence[str], base: Path, path: Path, is_folder: bool) -> bool:
    if not patterns:
        return False
    name = (path.relative_to(base) if path.is_relative_to(base) else path).as_posix()
    # People write "./scripts" for what .gitignore spells "/scripts".
    anchored = tuple(each[1:] if each.startswith("./") else each for each in patterns)
    # Importing pathspec would double the time of a hook on a file without machine learning.
    if not any(_may_match(pattern, name) for pattern in anchored):
        return False
    try:
        return compile_patterns(anchored).match_file(f"{name}/" if is_folder else name)
    except ValueError as error:
        raise ConfigError(f"bad file pattern in the settings for {base}: {error}") from None


def _may_match(pattern: str, name: str) -> bool:
    """Whether the name holds each word of the pattern, up to its first character class."""
    return all(word in name for word in re.findall(r"\w+", pattern.partition("[")[0]))
