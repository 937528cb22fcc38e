"""OmegaConf's interpolation and merging, and Hydra's composition of several files."""

from __future__ import annotations

import posixpath
import re
from functools import partial, reduce
from typing import Any

from cvlint.data.reading.settings_files import GlobalPackage
from cvlint.domain.marking import with_marks
from cvlint.domain.taint import DEFAULT
from cvlint.domain.values import NONE, Const, Dict, Handle, Object, Unknown, Value, constant
from cvlint.libraries.call import Call, function
from cvlint.libraries.io.paths import LONGEST_PATH, symbolic_path_of
from cvlint.libraries.io.pieces import PARTLY_UNKNOWN, placeholder
from cvlint.libraries.io.places import PLACEHOLDER
from cvlint.libraries.io.settings import is_secret, read_settings, settings_value
from cvlint.patterns import Pattern

MOST_FILES = 64
MOST_REFERENCES = 5000
_REFERENCE = Pattern(r"\$\{([^${}]*)\}")
_WORKING_FOLDER = ("hydra:runtime.cwd", "oc.env:PWD", "oc.env:PROJECT_ROOT")

Keys = tuple[object, ...]


class _Interpolation:
    def __init__(self, root: object) -> None:
        self._root = root
        # References may form a circle, or double at every step.
        self._left = MOST_REFERENCES

    def value(self, text: str, keys: Keys) -> object:
        result = self._expand(text, keys, 0)
        is_partial = isinstance(result, str) and PLACEHOLDER.search(result)
        if is_partial and PLACEHOLDER.fullmatch(str(result)):
            return ...
        return Const(result, (PARTLY_UNKNOWN,)) if is_partial else result

    def _expand(self, text: str, keys: Keys, depth: int) -> object:
        if whole := _REFERENCE.fullmatch(text):
            return self._look_up(whole[1].strip(), keys, depth)
        text = _REFERENCE.sub(partial(self._spell, keys, depth), text)
        return ... if "${" in text or text == "???" or len(text) > LONGEST_PATH else text

    def _spell(self, keys: Keys, depth: int, reference: re.Match[str]) -> str:
        found = self._look_up(reference[1].strip(), keys, depth)
        return str(found) if isinstance(found, str | int | float) else placeholder(reference[1])

    def _look_up(self, reference: str, keys: Keys, depth: int) -> object:
        self._left -= 1
        if reference in _WORKING_FOLDER:
            return "."
        if self._left < 0 or depth > 16 or ":" in reference:
            return ...
        name = reference.lstrip(".")
        dots = len(reference) - len(name)
        path = (*(keys[:-dots] if dots else ()), *name.split("."))
        found: Any = self._root
        for key in path:
            found = found.get(key, ...) if isinstance(found, dict) and not is_secret(key) else ...
        return self._expand(found, path, depth + 1) if isinstance(found, str) else found


def _interpolated(data: object) -> Value:
    return settings_value(data, _Interpolation(data).value)


@function("omegaconf", "load")
def load(call: Call) -> Value:
    return _interpolated(read_settings(call, symbolic_path_of(call.first())))


@function("omegaconf", "merge")
def merge_settings(call: Call) -> Value:
    return reduce(_merged, call.args) if call.args else Unknown()


def _merged(base: Value, over: Value, depth: int = 0) -> Value:
    if isinstance(base, Object):
        base = Dict(dict(base.fields), complete=False)
    if not isinstance(base, Dict) or depth > 8:
        return over
    if isinstance(over, Unknown):
        return _overridable(base)
    if not isinstance(over, Dict):
        return over
    entries = dict(base.entries)
    for key, value in over.entries.items():
        entries[key] = _merged(entries.get(key, NONE), value, depth + 1)
    return Dict(entries, base.complete and over.complete)


def _overridable(value: Value, depth: int = 0) -> Value:
    if not isinstance(value, Dict):
        return Unknown() if value is NONE else with_marks(value, (DEFAULT,))
    entries = value.entries.items() if depth < 8 else ()
    return Dict({key: _overridable(item, depth + 1) for key, item in entries}, complete=False)


def _overlaid(base: object, over: object) -> object:
    if not (isinstance(base, dict) and isinstance(over, dict)):
        return over
    return base | {key: _overlaid(base.get(key), value) for key, value in over.items()}


class _Composition:
    """Follows the `defaults` lists. A file's own settings come last, unless `_self_` is listed."""

    def __init__(self, call: Call, folder: str) -> None:
        self._call = call
        self._folder = folder
        self._left = MOST_FILES
        self.is_whole = True

    def of(self, name: str, package: list[str]) -> object:
        self._left -= 1
        path = posixpath.join(self._folder, name if name.endswith(".yaml") else f"{name}.yaml")
        data = read_settings(self._call, path) if self._left > 0 else None
        if not isinstance(data, dict):
            self.is_whole = False
            return {}
        if isinstance(data, GlobalPackage):
            package = []
        own: object = {key: value for key, value in data.items() if key != "defaults"}
        for key in reversed(package):
            own = {key: own}
        listed = data.get("defaults")
        entries = listed if isinstance(listed, list) else []
        result: object = {}
        for entry in entries if "_self_" in entries else [*entries, "_self_"]:
            part = own if entry == "_self_" else self._entry(entry, name, package)
            result = _overlaid(result, part)
        return result

    def _entry(self, entry: object, parent: str, package: list[str]) -> object:
        if isinstance(entry, dict) and len(entry) == 1:
            ((group, option),) = entry.items()
            group, _, target = str(group).removeprefix("optional ").partition("@")
        else:
            path, _, target = str(entry).partition("@")
            group, option = posixpath.split(path)
        if option is None or group.removeprefix("override ").lstrip("/").startswith("hydra/"):
            return {}
        name = posixpath.join(posixpath.dirname(parent), group, str(option)).lstrip("/")
        inner = [*package, *(target.split(".") if target else filter(None, group.split("/")))]
        if "_global_" in inner:
            inner = inner[inner.index("_global_") + 1 :]
        return self.of(name, [key for key in inner if key != "_here_"])


def _composed(call: Call, folder: object, name: object) -> Value:
    if not (isinstance(folder, str) and isinstance(name, str)):
        return Unknown()
    composition = _Composition(call, folder)
    settings = _interpolated(composition.of(name, []))
    return settings if composition.is_whole else _overridable(settings)


def _config_folder(call: Call) -> str | None:
    given = call.get(0, "config_path", "config_dir")
    folder = "." if given is None else symbolic_path_of(given)
    return folder and posixpath.join(call.site.chunk.document.path.parent.as_posix(), folder)


@function("hydra", "main")
def hydra_main(call: Call) -> Value:
    settings = _composed(call, _config_folder(call), call.constant(1, "config_name"))
    return Handle("supplies arguments", call.site, argument=settings)


@function("hydra", "initialize initialize_config_dir")
def initialize(call: Call) -> Value:
    call.state.memo["hydra folder"] = Const(_config_folder(call))
    return Unknown()


@function("hydra", "compose")
def compose(call: Call) -> Value:
    folder = constant(call.state.memo.get("hydra folder"))
    settings = _composed(call, folder, call.constant(0, "config_name"))
    return Unknown() if call.get(1, "overrides") else settings
