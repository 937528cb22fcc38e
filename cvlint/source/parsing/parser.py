"""Code to a syntax tree or to its first problem, without ever crashing the process."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import libcst as cst

from cvlint.patterns import Pattern
from cvlint.source.limits import MAX_DEPTH, MAX_STATEMENT_SIZE, MEGABYTE
from cvlint.source.parsing.lines import python_lines
from cvlint.source.parsing.scanner import without_text
from cvlint.source.span import Position

_PARSER_MESSAGE = Pattern(r"parser error: ([ -~]{1,120}?)(?: at byte range .*)?")

_WORDS = ("and", "or", "not", "if", "for", "lambda", "await", "yield")
_MARK = Pattern(rf"[][(){{}},;]|[-+*/%@&|^~]|<<|>>|\.(?!\d)|\b(?:{'|'.join(_WORDS)})\b")
_SPELLINGS = (*"[](){}-+*/%@&|^~.", "<<", ">>", *_WORDS)


class Problem(NamedTuple):
    start: Position
    end: Position
    message: str


def parse_strictly(code: str) -> Sequence[cst.BaseStatement] | Problem:
    if len(code) > MAX_STATEMENT_SIZE:
        limit = MAX_STATEMENT_SIZE // MEGABYTE
        return _problem_at(code, 0, f"this statement is longer than the limit of {limit} MB")
    # Other code is scanned only to explain an error.
    if may_be_too_deep(code) and (problem := _scanned_problem(code)):
        return problem
    try:
        return cst.parse_module(code).body
    except cst.ParserSyntaxError as error:
        return _scanned_problem(code) or _parser_problem(code, error)
    except UnicodeEncodeError as error:
        return _problem_at(code, error.start, "syntax error: this is not a Unicode character")
    except (SyntaxError, ValueError, RecursionError, cst.CSTLogicError):
        return _scanned_problem(code) or _problem_at(code, 0, "syntax error")


def _scanned_problem(code: str) -> Problem | None:
    branches = 0
    for line in python_lines(code):
        if line.fault:
            return _problem_at(code, line.fault.offset, f"syntax error: {line.fault.message}")
        branches += line.code.startswith("elif")
        if branches > MAX_DEPTH or is_too_deep(line.code):
            offset = _row_start(code, line.row) + len(line.indent)
            message = f"this statement nests deeper than the limit of {MAX_DEPTH:,} levels"
            return _problem_at(code, offset, message)
    return None


def _parser_problem(code: str, error: cst.ParserSyntaxError) -> Problem:
    offset = _row_start(code, error.raw_line) + error.raw_column
    character = code[offset : offset + 1]
    reason = ""
    if found := _PARSER_MESSAGE.fullmatch(error.message):
        reason = f": {found[1][0].lower()}{found[1][1:]}"
    elif not character.isascii() and not character.isalnum():
        # Pasted from a web page or a word processor, it may look like its ASCII twin.
        name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
        reason = f": the character {name} is not allowed here"
    return _problem_at(code, offset, f"syntax error{reason}")


def _row_start(code: str, row: int) -> int:
    return sum(len(text) + 1 for text in code.split("\n")[: max(row - 1, 0)])


def _problem_at(code: str, offset: int, message: str) -> Problem:
    """From there to the end of the row, and never empty, so that an editor can underline it."""
    offset = max(min(offset, len(code.rstrip()) - 1), 0)
    row = code.count("\n", 0, offset) + 1
    row_start, row_end = code.rfind("\n", 0, offset) + 1, code.index("\n", offset)
    offset = max(min(offset, row_end - 1), row_start)
    start, end = offset - row_start + 1, row_end - row_start + 1
    return Problem(Position(row, start), Position(row, end), message)


class _Level:
    """Inside one pair of brackets."""

    def __init__(self) -> None:
        self.deepest = 0
        # Of the item since the last comma: its operators, and its deepest brackets.
        self.operators = 0
        self.inner = 0
        # A comma between parameters does not end a lambda.
        self.lambdas = 0

    def depth(self) -> int:
        return max(self.deepest, self.operators + self.inner) + self.lambdas


def may_be_too_deep(code: str) -> bool:
    """A cheap upper bound: each level needs a bracket or an operator, so it counts those."""
    return len(code) > MAX_DEPTH and sum(map(code.count, _SPELLINGS)) > MAX_DEPTH


def is_too_deep(line: str) -> bool:
    """Counts each bracket and operator of a chain as a level, and items side by side as one."""
    if not may_be_too_deep(line):
        return False
    level = _Level()
    outer: list[_Level] = []
    for found in _MARK.finditer(without_text(line)):
        mark = found[0]
        if mark in "([{":
            outer.append(level)
            level = _Level()
        elif mark in ")]}" and outer:
            depth, level = level.depth(), outer.pop()
            level.inner = max(level.inner, depth)
            level.operators += 1
        elif mark in ",;":
            level.deepest = max(level.deepest, level.operators + level.inner)
            level.operators = level.inner = 0
        elif mark == "lambda":
            level.lambdas += 1
        else:
            level.operators += 1
        if len(outer) + level.depth() > MAX_DEPTH:
            return True
    return False
