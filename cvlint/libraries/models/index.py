"""Finds the entry for a dotted name. A library's file is read when it is first asked for."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from cvlint.errors import ConfigError
from cvlint.libraries.names import ALIASES

# The libraries in this folder score no model, so naming one does not make a file worth parsing.
SUPPORT = "support"


class Entry(NamedTuple):
    """One callable, with the keys that docs/models.md describes."""

    name: str
    keys: dict[str, Any]
    # The library and the last name of what it is, or is `like`: "sklearn.KFold".
    key: str
    # The configuration or the package's file that it stands in.
    file: Path | None = None

    @property
    def is_built_in(self) -> bool:
        return self.file is None

    @property
    def library(self) -> str:
        return self.name.partition(".")[0]

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def is_class(self) -> bool:
        return self.short_name[:1].isupper()

    def methods(self, name: str) -> list[Entry]:
        found = listed(self.keys.get("methods", {}).get(name))
        return [Entry(f"{self.name}.{name}", keys, self.key, self.file) for keys in found]


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def entries_in(tables: Iterable[dict[str, Any]], file: Path | None = None) -> Iterator[Entry]:
    for keys in tables:
        for last in listed(keys["name"]):
            name = f"{keys['module']}.{last}" if "module" in keys else last
            key = f"{name.partition('.')[0]}.{name.rpartition('.')[2]}"
            yield Entry(name, keys, key, file)


@cache
def built_in_files() -> dict[str, Path]:
    folders = [each for each in os.scandir(Path(__file__).parent) if each.is_dir()]
    names = ((folder, name) for folder in folders for name in os.listdir(folder))
    return {name[:-5]: Path(folder, name) for folder, name in names if name.endswith(".toml")}


@cache
def trigger_words() -> frozenset[str]:
    """Every score passes through one of these libraries, so a file without them needs no parse."""
    scoring = {name for name, file in built_in_files().items() if file.parent.name != SUPPORT}
    return frozenset(scoring | {alias for alias, name in ALIASES.items() if name in scoring})


@cache
def built_in(library: str) -> list[Entry]:
    if library not in built_in_files():
        return []
    import tomllib

    text = built_in_files()[library].read_text(encoding="utf-8")
    return list(entries_in(tomllib.loads(text)["models"]))


class Models:
    """A project's own entries, over those of packages, over the built-in ones."""

    def __init__(
        self,
        taught: Iterable[Entry] = (),
        packages: Mapping[str, Callable[[Models], Iterable[Entry]]] | None = None,
    ) -> None:
        self.packages = packages or {}
        self.taught = list(taught)
        self._libraries: dict[str, dict[str, list[Entry]]] = {}
        self._found: dict[str, list[Entry]] = {}
        self.row_methods = cache(self._row_methods)

    @property
    def has_additions(self) -> bool:
        return bool(self.taught or self.packages)

    def library(self, name: str) -> dict[str, list[Entry]]:
        """A library's entries by their last name."""
        if name not in self._libraries:
            own = [entry for entry in self.taught if entry.library == name]
            packaged = self.packages[name](self) if name in self.packages else ()
            by_name = self._libraries[name] = {}
            try:
                for entry in chain(own, built_in(ALIASES.get(name, name)), packaged):
                    by_name.setdefault(entry.short_name, []).append(entry)
            except ConfigError:
                del self._libraries[name]
                raise
        return self._libraries[name]

    def find(self, dotted: str) -> list[Entry]:
        """The entries that a name may stand for, the closest first."""
        if dotted not in self._found:
            self._found[dotted] = [self.merged(entry) for entry in self.matches(dotted)]
        return self._found[dotted]

    def matches(self, dotted: str) -> list[Entry]:
        used = dotted.split(".")
        named = self.library(used[0]).get(used[-1], []) if len(used) > 1 else []
        found = [e for e in named if "on" not in e.keys and _is_path_to(used, e.name.split("."))]
        depth = len(used)
        return sorted(found, key=lambda e: (e.is_built_in, abs(depth - len(e.name.split(".")))))

    def merged(self, entry: Entry) -> Entry:
        """The entry over the one that it is `like`. If code models that one, `like` stays."""
        bases = self.matches(entry.keys.get("like", ""))
        # An entry may be a variant of an earlier or a built-in one with the same name.
        bases = [each for each in bases if each.keys.get("like") != entry.keys.get("like")]
        if not bases:
            return entry
        base = self.merged(bases[0])
        keys = base.keys | {key: value for key, value in entry.keys.items() if key != "like"}
        for key in ("methods", "attributes", "defaults"):
            if key in base.keys and key in entry.keys:
                keys[key] = base.keys[key] | entry.keys[key]
        return entry._replace(keys=keys, key=base.key)

    def defined_in(self, file: Path, name: str) -> list[Entry]:
        """The entries for a name in a project's file, which its package may export too."""
        found = []
        for entry in self.taught:
            if f".{entry.name}".endswith(f".{name}"):
                module = f".{entry.name}".removesuffix(f".{name}").replace(".", "/")
                if any(
                    each.as_posix().endswith(module) for each in (file.with_suffix(""), file.parent)
                ):
                    found.append(self.merged(entry))
        return found

    def _row_methods(self, library: str) -> dict[str, list[Entry]]:
        named = self.library(library).items()
        return {name: own for name, every in named if (own := [e for e in every if "on" in e.keys])}


def _is_path_to(used: list[str], named: list[str]) -> bool:
    """Submodules move between versions, and packages export the names of their submodules."""
    between = iter(used[1:-1])
    is_deeper = all(any(fnmatchcase(each, part) for each in between) for part in named[1:-1])
    return is_deeper or used[:-1] == named[: len(used) - 1]


BUILT_IN = Models()


@cache
def standard_splitters() -> dict[str, dict[str, Any]]:
    """The keys of scikit-learn's splitters, by their names."""
    entries = (BUILT_IN.merged(each) for each in built_in("sklearn") if each.name.count(".") == 1)
    return {each.short_name: each.keys for each in entries if each.keys.get("effect") == "split"}
