"""Parses the text that Python, NumPy and pandas show for counts, shapes and scores."""

from __future__ import annotations

import ast
import re
from itertools import takewhile
from typing import Any

from cvlint.data.facts import ClassCounts
from cvlint.data.privacy import class_counts_of
from cvlint.patterns import Pattern

MAX_VALUE_LENGTH = 10_000

_NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf)"
_SCALAR = Pattern(rf"{_NUMBER}(?![\w%]|[.,:/-]\d| %)")
_OPENING = Pattern(r"(?:Counter|array|np\.\w+|torch\.Size)?[(\[{]")
_BRACKET_OR_TEXT = Pattern(r"""[()\[\]{}]|'[^'\n]*'|"[^"\n]*\"""")
_FOOTER = Pattern(r"(?:Name: (?P<name>.*?), )?(?P<cut>Length: \d+, )?dtype: (?P<type>\w+)")
_ROW = Pattern(rf"(?P<label>\S+(?: \S+)*|\s\S+) {{3,}}(?P<value>{_NUMBER}|NaN)")
_COUNT_FRAME = Pattern(r" +\S[^\n]*\n(?P<name>\w+) *(?P<rows>(?:\n\S+(?: \S+)*+(?:  +\d{1,15})+)+)")
_REPORT_ROW = Pattern(
    r" *(?P<label>\S.{0,80}?)(?: +[01]\.\d+){3} +(?P<support>\d{1,15})(?:\.0+)? *"
)
_WRAPPER = Pattern(r"\b(?:Counter|array|np\.\w+|torch\.Size)\(")
_DTYPE = Pattern(r",\s*dtype=[\w<>|']+")


def values_in(text: str) -> list[str]:
    """Each number, bracketed value and Series that has its lines to itself."""
    values = []
    lines = text.split("\n")
    start = end = 0
    for number, line in enumerate(lines):
        if _FOOTER.fullmatch(line):
            values.append("\n".join(lines[_series_start(lines, number) : number + 1]))
        elif start >= end and (value := _literal_at(text, start)):
            end = start + len(value)
            if text[end : end + 1] in ("", "\n"):
                values.append(value)
        start += len(line) + 1
    return values


def value_at_start(text: str) -> str:
    """The value that the text begins with, or "" if there is none."""
    lines = text.split("\n")
    for number, line in enumerate(lines):
        if _FOOTER.fullmatch(line):
            if number and _series_start(lines, number) == 0:
                return "\n".join(lines[: number + 1])
            break
    # The first label of a Series that could not be parsed is not a number of its own.
    return "" if _ROW.fullmatch(lines[0]) else _literal_at(text, 0)


def is_doubtful(value: str) -> bool:
    """Whether it looks like a printed value that is truncated or cannot be parsed."""
    return bool(re.search(r"\.\.\.|nan|inf|dtype: ", value))


def class_counts(value: str) -> ClassCounts | None:
    column = None
    if frame := _COUNT_FRAME.fullmatch(value):
        # A column with gaps counts fewer than the group's rows.
        lines = (re.split("  +", line) for line in frame["rows"].splitlines()[1:])
        column = frame["name"]
        pairs = [(_label(label), max(map(int, counts))) for label, *counts in lines]
    elif series := _series(value):
        column, dtype, rows = series
        if not dtype.lower().startswith("int"):
            return None
        pairs = [(_label(label), int(count)) for label, count in rows if count.isdigit()]
        if len(pairs) < len(rows):
            return None
    else:
        pairs = _pairs(_literal(value), value)
    if not pairs or not all(type(count) is int and count >= 0 for _, count in pairs):
        return None
    if any(label is None or str(label) in ("NaN", "nan", "<NA>") for label, _ in pairs):
        return None
    counted = [(label, count) for label, count in pairs if count]
    return class_counts_of(counted, column) if counted else None


def is_whole(value: str) -> bool:
    """Whether the text is one value and nothing else."""
    return values_in(value) == [value] or bool(_COUNT_FRAME.fullmatch(value))


