"""Translates a plain function of one value, or of one row, into a `Formula` for the replay."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

import libcst as cst

from cvlint.data.reading.formulas import OPERATIONS, TEXT_METHODS
from cvlint.data.view import Formula, Name
from cvlint.domain.values import External, Value
from cvlint.interpreter.scopes import Function, Scope
from cvlint.interpreter.syntax.expressions import SYMBOLS
from cvlint.libraries.tables.calculated import operand_of

MOST_NODES = 300


class _NotPlain(Exception):
    pass


def formula_of(function: Value, by_row: bool) -> tuple[Formula, tuple[Name, ...]] | None:
    """The formula, and the fields of the row that it reads."""
    if not isinstance(function, Function) or function.decorators:
        return None
    node = function.node
    if len(node.params.params) != 1 or node.params.kwonly_params or node.params.posonly_params:
        return None
    translator = _Translator(node.params.params[0].name.value, by_row, function.closure)
    try:
        if isinstance(node, cst.Lambda):
            formula = translator.expression(node.body)
        else:
            formula = translator.block(node.body.body)
    except _NotPlain:
        return None
    return formula, tuple(translator.fields)


def _constant(value: object) -> Formula:
    if value is ...:
        raise _NotPlain
    return Formula("constant", (value,))


class _Translator:
    def __init__(self, parameter: str, by_row: bool, scope: Scope) -> None:
        self._parameter, self._by_row, self._scope = parameter, by_row, scope
        self._nodes = 0
        self.fields: list[Name] = []

    def block(self, statements: Sequence[cst.CSTNode]) -> Formula:
        """Statements that only test and return."""
        self._count()
        if not statements:
            return _constant(None)
        first, *rest = statements
        match first:
            case cst.SimpleStatementLine(body=inner):
                return self.block([*inner, *rest])
            case cst.Else(body=body):
                return self.block([*body.body, *rest])
            case cst.Expr(value=cst.SimpleString()):
                return self.block(rest)
            case cst.Return(value=value):
                return self.expression(value) if value else _constant(None)
            case cst.If(test=test, body=body, orelse=other):
                branches = ([*body.body, *rest], [other, *rest] if other else rest)
                return Formula("if", (self.expression(test), *map(self.block, branches)))
        raise _NotPlain

    def expression(self, node: cst.CSTNode) -> Formula:
        self._count()
        match node:
            case cst.Name(value=name) if name == self._parameter and not self._by_row:
                return Formula("argument", (0,))
            case cst.Name(value="True" | "False" | "None" as name):
                return _constant({"True": True, "False": False, "None": None}[name])
            case cst.Integer() | cst.Float() | cst.SimpleString() if len(node.value) < 200:
                return _constant(node.evaluated_value)
            case cst.UnaryOperation(operator=cst.Minus(), expression=inner):
                return Formula("-", (_constant(0), self.expression(inner)))
            case cst.UnaryOperation(operator=cst.Not(), expression=inner):
                return self._of("not", inner)
            case cst.List() | cst.Tuple() | cst.Set():
                items = (self.expression(it.value) for it in node.elements)
                if all(isinstance(it, cst.Element) for it in node.elements):
                    return Formula("tuple", tuple(items))
            case cst.IfExp(test=test, body=body, orelse=other):
                return self._of("if", test, body, other)
            case cst.BooleanOperation(left=left, operator=operator, right=right):
                return self._of("and" if isinstance(operator, cst.And) else "or", left, right)
            case cst.BinaryOperation() if SYMBOLS.get(type(node.operator)) in OPERATIONS:
                return self._of(SYMBOLS[type(node.operator)], node.left, node.right)
            case cst.Comparison(left=left, comparisons=targets):
                lefts = (left, *(target.comparator for target in targets))
                tests = map(self._comparison, lefts, targets)
                return reduce(lambda one, other: Formula("and", (one, other)), tests)
            case cst.Call(args=args) if not any(it.keyword or it.star for it in args):
                return self._call(node.func, [argument.value for argument in args])
            case cst.Attribute(value=cst.Name(value=name)) if name == self._parameter:
                return self._field(node.attr.value if node.attr.value != "name" else None)
            case cst.Subscript(value=cst.Name(value=name)) if name == self._parameter:
                match node.slice:
                    case [cst.SubscriptElement(slice=cst.Index(value=key))]:
                        kind, parts = self.expression(key)
                        return self._field(parts[0] if kind == "constant" else None)
            case cst.Name() | cst.Attribute():
                return _constant(operand_of(self._outside(node)))
        raise _NotPlain

    def _count(self) -> None:
        self._nodes += 1
        if self._nodes > MOST_NODES:
            raise _NotPlain

    def _of(self, kind: str, *nodes: cst.CSTNode) -> Formula:
        return Formula(kind, tuple([self.expression(node) for node in nodes]))

    def _field(self, name: object) -> Formula:
        if not (self._by_row and isinstance(name, str)):
            raise _NotPlain
        if name not in self.fields:
            self.fields.append(name)
        return Formula("argument", (self.fields.index(name),))

    def _comparison(self, left: cst.CSTNode, target: cst.ComparisonTarget) -> Formula:
        kind = type(target.operator)
        if kind in (cst.Is, cst.IsNot):
            raise _NotPlain
        test = self._of(SYMBOLS.get(kind, "in"), left, target.comparator)
        return Formula("not", (test,)) if kind is cst.NotIn else test

    def _call(self, callee: cst.CSTNode, arguments: list[cst.BaseExpression]) -> Formula:
        if isinstance(callee, cst.Attribute) and callee.attr.value in TEXT_METHODS:
            return self._of(callee.attr.value, callee.value, *arguments)
        function = self._outside(callee)
        library, _, name = (function.name if isinstance(function, External) else "").partition(".")
        # A row of numbers turns its whole ones into floats, which `str` would show.
        is_known = name in OPERATIONS or (name == "str" and not self._by_row)
        if not (library in ("builtins", "pandas") and is_known and arguments):
            raise _NotPlain
        return self._of(name, *arguments)

    def _outside(self, node: cst.CSTNode) -> Value:
        """What a name from outside the function holds now."""
        if isinstance(node, cst.Attribute):
            if isinstance(module := self._outside(node.value), External):
                return External(f"{module.name}.{node.attr.value}")
        elif isinstance(node, cst.Name) and node.value != self._parameter:
            scope: Scope | None = self._scope
            while scope and node.value not in scope.names:
                scope = scope.parent
            return scope.names[node.value] if scope else External(f"builtins.{node.value}")
        raise _NotPlain
