"""The models that a project's configuration and installed packages add to the built-in ones."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from cvlint.config.entry_points import modules_in
from cvlint.config.settings import Config
from cvlint.config.toml_file import TABLES, check_keys, read_toml
from cvlint.errors import ConfigError, file_error, suggestion
from cvlint.libraries.models.index import Entry, Models, entries_in

ENTRY_POINT_GROUP = "cvlint.models"
# All that an entry can say when code, and not another entry, models what it is `like`.
_RENAMING_KEYS = {"name", "module", "like", "passes", "parameters", "defaults", "when", "on"}


def models_for(config: Config) -> Models:
    """Raises `ConfigError` for an entry that does not follow the schema."""
    tables = config.table.get("models", [])
    return _models(config.file if tables else None, _Tables(tables))


class _Tables(list[dict[str, Any]]):
    def __hash__(self) -> int:  # type: ignore[override]
        return len(self)


@lru_cache(maxsize=32)
def _models(file: Path | None, tables: _Tables) -> Models:
    loaders = {name: _Package(name, module) for name, module in _packages().items()}
    return Models(_checked(tables, file) if file else (), loaders)


@contextmanager
def _blaming(file: Path) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise file_error(file, "its models are `like` each other in a circle") from None
    except ValueError as error:
        raise file_error(file, error) from None


def _checked(tables: list[dict[str, Any]], file: Path) -> list[Entry]:
    from cvlint.libraries.models.schema import check_entry

    with _blaming(file):
        for number, keys in enumerate(tables, 1):
            check_entry(keys, f" in models entry {number}")
    return list(entries_in(tables, file))


@lru_cache(maxsize=32)
def check_targets(models: Models) -> None:
    """Checks each `like`. That needs every handler, so it waits for a file that is parsed."""
    _check_targets(models, models.taught)


def _check_targets(models: Models, entries: list[Entry]) -> None:
    import cvlint.libraries.catalog  # noqa: F401
    from cvlint.libraries.call import FUNCTIONS, table_key
    from cvlint.libraries.models.schema import check_entry

    for entry in entries:
        if entry.file is None or "like" not in entry.keys or "on" in entry.keys:
            continue
        where = f" in the model of `{entry.name}`"
        with _blaming(entry.file):
            keys = models.merged(entry).keys
            if (like := keys.get("like")) is None:
                check_entry(keys, where)
            elif table_key(like) not in FUNCTIONS:
                libraries = {like.partition(".")[0], "sklearn"}
                known = [
                    e for name in libraries for all_ in models.library(name).values() for e in all_
                ]
                names = {*FUNCTIONS, *(each.name for each in (*known, *models.taught))}
                nearest = suggestion(table_key(like), sorted(names - {entry.name}))
                raise ValueError(f"`like`{where} names the unknown `{like}`; {nearest}")
            elif extra := sorted(keys.keys() - _RENAMING_KEYS):
                raise ValueError(f"`{extra[0]}`{where} cannot change `{like}`; use `passes`")


class _Package:
    """Reads the file `LIBRARY.toml` in a package's folder. The package is not imported."""

    def __init__(self, library: str, module: str) -> None:
        self.library, self.module = library, module

    def __call__(self, models: Models) -> Iterator[Entry]:
        file = self._file()
        table = read_toml(file, lambda table: check_keys(table, {"models": TABLES}, "")) or {}
        entries = _checked(table.get("models", []), file)
        for entry in entries:
            if not entry.name.startswith(f"{self.library}."):
                raise file_error(file, f"`name` must start with `{self.library}.`: {entry.name}")
        yield from entries
        _check_targets(models, entries)

    def _file(self) -> Path:
        from importlib.util import find_spec

        top, *inner = self.module.split(".")
        spec = find_spec(top)
        for folder in (spec and spec.submodule_search_locations) or ():
            if (file := Path(folder, *inner, f"{self.library}.toml")).is_file():
                return file
        raise ConfigError(
            f"the entry point `{self.library}` of {ENTRY_POINT_GROUP} needs the file "
            f"{self.library}.toml in the package `{self.module}`"
        )


@cache
def _packages() -> dict[str, str]:
    """For each library that a package models, the package's dotted name."""
    return dict(modules_in(ENTRY_POINT_GROUP))
