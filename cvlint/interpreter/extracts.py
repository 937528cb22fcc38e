"""Gives the result of a call the saved table that a `data` entry declares for it."""

from __future__ import annotations

from functools import partial

import libcst as cst
from libcst.helpers import get_full_name_for_node

from cvlint.data.view import View
from cvlint.domain.heap import refine, retain
from cvlint.domain.rowsets import Origin
from cvlint.domain.table import ORIGINAL, Form, unknown_table
from cvlint.domain.values import Rows, Unknown, Value
from cvlint.libraries.state import State
from cvlint.libraries.tables.conversion import refine_to_rows
from cvlint.patterns import Pattern
from cvlint.source.site import Site

# What these return is subscripted by names too, but is no table.
_GIVES_SETTINGS = Pattern(r"(?i)(conf|cfg|setting|param|option|arg|env|secret|credential)[^.]*$")


def with_extract(state: State, site: Site, result: Value) -> Value:
    evidence = state.trace.evidence
    if type(result) not in (Rows, Unknown):
        return result
    assert isinstance(site.node, cst.Call)
    callee = site.node.func
    name = callee.attr.value if isinstance(callee, cst.Attribute) else ""
    dotted = get_full_name_for_node(callee) or name
    find = partial(evidence.extract_for, dotted, site.code)
    file = find(is_named=True)
    if isinstance(result, Unknown) and not (result.sources or result.refined):
        if file is None and (result.find_file or _GIVES_SETTINGS.search(dotted)):
            return result
        if file is None:
            # Only its use can show that it is a table, for an entry that names no call.
            retain(result, "find_file", partial(find, is_named=False))
            return result
        origin = Origin(site, name=file.path, file=file)
        refine(result, Rows(unknown_table(origin, form=Form.FRAME)._replace(view=View(file))))
        return result
    rows = result.refined or result
    if file is None and isinstance(rows, Rows) and _is_queried_at(site, rows):
        file = find(is_named=False)
    if file is None:
        return result
    rows = refine_to_rows(rows, site, Form.FRAME) if isinstance(rows, Unknown) else rows
    if not isinstance(rows, Rows):
        return result
    # What was done to the rows on the way still counts. The extract shows their order.
    table = rows.table
    return Rows(table._replace(view=View(file), order=table.order or ORIGINAL, count_loss=None))


def _is_queried_at(site: Site, rows: Rows) -> bool:
    """Whether this very call loads rows, and from no file that the code names."""
    root = rows.table.rows.root
    if not (isinstance(root, Origin) and root.name and root.site and root.site.node is site.node):
        return False
    return root.size is None and (root.file is None or root.file.is_query)
