"""Tables that a program keeps in a database, and the order that `ORDER BY` gives their rows."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

from cvlint.domain.table import Table
from cvlint.domain.values import NONE, Const, Items, Rows, Seq, Text, Unknown, Value, constant
from cvlint.libraries.call import Call
from cvlint.libraries.io.pieces import placeholder
from cvlint.libraries.io.storage import save, saved
from cvlint.libraries.pandas.ordering import sort_values
from cvlint.libraries.pandas.row_methods import shuffled
from cvlint.libraries.tables.methods import table_method
from cvlint.patterns import Pattern

_ORDER_BY = Pattern(r"\border\s+by\b", re.IGNORECASE)
_SELECT_ALL = Pattern(r"\s*select\s+\*", re.IGNORECASE)
# The driver fills these in, so they are no part of SQL.
_DRIVER_MARKER = Pattern(r"%(\(\w+\))?s\b")
# The call does not name its database. Between them, these read the usual quotes and markers.
_DIALECTS = ("postgres", "bigquery", "tsql", "sqlite")
# A `Text` of this length may have lost its end.
_LONGEST_TEXT = 1000


def _table_path(call: Call, schema: str, name: str) -> str:
    """The connection is unknown, so two stages are only assumed to share a database."""
    return f"{placeholder(str(call.state.trace.document.path))}/(SQL){schema}/{name}"


@table_method("to_sql")
def write_to_database(call: Call, table: Table) -> Value:
    name, schema = call.constant(0, "name"), call.constant(2, "schema") or ""
    # After an append, the table holds other rows too.
    is_whole = constant(call.get(3, "if_exists") or Const("fail")) in ("fail", "replace")
    save(call, Unknown(), Rows(table))
    if isinstance(name, str):
        save(call, _table_path(call, str(schema), name), Rows(table) if is_whole else Unknown())
    return NONE


def stored_table(call: Call, query: Value | None) -> Value | None:
    """What `to_sql` left in the table that a call reads whole."""
    text = constant(query)
    if not isinstance(text, str):
        return None
    if text.isidentifier():
        return saved(call, _table_path(call, str(call.constant(None, "schema") or ""), text))
    source = _whole_table(text) if _SELECT_ALL.match(text) else None
    return saved(call, _table_path(call, *source)) if source else None


def _whole_table(query: str) -> tuple[str, str] | None:
    """The schema and name of the table in `SELECT * FROM table`, which may be sorted."""
    from sqlglot import exp

    statement = _parsed(query)
    if not isinstance(statement, exp.Select) or not (source := statement.find(exp.From)):
        return None
    clauses = [clause for key, clause in statement.args.items() if clause and key != "order"]
    is_whole = len(clauses) == 2 and isinstance(source.this, exp.Table)
    return (source.this.db, source.this.name) if is_whole else None


def in_query_order(call: Call, query: Value | None, table: Table) -> Table:
    text = query.literal if isinstance(query, Text) else constant(query)
    if not (isinstance(text, str) and len(text) < _LONGEST_TEXT and _ORDER_BY.search(text)):
        return table
    keys = _sort_keys(_DRIVER_MARKER.sub("NULL", text))
    if not keys:
        return table
    if keys[0][0] is None:
        return shuffled(table, call, None)._replace(view=table.view)
    names, ascending = (Seq(Items.of(map(Const, each))) for each in zip(*keys, strict=True))
    sort = Call(call.state, call.site, [names], {"ascending": ascending})
    ordered = sort_values(sort.on(call.receiver, "sort_values"), table)
    assert isinstance(ordered, Table)
    order = ordered.order and ordered.order._replace(cause="the query sorts the rows")
    # An extract of the query is in this order already.
    return ordered._replace(order=order, view=table.view)


@lru_cache(maxsize=256)
def _parsed(query: str) -> Any:
    import logging

    import sqlglot

    # It warns of syntax that it skips, quoting the query.
    logging.getLogger("sqlglot").setLevel(logging.CRITICAL)
    for dialect in _DIALECTS:
        try:
            return sqlglot.parse_one(query, read=dialect)
        except Exception:  # its tokenizers raise more than SqlglotError
            continue
    return None


def _sort_keys(query: str) -> tuple[tuple[str | None, bool], ...]:
    """The columns that the result is sorted by, with whether each ascends. None is at random."""
    from sqlglot import exp

    if (statement := _parsed(query)) is None:
        return ()
    order, selected = statement.args.get("order"), statement.args.get("expressions") or []
    keys: list[tuple[str | None, bool]] = []
    for ordered in order.expressions if order else ():
        key = ordered.this
        if not keys and re.fullmatch(r"(?i)(rand|random|newid)\(\)", key.sql()):
            return ((None, True),)
        if key.is_int and 0 < int(key.name) <= len(selected):
            key = selected[int(key.name) - 1]
        key = next((it for it in selected if isinstance(it, exp.Alias) and it.this == key), key)
        if not isinstance(key, exp.Column | exp.Alias) or key.alias_or_name == "*":
            break
        keys.append((key.alias_or_name, not ordered.args.get("desc")))
    return tuple(keys)
