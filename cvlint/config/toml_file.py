"""Reads and validates `cvlint.toml` or `[tool.cvlint]`."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from cvlint.errors import file_error, suggestion

CONFIG_NAMES = ("cvlint.toml", "pyproject.toml")
MAX_CONFIG_BYTES = 2**20
_LEVELS = ("error", "warning", "advice")


class Kind(NamedTuple):
    description: str
    accepts: Callable[[Any], bool]


_STRING = Kind(
    "a string that is not empty",
    lambda value: isinstance(value, str) and bool(value) and min(value) >= " ",
)
_STRINGS = Kind(
    "a list of strings that are not empty",
    lambda value: isinstance(value, list) and all(map(_STRING.accepts, value)),
)
TABLES = Kind(
    "a list of tables, each under a heading in double brackets",
    lambda value: isinstance(value, list) and all(isinstance(each, dict) for each in value),
)
_KEYS = {
    "select": _STRINGS,
    "extend-select": _STRINGS,
    "ignore": _STRINGS,
    "exclude": _STRINGS,
    "per-file-ignores": Kind(
        'a table such as {"tests/*" = ["CV101"]}',
        lambda value: isinstance(value, dict) and all(map(_STRINGS.accepts, value.values())),
    ),
    "levels": Kind('a table such as {CV202 = "error"}', lambda value: isinstance(value, dict)),
    "max-fits": Kind("a whole number above 0", lambda value: type(value) is int and value > 0),
    "read-data": Kind("true or false", lambda value: isinstance(value, bool)),
    "data-roots": _STRINGS,
    "data": TABLES,
    # engine/teaching.py checks each of these.
    "models": TABLES,
}
_DATA_KEYS = {
    "path": _STRING,
    "used-in": Kind("a file pattern", lambda value: _STRING.accepts(value) and _is_pattern(value)),
    "call": _STRING,
    "file": _STRING,
    "groups": _STRINGS,
    "time": _STRING,
}


def read_table(file: Path) -> dict[str, Any] | None:
    """The checked settings, or None for a `pyproject.toml` that has none."""
    return read_toml(file, _validate)


def read_toml(file: Path, validate: Callable[[dict[str, Any]], None]) -> dict[str, Any] | None:
    try:
        table = _parse(file)
        if table is not None:
            validate(table)
    except UnicodeDecodeError:
        raise file_error(file, "it is not UTF-8, which TOML requires") from None
    except OSError as error:
        raise file_error(file, error.strerror) from None
    except RecursionError:
        raise file_error(file, "it is nested too deeply") from None
    except ValueError as error:
        raise file_error(file, error) from None
    return table


def _parse(file: Path) -> dict[str, Any] | None:
    if file.stat().st_size > MAX_CONFIG_BYTES:
        raise ValueError(f"it is over the limit of {MAX_CONFIG_BYTES // 2**20} MiB")
    if not file.is_file():
        raise ValueError("it is not a regular file")
    text = file.read_text(encoding="utf-8-sig")
    is_shared = file.name.lower() == "pyproject.toml"
    if is_shared and "cvlint" not in text:
        return None

    import tomllib

    try:
        table: Any = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"invalid TOML: {error}") from None
    if is_shared:
        tools = table.get("tool")
        table = tools.get("cvlint") if isinstance(tools, dict) else None
    if table is None or isinstance(table, dict):
        return table
    raise ValueError("`tool.cvlint` must be a table")


def _validate(table: dict[str, Any]) -> None:
    if "tool" in table:
        raise ValueError("settings stand at the top of this file, without [tool.cvlint]")
    check_keys(table, _KEYS, "")
    for rule, level in table.get("levels", {}).items():
        if level not in _LEVELS:
            raise ValueError(f'the level of `{rule}` must be "error", "warning" or "advice"')
    for number, entry in enumerate(table.get("data", ()), 1):
        check_keys(entry, _DATA_KEYS, f" in data entry {number}")
        if "path" not in entry and "used-in" not in entry:
            raise ValueError(f"data entry {number} needs `path` or `used-in`")
        if "call" in entry and ("path" in entry or "file" not in entry):
            raise ValueError(f"data entry {number} has `call`, so it needs `file` and no `path`")


def _is_pattern(text: str) -> bool:
    from pathspec import GitIgnoreSpec

    try:
        return bool(GitIgnoreSpec.from_lines([text]))
    except ValueError:
        return False


def check_keys(table: dict[str, Any], kinds: Mapping[str, Kind], where: str) -> None:
    for key, value in table.items():
        if key not in kinds:
            raise ValueError(f"unknown key `{key}`{where}; {suggestion(key, kinds)}")
        if not kinds[key].accepts(value):
            raise ValueError(f"`{key}`{where} must be {kinds[key].description}")
