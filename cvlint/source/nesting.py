"""Tells beforehand whether a line would nest too deeply for libcst's native parser."""

import re

from cvlint.source.limits import MAX_DEPTH
from cvlint.source.scanner import without_text

_WORDS = ("and", "or", "not", "if", "for", "lambda", "await", "yield")
_MARK = re.compile(rf"[][(){{}},;]|[-+*/%@&|^~]|<<|>>|\.(?!\d)|\b(?:{'|'.join(_WORDS)})\b")
_SPELLINGS = (*"[](){}-+*/%@&|^~.", "<<", ">>", *_WORDS)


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
