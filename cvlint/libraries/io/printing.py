"""Calls that show or save a value."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from cvlint.domain.events import Among, ScoreReport, ShownCounts
from cvlint.domain.marking import merge_with_best
from cvlint.domain.taint import Best, Measured, Winner, having, merge, merge_all, only
from cvlint.domain.values import (
    NONE,
    Const,
    Description,
    Dict,
    Seq,
    Text,
    Unknown,
    Value,
    marks_of,
    resolved,
)
from cvlint.libraries.call import Call, function
from cvlint.libraries.names import words
from cvlint.libraries.state import State
from cvlint.source.site import Site

# Methods that report their arguments, whatever object they belong to.
LOGGING_METHODS = words(
    "info warning warn error exception debug critical success log write "
    "writelines writerow writerows print "
    "log_metric log_metrics add_scalar add_scalars report_scalar metric markdown echo"
)
# Methods of models that print their own result.
PRINTING_METHODS = words("evaluate evaluate_generator")
SAVING_METHODS = words("to_csv to_excel to_json to_parquet to_pickle")
LONGEST_CAPTION = 2000
SWEPT = (Among.SETTINGS, Among.SEEDS, Among.THRESHOLDS, Among.EPOCHS)


def text_of(value: Value, depth: int = 0) -> str:
    """The caption text in a value: its strings, and the dict keys of its scores."""
    value = resolved(value)
    if isinstance(value, Text):
        return value.literal
    if isinstance(value, Const):
        return value.value if isinstance(value.value, str) else ""
    if depth < 3 and isinstance(value, Seq):
        texts = [text_of(item, depth + 1) for item in value.items.values[:8]]
    elif depth < 3 and isinstance(value, Dict):
        texts = [
            f"{key if isinstance(key, str) else ''} {text_of(item, depth + 1)}"
            for key, item in value.entries.items()
            if only(marks_of(item), Measured, Winner)
        ]
    else:
        texts = []
    return " ".join(texts)[:LONGEST_CAPTION]


def report(state: State, site: Site, values: Sequence[Value]) -> None:
    shown = [resolved(value) for value in values if not isinstance(value, Const) or value.marks]
    alone = len(shown) == 1
    if alone and isinstance(shown[0], Description) and not state.iterations:
        state.trace.shown.append(ShownCounts(site, shown[0].kind, shown[0].table))
    marks = only(merge_all(map(marks_of, shown)), Measured, Winner)
    if marks:
        # A score printed on each improvement ends as a sweep's best.
        records = tuple(m for m in having(state.control, Winner) if m.choice.among in SWEPT)
        with_best = merge_with_best(marks, records)
        is_record = any(
            mark.choice in (r.choice for r in records) for mark in having(with_best, Best)
        )
        caption = " ".join(map(text_of, values))
        marks = merge(marks, only(with_best, Best)) if is_record else marks
        state.trace.reports.append(
            ScoreReport(site, caption, marks, state.iterations, alone, is_record=is_record)
        )


def report_texts(call: Call) -> None:
    """Counts a score formatted into a string as reported, e.g. in a plot title or a log."""
    if texts := [value for value in call.values if isinstance(value, Text) and value.marks]:
        report(call.state, call.site, texts)


class Drawing(Unknown):
    """A figure or part of one. Calls on it never score their arguments."""

    def child(self, key: Hashable) -> Value:
        return self


def draw(call: Call) -> Value:
    report_texts(call)
    # These return data, not a figure.
    return Unknown() if call.short_name in ("imread", "load_dataset") else Drawing()


@function("builtins", "print display")
def show(call: Call) -> Value:
    named = {key: value for key, value in call.keywords.items() if marks_of(value)}
    report(call.state, call.site, [*call.args, Dict({**named})] if named else call.args)
    return NONE
