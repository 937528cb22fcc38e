"""Adds marks to a value without touching the other names that refer to it."""

from __future__ import annotations

from cvlint.domain.models import Model
from cvlint.domain.taint import Best, Marks, Measured, Winner, merge
from cvlint.domain.values import Const, Dict, OneOf, Rows, Seq, Text, Unknown, Value, resolved

MOST_DEPTH = 3


def with_marks(value: Value, marks: Marks, depth: int = 0) -> Value:
    if not marks:
        return value
    value = resolved(value)
    if isinstance(value, Const):
        return Const(value.value, merge(value.marks, marks))
    if isinstance(value, Text):
        return Text(value.literal, merge_with_best(value.marks, marks))
    if isinstance(value, Unknown):
        marked = Unknown(merge_with_best(value.marks, marks), value.sources)
        marked.loss = value.loss
        return marked
    if isinstance(value, Rows):
        return Rows(value.table.with_row_marks(marks))
    if isinstance(value, Model):
        return value.copy(marks)
    if depth == MOST_DEPTH:
        return value
    if isinstance(value, Seq):
        values = tuple(with_marks(item, marks, depth + 1) for item in value.items.values)
        return Seq(value.items._replace(values=values), value.is_tuple)
    if isinstance(value, Dict):
        entries = {key: with_marks(item, marks, depth + 1) for key, item in value.entries.items()}
        return type(value)(entries, value.complete)
    if isinstance(value, OneOf):
        return OneOf(tuple(with_marks(option, marks, depth + 1) for option in value.options))
    return value


def merge_with_best(marks: Marks, added: Marks) -> Marks:
    """Merges marks. A candidate's score that is selected by its own choice becomes `Best`."""
    for winner in added:
        if type(winner) is Winner:
            choice = winner.choice
            others = tuple(
                mark
                for mark in marks
                if not (isinstance(mark, Measured) and choice.judged(mark.score))
            )
            if len(others) < len(marks):
                marks = (*others, Best(choice, choice.site))
    return merge(marks, added)
