"""polars' own methods, and its expressions, which run as the column methods that they name."""

from __future__ import annotations

from cvlint.data.view import Derive, DropMissing, Name
from cvlint.domain.rowsets import Subset
from cvlint.domain.table import Column, Table
from cvlint.domain.taint import StepKind
from cvlint.domain.values import (
    Const,
    External,
    Items,
    Method,
    Rows,
    Seq,
    Unknown,
    Value,
    constant,
    contents,
)
from cvlint.libraries.call import Call, function
from cvlint.libraries.pandas.row_methods import query
from cvlint.libraries.tables import columns
from cvlint.libraries.tables.indexing import some_rows, take
from cvlint.libraries.tables.methods import TABLE_METHODS, TableMethod, table_method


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
            if call.name == "over" and isinstance(value, Rows):
                keys = tuple(
                    table.get(constant(key, "")).identity for key in contents(call.first())
                )
                for step in value.table.steps(StepKind.LAG, StepKind.ROLLING, StepKind.LEAD):
                    if step not in table.marks:
                        step.within = keys
            elif call.name not in ("alias", "over"):
                args = [_evaluate(argument, table) for argument in call.args]
                value = call.state.invoke(Method(value, call.name), call.site, args, call.keywords)
        return value


def _evaluate(value: Value, table: Table) -> Value:
    return value.evaluate(table) if isinstance(value, Expression) else value


@function("polars", "col")
def col(call: Call) -> Value:
    return Expression(call.first() if len(call.args) == 1 else Seq(Items.of(call.args)))


@table_method("with_columns")
def with_columns(call: Call, table: Table) -> Table:
    named: list[tuple[Value, Value]] = [(Const(k), v) for k, v in call.keywords.items()]
    for item in contents(Seq(Items.of(call.args))):
        named.append((item.name if isinstance(item, Expression) else Unknown(), item))
    result = table
    for name, value in named:
        result = columns.assign(result, name, _evaluate(value, table), call.site)
    return result


@table_method("select get_column")
def select(call: Call, table: Table) -> Table:
    if call.name == "get_column":
        return columns.select(table, call.first())
    items = contents(Seq(Items.of(call.args)))
    if len(items) == 1 and isinstance(items[0], Rows):
        # A Hugging Face data set selects rows.
        return take(table, items[0], call.site)
    if not any(isinstance(item, Expression) for item in items):
        key = call.first() if isinstance(call.first(), Seq) else Seq(Items.of(items))
        selected = columns.select(table, key)
        # Each keyword makes a column that the replay would lack.
        return selected._replace(view=None) if call.keywords else selected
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


@table_method("drop_nulls")
def drop_nulls(call: Call, table: Table) -> Table:
    kept = table._replace(rows=Subset(table.rows, most=True))
    subset = call.get(0, "subset")
    names = _literal_names(subset) if subset else None
    return some_rows(kept, kept.rows) if subset and not names else kept.then(DropMissing(names))


def _literal_names(value: Value) -> tuple[Name, ...] | None:
    """The columns that a value names, if it is neither an expression nor a pattern."""
    items = value.items if isinstance(value, Seq) else Items.of([value])
    names = tuple(map(constant, items.values))
    are_plain = all(isinstance(name, str) and not name.startswith(("^", "*")) for name in names)
    return names if items.complete and are_plain else None


def _filter(call: Call, table: Table) -> Table | Value:
    """polars filters rows. After `to_pandas`, a list of names or a pandas keyword picks columns."""
    if {"items", "like", "regex"} & call.keywords.keys() or (
        call.args and _literal_names(call.first())
    ):
        return TABLE_METHODS["filter"](call, table)
    return query(call, table)


def _slice(call: Call, table: Table) -> Table | Value:
    """Takes rows. On one column it may also be `.str.slice`."""
    return (
        TABLE_METHODS["slice"](call, table._replace(view=None))
        if table.single
        else query(call, table)
    )


def _cast(call: Call, table: Table) -> Table | Value:
    dtype = call.first()
    name = dtype.name.rpartition(".")[2] if isinstance(dtype, External) else ""
    if call.flag(None, "strict", True) is not True or not name.startswith(_KEEPS_VALUES_APART):
        table = table.then(Derive())
    return TABLE_METHODS["cast"](call, table)


# A strict cast to one of these neither merges classes nor makes nulls.
_KEEPS_VALUES_APART = ("Categorical", "Float", "Int", "UInt")
# These mean something else to pandas or to the array libraries.
_OWN_METHODS: dict[str, TableMethod] = {"cast": _cast, "filter": _filter, "slice": _slice}


def polars_method(name: str, table: Table) -> TableMethod | None:
    return _OWN_METHODS.get(name) if table.view and table.view.file.is_polars else None
