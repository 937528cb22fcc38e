"""`DataFrame.query`, whose text is read as the mask that it stands for. Nothing in it is run."""

from __future__ import annotations

import ast
import re
import warnings
from functools import reduce

from cvlint.domain.table import Table
from cvlint.domain.values import Const, Items, Method, Rows, Seq, Value
from cvlint.libraries.call import Call
from cvlint.libraries.tables import columns
from cvlint.libraries.tables.calculated import operand_of
from cvlint.libraries.tables.indexing import filtered_by
from cvlint.libraries.tables.masks import negation
from cvlint.libraries.tables.methods import table_method
from cvlint.patterns import Pattern

# Text in quotes, which stays as it is, and then pandas' additions to Python's syntax.
_TOKEN = Pattern(r"""'[^']*'|"[^"]*"|`[^`]*`|@\w+|[&|]""")
_SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.And: "&", ast.Or: "|",
}  # fmt: skip
_TESTS = frozenset({"between", "isin", "isna", "isnull", "notna", "notnull"})
# These mean something else, unless a column has the name.
_RESERVED = frozenset({"columns", "ilevel_0", "index", "inf", "Inf"})


@table_method("query")
def query_text(call: Call, table: Table) -> Table | Value:
    text = operand_of(call.first())
    try:
        mask = _Query(call, table).read(text) if isinstance(text, str) else None
    except (MemoryError, RecursionError, SyntaxError, ValueError):
        mask = None
    return filtered_by(table, mask)


class _Query:
    def __init__(self, call: Call, table: Table) -> None:
        self._call, self._table = call, table
        self._placeholders: dict[str, Value] = {}

    def read(self, text: str) -> Value:
        with warnings.catch_warnings(action="ignore"):
            return self._value(ast.parse(_TOKEN.sub(self._python, text).strip(), mode="eval").body)

    def _python(self, found: re.Match[str]) -> str:
        token = found[0]
        if token[0] not in "`@":
            # In a query, `&` binds as loosely as `and`.
            return {"&": " and ", "|": " or "}.get(token, token)
        name = f"__{len(self._placeholders)}"
        is_variable = token[0] == "@"
        value = self._call.state.lookup(token[1:]) if is_variable else self._column(token[1:-1])
        self._placeholders[name] = value
        return name

    def _column(self, name: str) -> Value:
        return Rows(columns.select(self._table, Const(name)))

    def _value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(value=str() | int() | float() as value):
                return Const(value)
            case ast.UnaryOp(ast.USub(), ast.Constant(value=int() | float() as number)):
                return Const(-number)
            case ast.Name(name) if name not in _RESERVED:
                return self._placeholders.get(name) or self._column(name)
            case ast.List(items) | ast.Tuple(items):
                return Seq(Items.of(map(self._value, items)))
            case ast.UnaryOp(ast.Not() | ast.Invert(), operand):
                return self._negated(self._value(operand))
            case ast.BinOp(left, operator, right) if type(operator) in _SYMBOLS:
                return self._binary(_SYMBOLS[type(operator)], self._value(left), self._value(right))
            case ast.BoolOp(operator, parts):
                return self._chain(_SYMBOLS[type(operator)], list(map(self._value, parts)))
            case ast.Compare(left, operators, others):
                values = list(map(self._value, (left, *others)))
                return self._chain("&", list(map(self._compared, values, operators, values[1:])))
            case ast.Call(ast.Attribute(receiver, name), arguments, []) if name in _TESTS:
                return self._method(self._value(receiver), name, *map(self._value, arguments))
        raise ValueError

    def _chain(self, symbol: str, values: list[Value]) -> Value:
        return reduce(lambda left, right: self._binary(symbol, left, right), values)

    def _binary(self, symbol: str, left: Value, right: Value) -> Value:
        return self._call.state.binary(symbol, left, right, self._call.site)

    def _method(self, receiver: Value, name: str, *arguments: Value) -> Value:
        return self._call.state.invoke(Method(receiver, name), self._call.site, arguments)

    def _negated(self, mask: Value) -> Value:
        if not isinstance(mask, Rows):
            raise ValueError
        return Rows(negation(mask.table))

    def _compared(self, left: Value, operator: ast.cmpop, right: Value) -> Value:
        # Equality with a list tests membership.
        is_listed = isinstance(right, Seq) and isinstance(operator, ast.Eq | ast.NotEq)
        if is_listed or isinstance(operator, ast.In | ast.NotIn):
            mask = self._method(left, "isin", right)
            return mask if isinstance(operator, ast.Eq | ast.In) else self._negated(mask)
        if type(operator) not in _SYMBOLS:
            raise ValueError
        return self._binary(_SYMBOLS[type(operator)], left, right)
