"""Constant folding of file paths."""

from __future__ import annotations

import posixpath
from pathlib import Path, PurePosixPath

from cvlint.domain.marking import with_marks
from cvlint.domain.taint import DEFAULT
from cvlint.domain.values import NONE, Const, Handle, Unknown, Value
from cvlint.libraries.call import Call, function

PATH_ATTRIBUTES = frozenset({"parent", "name", "stem", "suffix"})


def path_of(value: Value | None) -> str | None:
    if isinstance(value, Handle) and value.kind == "file":
        return path_of(value.fields["path"])
    if isinstance(value, Const) and isinstance(value.value, str | PurePosixPath):
        return None if value.is_sample or "\0" in str(value.value) else str(value.value)
    return None


def _parts(values: list[Value]) -> list[str] | None:
    parts = [part for value in values if (part := path_of(value)) is not None]
    return parts if len(parts) == len(values) else None


def absolute(call: Call, path: str) -> str:
    if ":" in path:
        return path
    return posixpath.normpath(posixpath.join(call.state.folders[0].as_posix(), path))


@function("pathlib", "Path PurePath PosixPath")
def make_path(call: Call) -> Value:
    parts = _parts(call.args)
    return Unknown() if parts is None else Const(PurePosixPath(*parts), call.marks)


@function("os", "getcwd")
@function("pathlib", "cwd")
def working_folder(call: Call) -> Value:
    folder = absolute(call, ".")
    return Const(PurePosixPath(folder) if call.short_name == "cwd" else folder)


@function("os", "join dirname basename abspath realpath normpath expanduser fspath")
@function("hydra", "to_absolute_path")
def os_path(call: Call) -> Value:
    parts = _parts(call.args)
    if not parts:
        return Unknown(call.marks)
    name = call.short_name
    if name in ("join", "dirname", "basename"):
        return Const(getattr(posixpath, name)(*parts[: None if name == "join" else 1]), call.marks)
    return Const(
        absolute(call, parts[0]) if name in ("abspath", "realpath") else parts[0], call.marks
    )


def path_method(call: Call, path: PurePosixPath) -> Value:
    parts = _parts(call.args)
    if call.name in ("resolve", "absolute"):
        return Const(PurePosixPath(absolute(call, str(path))), call.marks)
    if call.name in ("expanduser", "as_posix"):
        return call.receiver
    if call.name in ("open", "read_text"):
        return Handle("file", call.site, path=call.receiver)
    if parts and call.name in ("joinpath", "with_name", "with_suffix"):
        try:
            return Const(getattr(path, call.name)(*parts), call.marks)
        except (TypeError, ValueError):
            return Unknown()
    return Unknown()


@function("os", "chdir")
def change_folder(call: Call) -> Value:
    """The earlier folders stay candidates, since the change is often conditional."""
    if (path := path_of(call.first())) is not None:
        state = call.state
        state.working_folders = (Path(absolute(call, path)), *state.working_folders[:3])
    return NONE


@function("builtins", "open")
def open_file(call: Call) -> Value:
    return Handle("file", call.site, path=call.first())


@function("os", "getenv environ.get")
def environment(call: Call) -> Value:
    default = call.get(1, "default")
    return with_marks(default, (DEFAULT,)) if isinstance(default, Const) else Unknown()
