"""Calls that show or save a value."""

from __future__ import annotations

from collections.abc import Sequence

from cvlint.libraries.call import Call, function, words
from cvlint.libraries.state import State
from cvlint.source.site import Site
from cvlint.trace.events import Report, Shown
from cvlint.trace.marks import Measured, Winner, merge_all, only
from cvlint.trace.values import (
    NONE,
    Const,
    Dict,
    Digest,
    Seq,
    Text,
    Value,
    marks_of,
    resolved,
)

# Methods that report their arguments, whatever object they belong to.
LOGGING_METHODS = words(
    "info warning warn debug critical success log write writelines writerow writerows print "
    "log_metric log_metrics add_scalar add_scalars report_scalar metric add_row markdown echo"
)
SAVING_METHODS = words("to_csv to_excel to_json to_parquet to_pickle")
LONGEST_CAPTION = 2000


def text_of(value: Value, depth: int = 0) -> str:
    """The words that a value shows: its strings, and the keys of its results."""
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
    if alone and isinstance(shown[0], Digest) and not state.passes:
        state.trace.shown.append(Shown(site, shown[0].kind, shown[0].table))
    marks = only(merge_all(map(marks_of, shown)), Measured, Winner)
    if marks:
        caption = " ".join(map(text_of, values))
        state.trace.reports.append(Report(site, caption, marks, state.passes, alone))


def report_texts(call: Call) -> None:
    """A score is formatted only to be read: in a plot's title, say, or by someone's logger."""
    if texts := [value for value in call.values if isinstance(value, Text) and value.marks]:
        report(call.state, call.site, texts)


@function("builtins", "print display")
@function("IPython", "display display_html display_markdown")
@function("pprint", "pprint pp")
@function("rich", "print")
@function("json", "dump")
@function("joblib", "dump")
@function("pickle", "dump")
@function("yaml", "dump safe_dump")
@function("numpy", "savetxt")
def show(call: Call) -> Value:
    named = {key: value for key, value in call.keywords.items() if marks_of(value)}
    report(call.state, call.site, [*call.args, Dict({**named})] if named else call.args)
    return NONE
