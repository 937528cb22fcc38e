"""Replaces a broken line inside a block, so that the code around it is still checked."""

import keyword
import re
from collections.abc import Iterator, Sequence
from itertools import islice

import libcst as cst

from cvlint.patterns import Pattern
from cvlint.source.parsing.ipython import UNKNOWN
from cvlint.source.parsing.lines import CLAUSE, Line, continues_statement, python_lines
from cvlint.source.parsing.parser import Problem, parse_strictly
from cvlint.source.parsing.scanner import without_text

_MAX_ATTEMPTS = 16

_NAME = Pattern(r"(?<![\w.])(?:(?:def|class)\s+(\w+)|(\w++)(?!\())")
_TARGETS = Pattern(
    r"(?:async\s+)?(?:(?:import|from|with|del|except|case)\b.*|(?:def|class)\s+\w+|for\b.*?(?:\bin\b|$))"
    r"|\(?[^(=]*(?<![<>!])=(?!=)",
    re.DOTALL,
)


def variables_in(code: str) -> list[str]:
    """The names that code could assign or change: not attributes, nor functions that it calls."""
    names = (defined or used for defined, used in _NAME.findall(without_text(code)))
    return [
        name for name in dict.fromkeys(names) if name.isidentifier() and not keyword.iskeyword(name)
    ]


def repair(code: str, problem: Problem) -> tuple[str, Sequence[cst.BaseStatement]] | None:
    """Code with the same rows that parses, and its statements."""
    attempts = _MAX_ATTEMPTS
    while True:
        for patched, rows in islice(_patches(code, problem.start.row), attempts):
            attempts -= 1
            outcome = parse_strictly(patched)
            if not isinstance(outcome, Problem):
                return patched, outcome
            if outcome.start.row != problem.start.row and outcome.start.row not in rows:
                code, problem = patched, outcome
                break
        else:
            return None


def _patches(code: str, row: int) -> Iterator[tuple[str, range]]:
    """The code without one suspect statement each time, and the rows that it took."""
    if "\n" not in code[:-1]:
        return
    lines = python_lines(code)
    rows = code.split("\n")
    for first, indent in _suspects(lines, row):
        last = first
        while last + 1 < len(lines) and _belongs(lines[last + 1], indent):
            last += 1
        while first and lines[first - 1].code[0] == "@" and lines[first - 1].indent == indent:
            first -= 1
        start, stop = lines[first].row, lines[last].row + lines[last].code.count("\n")
        stand_in = indent + _stand_in(lines[first : last + 1])
        patch = [stand_in, *[""] * (stop - start - 1)]
        yield "\n".join(rows[: start - 1] + patch + rows[stop - 1 :]), range(start, stop)


def _suspects(lines: list[Line], row: int) -> Iterator[tuple[int, str]]:
    """The line with the error, then the one above it and its headers; each with an indentation.

    The parser notices a missing body or `except` only on the next line. A top-level header is no
    suspect, since nothing would be left.
    """
    index = sum(line.row <= row for line in lines) - 1
    if index < 1:
        return
    indent, above = lines[index].indent, lines[index - 1].indent
    if indent:
        yield index, indent
    if indent and indent != above:
        yield index, above
    width = len(above) + 1
    for earlier in range(index - 1, 0, -1):
        line = lines[earlier]
        if 0 < len(line.indent) < width:
            yield earlier, line.indent
            width = len(line.indent) + bool(re.match(CLAUSE, line.code))


def _belongs(line: Line, indent: str) -> bool:
    if line.indent == indent:
        return bool(continues_statement(line.code))
    return len(line.indent) > len(indent)


def _stand_in(lines: list[Line]) -> str:
    """An unknown call that is given the variables of those lines, and assigns their targets."""
    used = variables_in("".join(line.code for line in lines))
    call = f"{UNKNOWN}({', '.join(used)})"
    if re.match(r"return\b", lines[0].code):
        return f"return {call}"
    heads = (_TARGETS.match(without_text(line.code)) for line in lines)
    targets = variables_in("\n".join(head[0] for head in heads if head))
    return " = ".join([*targets, call])
