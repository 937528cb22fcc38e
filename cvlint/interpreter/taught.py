"""A project's own function or class, where its configuration says what it does."""

from __future__ import annotations

import libcst as cst

from cvlint.domain.values import Value
from cvlint.interpreter.dispatch import call_function
from cvlint.interpreter.scopes import Bound, Class, Function
from cvlint.libraries.call import Call
from cvlint.libraries.models.effects import apply
from cvlint.libraries.models.index import Entry
from cvlint.libraries.models.schema import check_signature


def call_taught(callee: Value, call: Call) -> Value | None:
    """The entry stands in for the code, which is then not entered."""
    owner = callee.receiver if isinstance(callee, Bound) else None
    callee = callee.function if isinstance(callee, Bound) else callee
    if not isinstance(callee, Function | Class):
        return None
    chunk = callee.chunk if isinstance(callee, Function) else callee.site.chunk
    entries = call.state.models.defined_in(chunk.document.path, _qualified_name(callee))
    if not entries:
        return None
    function = callee if isinstance(callee, Function) else callee.find("__init__")
    if isinstance(function, Function):
        skipped = int(owner is not None or isinstance(callee, Class))
        entries = [_with_signature(entry, function.node.params, skipped) for entry in entries]
    call.name = ""
    result = apply(call, entries, owner)
    return result or (call_function(call, call.name) if call.name else None)


def _qualified_name(callee: Function | Class) -> str:
    node = callee.node if isinstance(callee, Function) else callee.site.node
    name = node.name.value if isinstance(node, cst.FunctionDef | cst.ClassDef) else ""
    owner = callee.owner if isinstance(callee, Function) else None
    return f"{_qualified_name(owner)}.{name}" if owner else name


def _with_signature(entry: Entry, parameters: cst.Parameters, skipped: int) -> Entry:
    positional = [each.name.value for each in (*parameters.posonly_params, *parameters.params)]
    positional = positional[skipped:]
    if isinstance(parameters.star_arg, cst.Param):
        positional.append(f"*{parameters.star_arg.name.value}")
    if not parameters.star_kwarg:
        keywords = [each.name.value for each in parameters.kwonly_params]
        check_signature(entry, [name.lstrip("*") for name in positional] + keywords)
    return entry._replace(keys=entry.keys | {"parameters": positional})
