"""Constant folding of string methods."""

from __future__ import annotations

from cvlint.domain.values import Const, Items, Seq, Text, Unknown, Value, constant
from cvlint.interpreter.objects.operators import LONGEST_TEXT
from cvlint.libraries.call import Call
from cvlint.libraries.names import words

PURE_TEXT_METHODS = words("lower upper strip lstrip rstrip title startswith endswith capitalize")


def text_method(call: Call, text: str) -> Value:
    arguments = [constant(value, ...) for value in call.args]
    is_plain = ... not in arguments and not call.keywords and not call.is_open
    if call.name == "format" and is_plain and text.count("{") == text.count("{}") == len(arguments):
        pieces = text.split("{}")
        result = "".join(
            f"{piece}{value}" for piece, value in zip(pieces, [*arguments, ""], strict=True)
        )
        return Const(result[:LONGEST_TEXT], call.marks)
    if is_plain and all(isinstance(argument, str) for argument in arguments):
        if call.name in PURE_TEXT_METHODS and len(arguments) == call.name.endswith("with"):
            return Const(getattr(text, call.name)(*arguments), call.marks)
        if call.name == "replace" and len(arguments) == 2:
            return Const(text.replace(*arguments)[:LONGEST_TEXT], call.marks)
        if call.name == "split" and len(arguments) <= 1 and "" not in arguments:
            return Seq(Items.of(Const(part, call.marks) for part in text.split(*arguments)))
    return Text(text, call.marks) if call.name in ("format", "join") else Unknown(call.marks)
