"""A loop that reads every file that a pattern matches, and the table that stacks them."""

from __future__ import annotations

import re

import libcst as cst

from cvlint.data.reading.locating import file_name
from cvlint.data.view import AllFiles
from cvlint.domain.rowsets import Origin, StoredRows
from cvlint.domain.table import Table
from cvlint.domain.values import Seq
from cvlint.libraries.call import Call
from cvlint.patterns import Pattern

# With one of these, a loop may leave a file out or take it twice.
_CONTROL = Pattern(r"\b(?:if|try|while|for|match|break|continue)\b")


def pattern_read_by(call: Call) -> str | None:
    """The pattern, if the call reads the variable of a plain loop over all of its matches."""
    if len(call.state.iterations) != 1 or not (pattern := call.state.iterations[0].loop.pattern):
        return None
    site = call.state.iterations[0].loop.site
    match site.node, call.site.node:
        case (
            cst.For(target=cst.Name(name)) | cst.CompFor(target=cst.Name(name)),
            cst.Call(args=[cst.Arg(value=cst.Name(given)), *_]),
        ) if name == given and call.site.chunk is site.chunk:
            code = site.code
            is_plain = len(_CONTROL.findall(code)) == 1 and not re.search(rf"\n\s*{name} *=", code)
            return pattern if is_plain else None
    return None


def with_all_files(call: Call, parts: Seq, tables: list[Table], stacked: Table) -> Table:
    """Gives the stack its view, if it holds each file of a pattern once."""
    view = tables[-1].view
    if not (view and view.file.is_pattern) or AllFiles() in view.operations:
        return stacked
    whole = view.then(AllFiles())
    if parts.items.complete:
        # As in `rows = pd.concat([rows, one])`, within the loop.
        is_all = parts.items.length == 2 and all(it.view == whole for it in tables[:-1])
        is_all = is_all and any(each.loop.pattern for each in call.state.iterations)
    else:
        loops = {loop for loop, _ in parts.runs}
        is_all = len(loops) == 1 and all(it.view == view for it in tables)
    if not is_all or call.short_name != "concat" or "join" in call.keywords:
        return stacked
    read = Origin(call.site, name=file_name(view.file.path), file=view.file)
    return stacked._replace(rows=stacked.rows.read_back(StoredRows(read, whole)), view=whole)
