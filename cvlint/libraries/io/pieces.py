"""Symbolic paths, which have a time stamp or another unknown piece in them.

Such a path is a string constant with a placeholder for each piece, so that it folds like any other.
A placeholder is the same in every run in which the same expression makes the piece.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from zlib import crc32

import libcst as cst

from cvlint.domain.taint import Doubt, Marks, Varied, merge_all, without
from cvlint.domain.values import Const, Text, Unknown, UnknownArgument, Value, constant
from cvlint.libraries.call import Call, function
from cvlint.libraries.state import State
from cvlint.patterns import Pattern
from cvlint.source.site import Site

PARTLY_UNKNOWN = Doubt("a piece of it is unknown")
_FOLDER_OR_SUFFIX = Pattern(r"[/\\]|\.[A-Za-z]\w{0,10}\Z")


class NamedPiece(Unknown):
    """An unknown value that is known by its source: the clock or an environment variable."""

    def __init__(self, name: str, marks: Marks = ()) -> None:
        super().__init__(marks)
        self.name = name

    def after(self, call: Call) -> NamedPiece:
        """The result of a method, such as `strftime`."""
        arguments = [constant(value) for value in call.values]
        return NamedPiece(f"{self.name}.{call.name}{arguments}", call.marks)


def placeholder(name: str) -> str:
    return f"{{…{crc32(name.encode(errors='replace')):08x}}}"


def environment_variable(name: str) -> NamedPiece:
    return NamedPiece(f"${name}")


@function("datetime", "now utcnow today")
@function("time", "strftime")
@function("uuid", "uuid1 uuid4")
def time_stamp(call: Call) -> Value:
    name = _place(call.site)
    return NamedPiece(name if call.short_name == "today" else _numbered(call.state, name))


def _place(site: Site) -> str:
    """Names an expression in words that do not change from one parse to the next."""
    return f"{site.chunk.document.path}:{placeholder(site.chunk.parse.code)}:{site.code}"


def _numbered(state: State, name: str) -> str:
    """An expression that runs again may give another value."""
    state.disk.piece_counts[name] += 1
    return f"{name}#{state.disk.piece_counts[name]}"


def is_piece(value: Value) -> bool:
    """Whether it is one unknown value, which owes nothing to rows, scores or a loop."""
    return (
        isinstance(value, Unknown)
        and type(value) in (Unknown, UnknownArgument, Text, NamedPiece)
        and not (value.refined or value.sources or without(value.marks, Doubt))
    )


def _placeholder_of(state: State, site: Site, value: Value) -> str:
    if isinstance(value, NamedPiece):
        return placeholder(value.name)
    if value not in state.disk.placeholders:
        # A helper gets different values from different callers, so they are part of the name.
        places = [_place(site)]
        while site.caller and isinstance(site.caller.node, cst.Call):
            site = site.caller
            places.append(_place(site))
        state.disk.placeholders[value] = placeholder(_numbered(state, " ".join(places)))
    return state.disk.placeholders[value]


def spellings(state: State, site: Site, values: Sequence[Value]) -> tuple[list[str], Marks] | None:
    """Each value as a part of a path, and their marks. Some part must be known."""
    known = [value for value in values if _is_spelled(value)]
    if not known or not all(value in known or is_piece(value) for value in values):
        return None
    marks = merge_all(value.marks for value in values)
    if len(known) < len(values):
        if any(isinstance(mark, Varied) and not mark.loop.unrolled for mark in marks):
            return None
        marks = (*marks, PARTLY_UNKNOWN)
    parts = [str(constant(v)) if v in known else _placeholder_of(state, site, v) for v in values]
    return parts, marks


def _is_spelled(value: Value) -> bool:
    return isinstance(constant(value), str | int | float | PurePosixPath)


def concatenated_path(state: State, site: Site, values: Sequence[Value]) -> Const | None:
    """The values as one string, if the known ones show it to be a path."""
    outline = "".join(str(constant(value, "?")) for value in values)
    is_path = _FOLDER_OR_SUFFIX.search(outline) and re.search(r"\w", outline)
    # Captions and the names of ratios have slashes too.
    if not is_path or re.search(r"[:=]\s|\s[/?]|[/?]\s|\n", outline):
        return None
    found = spellings(state, site, values)
    return Const("".join(found[0]), found[1]) if found else None