def supports(text: str) -> ClassCounts | None:
    """The class sizes in the text's classification reports, if all of them agree."""
    found = set()
    for report in re.split(r"precision +recall +f1-score +support", text)[1:]:
        lines = takewhile(str.strip, report.lstrip("\r\n").splitlines())
        rows = [_REPORT_ROW.fullmatch(line) for line in lines]
        if not all(rows):
            return None
        found.add(tuple((_label(row["label"]), int(row["support"])) for row in rows if row))
    counted = [pair for pair in found.pop() if pair[1]] if len(found) == 1 else []
    return class_counts_of(counted, None) if len(counted) > 1 else None


def row_count(value: str) -> int | None:
    shape = _literal(value)
    if not isinstance(shape, tuple) and not value.startswith("torch"):
        shape = (shape,)
    if shape and all(type(size) is int and size >= 0 for size in shape):
        rows: int = shape[0]
        return rows
    return None


def numbers(value: str) -> tuple[float, ...] | None:
    found = _literal(value)
    found = found if isinstance(found, list) else [found]
    if found and all(type(number) in (int, float) for number in found):
        return tuple(map(float, found))
    return None


def _literal_at(text: str, start: int) -> str:
    if scalar := _SCALAR.match(text, start):
        return scalar[0]
    if not _OPENING.match(text, start):
        return ""
    depth = 0
    for token in _BRACKET_OR_TEXT.finditer(text, start, start + MAX_VALUE_LENGTH):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth == 0:
            return text[start : token.end()]
    return ""


def _literal(value: str) -> Any:
    """The Python value, or None. Nothing is evaluated but literals."""
    text = _DTYPE.sub("", _WRAPPER.sub("(", value))
    if re.fullmatch(r"\[[^,\[\]]*\]", text):  # as NumPy prints an array
        text = f"[{','.join(text[1:-1].split())}]"
    try:
        return ast.literal_eval(text)
    except (MemoryError, RecursionError, SyntaxError, TypeError, ValueError):
        return None


def _pairs(found: Any, value: str) -> list[tuple[Any, Any]]:
    match found:
        case dict():
            return list(found.items())
        case (list(labels), list(counts)) if value[0] == "(" and len(labels) == len(counts):
            return list(zip(labels, counts, strict=True))  # `np.unique`
        case list() if all(isinstance(item, tuple) and len(item) == 2 for item in found):
            return found
        case list():
            return list(enumerate(found))  # `np.bincount`
    return []


def _series_start(lines: list[str], footer: int) -> int:
    start = footer
    while start and _ROW.fullmatch(lines[start - 1]):
        start -= 1
    if not start:
        return start
    above = lines[start - 1]
    # A row of another form, such as one with two labels, is included so that parsing fails.
    is_row = len(above) == len(lines[start]) and "   " in above
    # Since pandas 2, `value_counts` puts the column's name above the rows, as `groupby` does.
    is_header = re.fullmatch(r"\S+(?: \S+)* *", above) and not _literal_at(above, 0)
    return start - 1 if is_row or is_header else start


def _series(value: str) -> tuple[str | None, str, list[tuple[str, str]]] | None:
    """The name, type and rows of a whole Series with one label to a row."""
    *lines, last = value.split("\n")
    footer = _FOOTER.fullmatch(last)
    if not footer or footer["cut"] or not lines:
        return None
    name = footer["name"]
    if "  " not in lines[0].rstrip():
        name = lines.pop(0).rstrip()
    rows = [row for line in lines if (row := _ROW.fullmatch(line))]
    # pandas pads every row to one width: a line of another width is other output.
    if len(rows) < max(len(lines), 1) or len({len(line) for line in lines}) > 1:
        return None
    return name, footer["type"], [(row["label"].strip(), row["value"]) for row in rows]


def _label(text: str) -> object:
    return float(text) if re.fullmatch(r"-?\d+\.\d+", text) else text
