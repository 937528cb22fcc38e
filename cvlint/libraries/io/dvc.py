"""The arguments that a stage of `dvc.yaml` gives to the script that is being run."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Any

from cvlint.libraries.io.settings import is_secret
from cvlint.libraries.state import State
from cvlint.patterns import Pattern

_REFERENCE = Pattern(r"\$\{([\w.-]+)\}")
_SHELL_SYNTAX = Pattern(r"[$`<>|;*]")


def script_arguments(state: State) -> list[str] | None:
    """None unless every stage that runs the script spells the same ones in full."""
    for folder in state.folders:
        if os.path.isfile(folder / "dvc.yaml"):
            found = set(_argument_lists(state, folder))
            return list(only) if len(found) == 1 and (only := found.pop()) is not None else None
    return None


def _argument_lists(state: State, folder: Path) -> Iterator[tuple[str, ...] | None]:
    read = state.trace.evidence.read_settings
    declared, script = _mapping(read("dvc.yaml", [folder])), state.trace.document.path
    for stage in map(_mapping, _mapping(declared.get("stages")).values()):
        stage = _mapping(stage.get("do")) or stage
        start, commands = folder / str(stage.get("wdir", ".")), stage.get("cmd")
        for command in commands if isinstance(commands, list) else [commands]:
            if not isinstance(command, str) or script.stem not in command:
                continue
            scopes = [
                read("params.yaml", [folder]),
                *_variables(state, declared, folder),
                *_variables(state, stage, start),
            ]
            command = reduce(_filled, scopes, command)
            with suppress(ValueError):
                for part in command.split("&&"):
                    yield from _after_script(shlex.split(part), start, script)


def _variables(state: State, owner: dict[Any, Any], folder: Path) -> Iterator[object]:
    """Each entry of `vars` is a mapping, a file, or `file:key,key`. DVC refuses a clash."""
    entries = owner.get("vars")
    for entry in entries if isinstance(entries, list) else []:
        if isinstance(entry, str):
            entry = state.trace.evidence.read_settings(entry.partition(":")[0], [folder])
        yield entry


def _after_script(words: list[str], start: Path, script: Path) -> Iterator[tuple[str, ...] | None]:
    for at, word in enumerate(words):
        name = f"{word.replace('.', '/')}.py" if words[at - 1 : at] == ["-m"] else word
        if Path(os.path.normpath(start / name)) == script:
            rest = tuple(words[at + 1 :])
            yield None if any(map(_SHELL_SYNTAX.search, rest)) else rest
            return


def _filled(command: str, parameters: object) -> str:
    def value(reference: re.Match[str]) -> str:
        found = parameters
        for key in reference[1].split("."):
            found = None if is_secret(key) else _mapping(found).get(key)
        return str(found) if type(found) in (str, int, float) else reference[0]

    return _REFERENCE.sub(value, command)


def _mapping(data: object) -> dict[Any, Any]:
    return data if isinstance(data, dict) else {}
