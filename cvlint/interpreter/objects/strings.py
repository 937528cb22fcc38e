"""Constant folding of strings."""

from __future__ import annotations

from pathlib import PurePosixPath
from string import Formatter

from cvlint.domain.taint import Step, merge_all
from cvlint.domain.values import Const, Items, Seq, Text, Unknown, Value, constant, marks_of
from cvlint.interpreter.objects.operators import LONGEST_TEXT
from cvlint.libraries.call import Call
from cvlint.libraries.io.paths import PATH_METHODS, path_method
from cvlint.libraries.io.pieces import concatenated_path
from cvlint.libraries.names import words

PURE_TEXT_METHODS = words("lower upper strip lstrip rstrip title startswith endswith capitalize")
METHODS_OF_ONE_TEXT = words("strip lstrip rstrip removeprefix removesuffix")


def text_method(call: Call, text: str) -> Value:
    if call.name in PATH_METHODS:
        return path_method(call, PurePosixPath(text))
    if call.name in ("format", "join"):
        pieces = _formatted(call, text) if call.name == "format" else _separated(call, text)
        # A text is one value, whatever loop made its pieces.
        marks = tuple(mark for mark in call.marks if not (isinstance(mark, Step) and mark.loop))
        return (pieces and _concatenated(call, pieces)) or Text(text, marks)
    arguments = [constant(value, ...) for value in call.args]
    if call.keywords or call.is_open or not all(isinstance(each, str) for each in arguments):
        return Unknown(call.marks)
    if (call.name in PURE_TEXT_METHODS and len(arguments) == call.name.endswith("with")) or (
        call.name in METHODS_OF_ONE_TEXT and len(arguments) == 1
    ):
        return Const(getattr(text, call.name)(*arguments), call.marks)
    if call.name == "replace" and len(arguments) == 2:
        return Const(text.replace(*arguments)[:LONGEST_TEXT], call.marks)
    if call.name == "split" and len(arguments) <= 1 and "" not in arguments:
        return Seq(Items.of(Const(part, call.marks) for part in text.split(*arguments)))
    return Unknown(call.marks)


def _concatenated(call: Call, pieces: list[Value]) -> Value | None:
    if not all(isinstance(piece, Const) for piece in pieces):
        return concatenated_path(call.state, call.site, pieces)
    text = "".join(str(constant(piece)) for piece in pieces)
    return Const(text[:LONGEST_TEXT], merge_all([call.receiver.marks, *map(marks_of, pieces)]))


def _formatted(call: Call, template: str) -> list[Value] | None:
    """The pieces of `template.format(...)`, if no field has a style."""
    try:
        fields = list(Formatter().parse(template))
    except ValueError:
        return None
    pieces: list[Value] = []
    numbered = {str(position): value for position, value in enumerate(call.args)}
    following = iter(call.args)
    for literal, name, style, conversion in fields:
        pieces.append(Const(literal, call.receiver.marks))
        if name is not None:
            value = (numbered | call.keywords).get(name) if name else next(following, None)
            if value is None or style or conversion or call.is_open:
                return None
            pieces.append(value)
    return pieces


def _separated(call: Call, separator: str) -> list[Value] | None:
    parts = call.first()
    if not (isinstance(parts, Seq) and parts.items.complete and parts.items.length):
        return None
    return [piece for part in parts.items.values for piece in (Const(separator), part)][1:]
