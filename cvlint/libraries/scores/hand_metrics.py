"""Hand-written metrics: predictions are compared with the truth, and then aggregated."""

from __future__ import annotations

from cvlint.domain.events import ScoreReport
from cvlint.domain.models import Model
from cvlint.domain.overlap import shares_rows
from cvlint.domain.table import Column, Form, Table
from cvlint.domain.taint import Marks, Prediction, Residual, Statistic, StepKind, having
from cvlint.domain.values import Const, Rows, Seq, Unknown, Value, known_tables, marks_of, resolved
from cvlint.libraries.call import Call
from cvlint.libraries.sklearn.fitting import score_predictions
from cvlint.libraries.tables.conversion import holds_scores, some_table
from cvlint.source.site import Site


def is_prediction(value: Value) -> bool:
    marks = marks_of(value)
    return bool(having(marks, Prediction)) and not having(marks, Statistic)


def _is_truth(table: Table, predicted: Value) -> bool | None:
    """Whether rows hold what a model was fitted to predict, or None if that cannot be told."""
    fit = having(marks_of(predicted), Prediction)[-1].fit
    if not (fit and fit.labels):
        return None
    ours, label = table.column, fit.labels.column
    if ours.comes_from(label.identity) or label.comes_from(ours.identity):
        return True
    is_foreign = fit.labels.rows.root is not table.rows.root
    return None if is_foreign or not ours.certain or table.steps(StepKind.OPAQUE) else False


def against_truth(symbol: str, left: Value, right: Value, site: Site) -> Table | None:
    """The residuals, if an operator compares predictions with the truth."""
    if is_prediction(left) == is_prediction(right):
        return None
    predicted, other = (left, right) if is_prediction(left) else (right, left)
    compares = symbol in ("==", "!=", "-", "&")
    is_number = isinstance(other, Const) or bool(having(marks_of(other), Statistic))
    if (
        is_number
        or having(marks_of(predicted), Residual)
        or not (compares or isinstance(other, Rows))
    ):
        return None
    actual = some_table(other, site)
    is_truth = _is_truth(actual, predicted)
    if is_truth is False or (is_truth is None and not compares):
        return None
    is_equality = symbol in ("==", "!=")
    mark = Residual(some_table(predicted, site), actual, "accuracy" if is_equality else "error")
    column = Column(object(), (mark, *having(marks_of(predicted), Prediction)))
    form = Form.MASK if is_equality or symbol == "&" else Form.ARRAY
    return actual.holding(column)._replace(view=None, form=form)


def summed_up(call: Call, marks: Marks) -> Unknown | None:
    for mark in having(marks, Residual)[-1:]:
        return score_predictions(call, mark.predicted, mark.truth, mark.metric)
    return None


def as_metric(call: Call) -> Unknown | None:
    """A function that gets predictions and their truth, and no model, is taken to score them."""
    given = [v for v in map(resolved, call.values) if isinstance(v, Rows | Seq | Unknown | Model)]
    predicted = [value for value in given if is_prediction(value)]
    if len(predicted) != 1 or any(isinstance(v, Model) or holds_scores(v) for v in given):
        return None
    for value in given:
        for table in known_tables(value)[:1] if value is not predicted[0] else ():
            is_truth = _is_truth(table, predicted[0])
            if is_truth or (is_truth is None and (table.single or len(given) == 2)):
                return score_predictions(call, some_table(predicted[0], call.site), table, None)
    return None


def note_comparison(call: Call) -> None:
    """Unknown code that gets held-out predictions and their truth may show any metric of them."""
    tables = [table for value in call.values for table in known_tables(value)]
    for predicted in tables:
        for made in having(predicted.marks, Prediction)[-1:]:
            is_held_out = made.fit and not shares_rows(made.fit.features.rows, made.inputs.rows)
            if is_held_out and any(_holds_truth(table, predicted, made) for table in tables):
                report = ScoreReport(call.site, "", (made,), call.state.iterations)
                call.state.trace.reports.append(report)
                return


def _holds_truth(table: Table, predicted: Table, made: Prediction) -> bool:
    # A frame may hold the labels among the columns that the code has not named.
    name = made.fit and made.fit.labels and made.fit.labels.name
    unnamed = [table.get(name)] if name and table.rest and name not in table.absent else []
    answers = {
        _is_truth(table.holding(column), Rows(predicted))
        for column in (*table.every_column, *unnamed)
        if not having(column.marks, Prediction)
    }
    return True in answers or (None in answers and table.single)
