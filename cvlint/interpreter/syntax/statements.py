"""Simple statements, and the definitions of functions and classes."""

from __future__ import annotations

import libcst as cst

from cvlint.domain.marking import with_marks
from cvlint.domain.taint import Winner, only
from cvlint.domain.values import NONE, Dict, Handle, Records, Unknown, Value
from cvlint.interpreter.machine import EXPRESSIONS, STATEMENTS, Exit, Machine, handles
from cvlint.interpreter.objects.records import is_pydantic
from cvlint.interpreter.scopes import Class, Function, Scope
from cvlint.libraries.io.printing import PRINTING_METHODS, report
from cvlint.libraries.tables.conversion import holds_scores


@handles(STATEMENTS, cst.SimpleStatementLine)
def line(machine: Machine, node: cst.SimpleStatementLine) -> Exit | None:
    return machine.execute(node.body)


@handles(STATEMENTS, cst.Expr)
def expression(machine: Machine, node: cst.Expr) -> None:
    """Reports a discarded score that is still shown: by a console, or by Keras itself."""
    scores, calls = len(machine.trace.scores), machine.calls
    value = machine.evaluate(node.value)
    if machine.calls != calls or not (
        isinstance(value, (Unknown, Records)) and holds_scores(value)
    ):
        return
    called = node.value.func if type(node.value) is cst.Call else None
    prints = type(called) is cst.Attribute and called.attr.value in PRINTING_METHODS
    is_passed_on = (
        type(node.value) is cst.Call and node.value.args and len(machine.trace.scores) == scores
    )
    is_in_console = not machine.running and machine.trace.document.is_script
    if prints or (is_in_console and not is_passed_on):
        # The extra value clears `alone`, so that no saved output is read as this score.
        report(machine, machine.site(node.value), [value, Unknown()])


@handles(STATEMENTS, cst.Return)
def return_statement(machine: Machine, node: cst.Return) -> Exit:
    value = machine.evaluate(node.value) if node.value else NONE
    machine.frame.returns.append(with_marks(value, only(machine.control, Winner)))
    return Exit.RETURN


@handles(STATEMENTS, cst.Raise, cst.Break, cst.Continue)
def leave(machine: Machine, node: cst.Raise | cst.Break | cst.Continue) -> Exit:
    return Exit[type(node).__name__.upper()]


@handles(STATEMENTS, cst.Global, cst.Nonlocal)
def declare(machine: Machine, node: cst.Global | cst.Nonlocal) -> None:
    scope = machine.frame.scope
    for item in node.names:
        name = item.name.value
        holder = scope.module if isinstance(node, cst.Global) else scope.parent or scope
        while holder.parent and name not in holder.names:
            holder = holder.parent
        scope.elsewhere[name] = holder


@handles(EXPRESSIONS, cst.Lambda)
def make_function(machine: Machine, node: cst.FunctionDef | cst.Lambda) -> Function:
    function = Function(node, machine.frame.chunk, machine.frame.scope)
    parameters = node.params
    for parameter in (*parameters.posonly_params, *parameters.params, *parameters.kwonly_params):
        if parameter.default:
            function.defaults[parameter.name.value] = machine.evaluate(parameter.default)
    return function


def _define(
    machine: Machine, node: cst.FunctionDef | cst.ClassDef, value: Function | Class
) -> None:
    frame = machine.frame
    if frame.chunk.document is machine.trace.document and not frame.scope.is_class:
        machine.definitions[frame.chunk, node] = value
    machine.bind(node.name.value, value)


@handles(STATEMENTS, cst.FunctionDef)
def function_definition(machine: Machine, node: cst.FunctionDef) -> None:
    """A decorator is taken to keep what the function does."""
    function = make_function(machine, node)
    for decorator in node.decorators:
        expression = decorator.decorator
        named = expression.func if isinstance(expression, cst.Call) else expression
        while isinstance(named, cst.Attribute):
            function.decorators.add(named.attr.value)
            named = named.value
        if isinstance(named, cst.Name):
            function.decorators.add(named.value)
        if isinstance(expression, cst.Call) and isinstance(
            value := machine.evaluate(expression), Handle
        ):
            function.supplied = value.fields.get("argument") or function.supplied
            if isinstance(defaults := value.fields.get("defaults"), Dict):
                function.defaults.update(defaults.entries)
    if "setter" not in function.decorators:
        _define(machine, node, function)


@handles(STATEMENTS, cst.ClassDef)
def class_definition(machine: Machine, node: cst.ClassDef) -> None:
    frame = machine.frame
    # `Base[T]` is `Base`.
    named = (it.value.value if type(it.value) is cst.Subscript else it.value for it in node.bases)
    bases: list[Value] = [machine.evaluate(base) for base in named]
    outer, frame.scope = frame.scope, Scope(frame.scope, is_class=True)
    cls = Class(machine.site(node), bases, frame.scope)
    machine.execute(node.body.body)
    frame.scope = outer
    for member in cls.scope.names.values():
        if isinstance(member, Function):
            member.owner = member.owner or cls
    cls.fields = {
        small.target.value: _nested_model(machine, cls, small.annotation.annotation)
        for statement in node.body.body
        if isinstance(statement, cst.SimpleStatementLine)
        for small in statement.body
        if isinstance(small, cst.AnnAssign) and isinstance(small.target, cst.Name)
    }
    _define(machine, node, cls)


def _nested_model(machine: Machine, owner: Class, annotation: cst.BaseExpression) -> Class | None:
    """pydantic makes a dict into the model that the field's annotation names."""
    if not (isinstance(annotation, cst.Name) and is_pydantic(owner)):
        return None
    kind = machine.evaluate(annotation)
    return kind if isinstance(kind, Class) else None
