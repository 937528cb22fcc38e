"""The order that a query's own `ORDER BY` gives its rows."""

from __future__ import annotations

import logging
import re
from functools import lru_cache

from cvlint.domain.table import Table
from cvlint.domain.values import Const, Items, Seq, Text, Value, constant
from cvlint.libraries.call import Call, function
from cvlint.libraries.pandas.ordering import sort_values
from cvlint.libraries.pandas.row_methods import shuffled

_ORDER_BY = re.compile(r"\border\s+by\b", re.IGNORECASE)
# The driver fills these in, so they are no part of SQL.
_DRIVER_MARKER = re.compile(r"%(\(\w+\))?s\b")
# The call does not name its database. Between them, these read the usual quotes and markers.
_DIALECTS = ("postgres", "bigquery", "tsql", "sqlite")
# A `Text` of this length may have lost its end.
_LONGEST_TEXT = 1000


@function("sqlalchemy", "text")
def query_text(call: Call) -> Value:
    return call.first()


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
def _sort_keys(query: str) -> tuple[tuple[str | None, bool], ...]:
    """The columns that the result is sorted by, with whether each ascends. None is at random."""
    import sqlglot
    from sqlglot import exp

    # It warns of syntax that it skips, quoting the query.
    logging.getLogger("sqlglot").setLevel(logging.CRITICAL)
    for dialect in _DIALECTS:
        try:
            statement = sqlglot.parse_one(query, read=dialect)
            break
        except Exception:  # its tokenizers raise more than SqlglotError
            continue
    else:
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
