"""Finds what one statement printed in a notebook's saved outputs. An ambiguous match gives None."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, TypeVar

import libcst as cst

from cvlint.data import reprs
from cvlint.data.facts import ClassCounts, RowCount
from cvlint.data.privacy import PublicNames

if TYPE_CHECKING:
    from cvlint.source.document import Cell
    from cvlint.source.site import Site

MAX_OUTPUT_LENGTH = 100_000
SOURCE = "the saved output"

_HOLE = "\0"

T = TypeVar("T")


def saved_class_counts(shown: Site, trail: Sequence[Site]) -> ClassCounts | None:
    found = _saved(shown, trail, reprs.class_counts)
    if found is None:
        return None
    names = PublicNames()
    names.add_code(site.chunk.cell.text for site in (*trail, shown))
    return replace(names.redacted(found), source=SOURCE)


def saved_row_count(shown: Site, trail: Sequence[Site]) -> RowCount | None:
    rows = _saved(shown, trail, reprs.row_count)
    return None if rows is None else RowCount(rows, source=SOURCE)


def saved_numbers(shown: Site, trail: Sequence[Site]) -> tuple[float, ...] | None:
    return _saved(shown, trail, reprs.numbers)


def saved_supports(shown: Site, trail: Sequence[Site]) -> ClassCounts | None:
    """The class sizes of the classification reports that one cell shows."""
    found = reprs.supports("\n".join(_trusted_outputs(shown, trail)))
    return found and replace(found, source="the saved report")


def _trusted_outputs(shown: Site, trail: Sequence[Site]) -> Sequence[str]:
    cells = [running_cell(site) for site in (*trail, shown)]
    outputs = cells[-1].outputs
    return outputs if sum(map(len, outputs)) <= MAX_OUTPUT_LENGTH and _ran_in_order(cells) else ()


def _saved(shown: Site, trail: Sequence[Site], parse: Callable[[str], T | None]) -> T | None:
    outputs = _trusted_outputs(shown, trail)
    if not outputs:
        return None
    node = shown.node.value if isinstance(shown.node, cst.Expr) else shown.node
    if not _is_print(node):
        # Figures are drawn after the cell's result.
        results = [text for text in outputs if not text.startswith("<Figure")]
        value = results[-1].strip("\n") if results else ""
        return parse(value) if value and reprs.is_whole(value) else None
    assert isinstance(node, cst.Call)
    template = " ".join(_template(it.value) for it in node.args if it.keyword is None)
    if template.count(_HOLE) != 1:
        return None
    text = "\n".join(output.removesuffix("\n") for output in outputs).replace("\r\n", "\n")
    caption = template.partition(_HOLE)[0].split()
    if caption:
        pattern = r"^[ \t]*" + r"\s+".join(map(re.escape, caption)) + r"\s*"
        ends = [match.end() for match in re.finditer(pattern, text, re.MULTILINE)]
        return parse(reprs.value_at_start(text[ends[0] :])) if len(ends) == 1 else None
    # Without a caption, the output must hold exactly one candidate value.
    values = [it for it in reprs.values_in(text) if parse(it) or reprs.is_doubtful(it)]
    return parse(values[0]) if len(values) == 1 else None


def running_cell(site: Site) -> Cell:
    """A function's body runs, and prints, in the cell that calls it."""
    return site.call_path[-1].chunk.cell


def _ran_in_order(cells: Sequence[Cell]) -> bool:
    counts = [cell.execution_count for cell in cells if cell.execution_count is not None]
    return len(counts) == len(cells) and all(
        first < second or earlier.number == later.number
        for (first, earlier), (second, later) in pairwise(zip(counts, cells, strict=True))
    )


def _is_print(node: cst.CSTNode) -> bool:
    if not isinstance(node, cst.Call):
        return False
    return isinstance(node.func, cst.Name) and node.func.value in ("print", "pprint", "display")


def _template(node: cst.CSTNode) -> str:
    """The text that a print's argument shows, with a hole for each value."""
    match node:
        case cst.SimpleString(evaluated_value=str(text)):
            return text
        case cst.FormattedStringText(value=text):
            return text.replace(r"\n", "\n").replace(r"\t", "\t")
        case cst.FormattedString(parts=parts):
            return "".join(map(_template, parts))
        case cst.BinaryOperation(left=cst.SimpleString() as text_node, operator=cst.Modulo()):
            return re.sub(r"%%?", lambda it: "%" if it[0] == "%%" else _HOLE, _template(text_node))
        case (
            cst.BinaryOperation(left=left, operator=cst.Add(), right=right)
            | cst.ConcatenatedString(left=left, right=right)
        ):
            return _template(left) + _template(right)
        case cst.Call(func=cst.Attribute(value=receiver, attr=cst.Name(value="format"))):
            return re.sub(r"\{[^{}]*\}", _HOLE, _template(receiver))
    return _HOLE
