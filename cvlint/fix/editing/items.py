"""Changes a call's arguments, or any list of items, in the layout that it has."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

import libcst as cst

from cvlint.fix.editing.statements import LONG_ROW, margin_of
from cvlint.fix.reading.syntax import arguments_of, between, enclosing, require
from cvlint.patterns import Pattern
from cvlint.source.site import Site
from cvlint.source.span import Edit, Position, Span

_COMMA = Pattern(r"[ \t]*,")


def keyword_text(call: Site, name: str, value: str) -> str:
    """`name=value`, or `name = value` where the call is written so."""
    signs = [each.equal for each in arguments_of(call) if isinstance(each.equal, cst.AssignEqual)]
    is_spaced = signs and not any(sign.whitespace_before.empty for sign in signs)
    return f"{name} = {value}" if is_spaced else f"{name}={value}"


def _before(item: Site) -> str:
    span = item.outer_span
    return item.chunk.document.lines(span.cell)[span.start.row - 1][: span.start.column - 1]


def _after(item: Site) -> str:
    span = item.outer_span
    return item.chunk.document.lines(span.cell)[span.end.row - 1][span.end.column - 1 :]


def _has_own_row(item: Site) -> bool:
    rest = _after(item).partition("#")[0].strip()
    return not _before(item).strip() and rest in ("", ",")


def _separator(item: Site) -> str:
    """What goes between an item and a new one beside it."""
    before = _before(item)
    return ", " if before.strip() or "\\" in _after(item) else f",\n{before}"


def inserted_before(item: Site, texts: Sequence[str]) -> Edit:
    span = item.outer_span
    separator = _separator(item) if _has_own_row(item) else ", "
    return Edit(span._replace(end=span.start), "".join(text + separator for text in texts))


def inserted_after(item: Site, texts: Sequence[str]) -> Iterator[Edit]:
    span, rest = item.outer_span, _after(item)
    end = span._replace(start=span.end)
    if not (_has_own_row(item) and "#" in rest):
        is_last_on_row = not rest.lstrip(" ,)]") or _has_own_row(item)
        separator = _separator(item) if is_last_on_row else ", "
        yield Edit(end, "".join(separator + text for text in texts))
        return
    # The comment stays with the item that it is about.
    comma = "," if _COMMA.match(rest) else ""
    if not comma:
        yield Edit(end, ",")
    row_end = Position(span.end.row, span.end.column + len(rest))
    rows = ",".join(f"\n{_before(item)}{text}" for text in texts)
    yield Edit(between(span, row_end, row_end), rows + comma)


def outermost_call(call: Site) -> Site:
    """The call that has this one among its arguments, however deep, on the same row."""
    while (holder := call.parent) and isinstance(holder.node, cst.Arg) and holder.parent:
        if holder.parent.span.start.row != holder.parent.span.end.row:
            break
        call = holder.parent
    return call


def broken_if_long(call: Site, edits: Sequence[Edit]) -> Iterator[Edit]:
    """Moves the arguments to a row of their own, if the edits make a row that fitted too long."""
    span, items = call.span, arguments_of(call)
    if span.start.row != span.end.row or not items or enclosing(call, cst.FormattedString):
        return
    row = call.chunk.document.lines(span.cell)[span.start.row - 1]
    near = [e for e in edits if e.span.cell == span.cell and e.span.start <= span.end]
    near = [e for e in near if e.span.end > span.start and "\n" not in e.text]
    if not all(span.start <= e.span.start and e.span.end < span.end for e in near):
        return
    growth = sum(len(e.text) - e.span.end.column + e.span.start.column for e in near)
    if len(row) <= LONG_ROW < len(row.partition("  #")[0]) + growth:
        margin = margin_of(row)
        first = call.at(items[0]).outer_span.start
        last = span.end._replace(column=span.end.column - 1)
        step = "\t" if "\t" in margin else "    "
        yield Edit(between(span, first, first), f"\n{margin}{step}")
        yield Edit(between(span, last, last), f"\n{margin}")


def removed(items: Sequence[Site], unwanted: Collection[Site]) -> Iterator[Edit]:
    """Takes items out of a list, with their commas and without their comments."""
    spans: list[Span] = []
    has_comma_before = False
    for index, item in enumerate(items):
        if item not in unwanted:
            has_comma_before = True
        else:
            is_followed = any(later not in unwanted for later in items[index + 1 :])
            span = _extent(items, index, is_followed, has_comma_before)
            has_comma_before = (
                span.start < item.outer_span.start and span.end == item.outer_span.end
            )
            if spans and span.start <= spans[-1].end:
                span = span._replace(start=spans.pop().start)
            spans.append(span)
    return (Edit(span, "") for span in spans)


def _extent(items: Sequence[Site], index: int, is_followed: bool, has_comma_before: bool) -> Span:
    """An item goes with the comma after it or, at the end of the list, the one before it."""
    item = items[index]
    span, document, rest = item.outer_span, item.chunk.document, _after(item)
    gap = None
    if is_followed:
        gap = between(span, span.end, items[index + 1].outer_span.start)
    elif has_comma_before:
        gap = between(span, items[index - 1].outer_span.end, span.start)
    if gap and "#" not in document.text(gap) and not (_has_own_row(item) and "#" in rest):
        return between(span, min(span.start, gap.start), max(span.end, gap.end))
    comma = _COMMA.match(rest)
    require(comma or not is_followed)
    if _has_own_row(item) and "#" not in rest:
        return between(span, Position(span.start.row, 1), Position(span.end.row + 1, 1))
    width = len(rest) - len(rest[comma.end() if comma else 0 :].lstrip())
    return span._replace(end=Position(span.end.row, span.end.column + width))
