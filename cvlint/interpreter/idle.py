"""Definitions that nothing calls, and whose run could add nothing to the trace."""

from __future__ import annotations

from cvlint.domain.values import Const, External, Value
from cvlint.interpreter.scopes import Class, Function
from cvlint.libraries.signs import has_sign, is_sign
from cvlint.patterns import Pattern
from cvlint.project.mentions import access_in
from cvlint.source.parsing.parse import Parse

VARIABLE = Pattern(r"(?<![\w.])[^\W\d]\w*")


def is_idle(definition: Function | Class) -> bool:
    """Neither it nor what it names may split, fit, score, or touch a file or the script's rows."""
    pending: list[Value] = [definition]
    seen = set(pending)
    for value in pending:
        if isinstance(value, Function | Class):
            chunk = value.chunk if isinstance(value, Function) else value.site.chunk
            scope = value.closure if isinstance(value, Function) else value.scope.parent
            names = chunk.parse.once(_variables_if_plain)
            if names is None or scope is None or scope.parent or scope.stars:
                return False
            named = {scope.names[name] for name in names & scope.names.keys()} - seen
            seen |= named
            pending += named
        elif is_sign(value.name) if isinstance(value, External) else not _is_plain(value):
            return False
    return True


def _is_plain(value: Value) -> bool:
    return type(value) is Const and not value.marks


def _variables_if_plain(parse: Parse) -> set[str] | None:
    code = parse.code
    if has_sign(code) or "import " in code or access_in(code):
        return None
    return set(VARIABLE.findall(code))
