"""polars expressions, which are replayed as the column methods that they stand for."""

from __future__ import annotations

from cvlint.evidence.view import Name
from cvlint.libraries import columns
from cvlint.libraries.call import Call, function
from cvlint.libraries.frames import row_method
from cvlint.libraries.indexing import take
from cvlint.trace.table import Column, Table
from cvlint.trace.values import Const, Items, Method, Rows, Seq, Unknown, Value, constant, contents


class Expression(Value):
    """A column's name, and the method calls that were chained on it."""

    def __init__(self, column: Value, calls: tuple[Call, ...] = ()) -> None:
        self.column = column
        self.calls = calls

    @property
    def name(self) -> Value:
        aliases = [call.first() for call in self.calls if call.name == "alias"]
        return aliases[-1] if aliases else self.column

    def evaluate(self, table: Table) -> Value:
        value: Value = Rows(columns.select(table, self.column))
        for call in self.calls:
            if call.name not in ("alias", "over"):
                args = [_evaluate(argument, table) for argument in call.args]
                value = call.state.invoke(Method(value, call.name), call.site, args, call.keywords)
        return value


def _evaluate(value: Value, table: Table) -> Value:
    return value.evaluate(table) if isinstance(value, Expression) else value


@function("polars", "col")
def col(call: Call) -> Value:
    return Expression(call.first() if len(call.args) == 1 else Seq(Items.of(call.args)))


@row_method("with_columns")
def with_columns(call: Call, table: Table) -> Table:
    named: list[tuple[Value, Value]] = [(Const(k), v) for k, v in call.keywords.items()]
    for item in contents(Seq(Items.of(call.args))):
        named.append((item.name if isinstance(item, Expression) else Unknown(), item))
    result = table
    for name, value in named:
        result = columns.assign(result, name, _evaluate(value, table), call.site)
    return result


@row_method("select get_column")
def select(call: Call, table: Table) -> Table:
    if call.name == "get_column":
        return columns.select(table, call.first())
    items = contents(Seq(Items.of(call.args)))
    if len(items) == 1 and isinstance(items[0], Rows):
        # A Hugging Face data set selects rows.
        return take(table, items[0], call.site)
    if not any(isinstance(item, Expression) for item in items):
        return columns.select(
            table, call.first() if isinstance(call.first(), Seq) else Seq(Items.of(items))
        )
    picked: dict[Name, Column] = {}
    for item in items:
        value = (
            item.evaluate(table)
            if isinstance(item, Expression)
            else Rows(columns.select(table, item))
        )
        name = constant(item.name if isinstance(item, Expression) else item, f"?{len(picked)}")
        picked[name] = value.table.column if isinstance(value, Rows) else Column(object())
    return table._replace(columns=picked, rest=None, absent=frozenset(), view=None)
