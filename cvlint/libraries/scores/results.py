"""Lists and tables of scores: aggregating, ranking and taking the best."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from os.path import commonprefix

from cvlint.domain.events import Among, Choice, Iteration, Loop, UnpairedTest
from cvlint.domain.heap import retain
from cvlint.domain.join import join_all
from cvlint.domain.marking import merge_with_best, with_marks
from cvlint.domain.rowsets import ClassRows, Origin
from cvlint.domain.taint import (
    Best,
    Marks,
    Measured,
    Statistic,
    Summary,
    Winner,
    having,
    merge,
    merge_all,
    without,
)
from cvlint.domain.values import (
    Const,
    Dict,
    Records,
    Rows,
    Seq,
    Slice,
    Text,
    Unknown,
    Value,
    constant,
    first_of,
    key_of,
    marks_of,
    resolved,
)
from cvlint.libraries.call import Call, Handler, function, registers
from cvlint.libraries.io.printing import text_of
from cvlint.libraries.names import words
from cvlint.libraries.scores.choices import choose
from cvlint.libraries.tables.conversion import holds_scores
from cvlint.libraries.tables.statistics import rankings_in

# Methods of any value that holds scores. Functions of the same names are routed here too.
RESULT_METHODS: dict[str, Handler] = {}
# Like pandas, these divide by k - 1.
SAMPLE_STD_LIBRARIES = ("torch", "polars")
PAIRWISE = words(
    "builtins.max builtins.min numpy.maximum numpy.minimum numpy.fmax numpy.fmin "
    "torch.maximum torch.minimum"
)
CONVERSIONS = words(
    "torch.tensor torch.as_tensor torch.from_numpy torch.Tensor torch.FloatTensor torch.stack "
    "torch.cat polars.Series polars.DataFrame"
)


class Ranked(Unknown):
    """Scores or their candidates in order, so that the item at either end is a winner."""

    def __init__(self, element: Value, choice: Choice) -> None:
        # Positions in order of their scores hold those scores too, so that a subscript comes here.
        super().__init__(
            marks_of(element) if holds_scores(element) else (Measured(choice.scores[-1]),)
        )
        self.element = element
        self.choice = choice

    @property
    def top(self) -> Value:
        return with_marks(self.element, (Winner(self.choice),))


class Operands(Seq):
    """The arguments of `max(a, b)`."""


class ScoreSeries(Unknown):
    """Scores in pandas, whose `std` divides by k - 1."""


def ranking_of(value: Value) -> Choice | None:
    if isinstance(value, Ranked):
        return value.choice
    return value.ranking if isinstance(value, Records) else None


def as_records(value: Value, names: Value | None) -> Value:
    """A frame made from a dict of columns, or from a list of dicts or tuples."""
    value = resolved(value)
    columns: dict[Hashable, list[Value]] = {}
    rows = list(value.items.values) if isinstance(value, Seq) else [value]
    if type(value) is Dict and all(isinstance(row, Dict) for row in value.entries.values()):
        rows = list(value.entries.values())
    labels = list(map(key_of, names.items.values)) if isinstance(names, Seq) else []
    for row in rows:
        if isinstance(row, Dict):
            cells = list(row.entries.items())
        elif isinstance(row, Seq) and len(labels) == len(row.items.values):
            cells = list(zip(labels, row.items.values, strict=True))
        else:
            return ScoreSeries(marks_of(value))
        for name, cell in cells:
            columns.setdefault(name, []).append(cell)
    return Records({name: _column(cells) for name, cells in columns.items()})


def _column(cells: list[Value]) -> Value:
    marks = merge_all(map(marks_of, cells))
    return ScoreSeries(marks) if marks or isinstance(cells[0], Const | Seq) else join_all(cells)


def _column_like(records: Records, name: str) -> Value:
    """A column that is not listed is like the one with the nearest name: "val_f1", "val_loss"."""
    shared = {c: len(commonprefix([name, str(c)])) for c in records.entries}  # noqa: RUF071
    nearest = max(shared, key=shared.__getitem__, default=None)
    return (
        records.entries[nearest] if shared.get(nearest, 0) > 3 else ScoreSeries(marks_of(records))
    )


def read_results(value: Value, key: Value) -> Value:
    """A subscript on scores or on a table of them, with or without `loc` or `iloc`."""
    if isinstance(key, Seq) and key.is_tuple and len(key.items.values) == 2:
        rows, column = key.items.values
        return (
            read_results(read_results(value, rows), column)
            if isinstance(value, Dict)
            else read_results(value, rows)
        )
    if isinstance(value, Records):
        if isinstance(constant(key), str) or isinstance(key, Text):
            column = value.entries.get(key_of(key)) or _column_like(value, text_of(key))
            return Ranked(column, value.ranking) if value.ranking else column
        if isinstance(key, Seq) and key.items.complete:
            names = map(key_of, key.items.values)
            chosen = Records({name: value.entries[name] for name in names if name in value.entries})
            chosen.ranking = value.ranking
            return chosen if chosen.entries else value
    choice = ranking_of(value)
    at_end = constant(key.stop) == 1 if isinstance(key, Slice) else constant(key) in (0, -1)
    if choice and at_end:
        return value.top if isinstance(value, Ranked) else with_marks(value, (Winner(choice),))
    return with_marks(value, without(marks_of(key), Measured, Best))


def converted(value: Value, library: str) -> Value:
    """Scores in a container of that library, whose `std` has its own default and options."""
    held_in = library if library in SAMPLE_STD_LIBRARIES else ""
    marks = marks_of(value)
    return Unknown(
        tuple(replace(m, held_in=held_in) if isinstance(m, Measured) else m for m in marks)
    )


def is_held_elsewhere(value: Value) -> bool:
    return holds_scores(value) and bool(_library_of(value))


def _library_of(scores: Value) -> str:
    root = scores.table.rows.root if isinstance(scores, Rows) else None
    if isinstance(root, Origin) and root.is_tensor:
        return "torch"
    return next((mark.held_in for mark in having(marks_of(scores), Measured)), "")


@registers(RESULT_METHODS, "", "numpy to_numpy")
def as_array(call: Call) -> Value:
    return (
        converted(call.receiver, "numpy")
        if not isinstance(call.receiver, Records)
        else call.receiver
    )


def _summarised(call: Call, summary: Summary, population: bool = False) -> Value:
    def summarise(marks: Marks) -> Marks:
        spans_folds = len({mark.score.fold for mark in having(marks, Measured)}) > 1
        return tuple(
            Measured(mark.score, summary, call.site, population, library, spans_folds)
            if isinstance(mark, Measured) and mark.summary is not Summary.SPREAD
            else mark
            for mark in marks
        )

    receiver = call.receiver
    library = _library_of(receiver)
    if isinstance(receiver, Records):
        cells = receiver.entries.items()
        return Records({name: Unknown(summarise(marks_of(cell))) for name, cell in cells})
    return Unknown(summarise(marks_of(receiver)))


@registers(RESULT_METHODS, "", "mean nanmean average median nanmedian fmean sum")
def mean(call: Call) -> Value:
    return _summarised(call, Summary.MEAN)


@registers(
    RESULT_METHODS, "", "std nanstd var stdev pstdev sem ptp percentile quantile describe agg"
)
def spread(call: Call) -> Value:
    holder = _library_of(call.receiver)
    by_pandas = isinstance(call.receiver, ScoreSeries | Records)
    # NumPy's function divides by k, whatever it is given.
    is_sample = (by_pandas or bool(holder)) and (not call.is_function or holder == "torch")
    divides_by_k = call.name in ("std", "nanstd", "pstdev")
    ddof = call.constant(None, "ddof", call.constant(None, "correction", int(is_sample)))
    if holder == "torch" and "unbiased" in call.keywords:
        ddof = call.constant(None, "unbiased")
    population = divides_by_k and ddof == 0
    result = _summarised(call, Summary.SPREAD, population)
    if call.name in ("describe", "agg"):
        return Unknown(merge(marks_of(result), marks_of(mean(call))))
    return result


def _keys_of(call: Call, key: Value, items: list[Value]) -> list[Value]:
    """Calls a key function on each item, as a loop would."""
    state, loop = call.state, Loop(call.site, None, unrolled=False)
    outer, keys = state.iterations, []
    for number, item in enumerate(items[:32]):
        state.iterations = (*outer, Iteration(loop, number))
        keys.append(state.invoke(key, call.site, [item]))
    state.iterations = outer
    return keys


def _item_and_choice(call: Call) -> tuple[Value, Choice | None]:
    """One item of the receiver, and the choice among its items by the call's key."""
    receiver = call.receiver
    key = call.keywords.get("key")
    is_listed = key or isinstance(receiver, Seq) or type(receiver) is Dict
    items = list(call.state.iterate(receiver).values) if is_listed else [receiver]
    if not is_listed and isinstance(receiver, Rows):
        items = [Unknown(marks_of(receiver))]
    judges: list[Value] = items
    if key:
        judges = _keys_of(call, key, items)
    elif isinstance(receiver, Records):
        by = call.get(1 if call.name.startswith("n") else 0, "by", "columns")
        judges = [receiver.entries.get(key_of(first_of(by)), receiver) if by else receiver]
    if isinstance(receiver, Operands) and sum(map(holds_scores, judges)) < 2:
        # A floor, as in `max(total, 1)`, or the first pass of a loop that needs a second.
        call.state.activity += 1
        return join_all(items), None
    return join_all(items), choose(call.state, call.site, merge_all(map(marks_of, judges)))


@registers(RESULT_METHODS, "", "max min amax amin nanmax nanmin maximum minimum fmax fmin")
def extreme(call: Call) -> Value:
    item, choice = _item_and_choice(call)
    if choice is None:
        return item
    retain(choice, "extreme", "max" if "max" in call.name else "min")
    if isinstance(item, Seq | Dict) or "key" in call.keywords:
        return with_marks(item, (Winner(choice),))
    marks = without(merge_with_best(marks_of(item), (Winner(choice),)), Measured)
    # Locate the best score at this call, since `cv_results_` has no site of its own.
    return Unknown((*(m for m in marks if m != Best(choice, choice.site)), Best(choice, call.site)))


@registers(RESULT_METHODS, "", "argmax argmin idxmax idxmin nanargmax nanargmin")
def position_of_extreme(call: Call) -> Value:
    _, choice = _item_and_choice(call)
    return Unknown((Winner(choice),) if choice else ())


@registers(RESULT_METHODS, "", "sorted sort sort_values argsort nlargest nsmallest")
def rank(call: Call) -> Value:
    item, choice = _item_and_choice(call)
    receiver = call.receiver
    if choice is None:
        # Names sorted together with their importances are tainted by that ranking.
        return (
            with_marks(receiver, rankings_in(receiver)) if isinstance(receiver, Seq) else receiver
        )
    if isinstance(receiver, Records):
        ranked: Value = Records(dict(receiver.entries))
        in_place = call.flag(None, "inplace", False)
        call.state.heap.set(receiver if in_place else ranked, "ranking", choice)  # type: ignore[arg-type]
    else:
        ranked = Ranked(Unknown() if call.name == "argsort" else item, choice)
    return head(call.on(ranked, "head")) if call.name.startswith("n") else ranked


@function("heapq", "nlargest nsmallest")
def rank_by_heap(call: Call) -> Value:
    return rank(call.on(call.get(1, "iterable") or Unknown(), "sorted", []))


@function("functools", "reduce")
def fold_left(call: Call) -> Value:
    items = [*call.args[2:], *call.state.iterate(call.get(1) or Unknown()).values[:32]]
    result = items[0] if items else Unknown()
    for item in items[1:]:
        result = call.state.invoke(call.first(), call.site, [result, item])
    return result


@registers(RESULT_METHODS, "", "head")
def head(call: Call) -> Value:
    """`head(1)` picks a winner, and so does any `head` of a sweep scored on a hold-out."""
    ranked = call.receiver
    choice = ranking_of(ranked)
    picks = call.constant(0, "n") == 1 or (
        choice and choice.loop and not choice.is_cross_validated and choice.among is Among.SETTINGS
    )
    return read_results(ranked, Const(0)) if picks else ranked


@registers(RESULT_METHODS, "", "index")
def position_of(call: Call) -> Value:
    return Unknown(tuple(Winner(best.choice) for best in having(marks_of(call.first()), Best)))


@registers(RESULT_METHODS, "", "format format_map")
def formatted(call: Call) -> Value:
    return Text(text_of(call.receiver), call.marks)


@function("scipy", "ttest_ind mannwhitneyu ranksums f_oneway kruskal")
def unpaired_test(call: Call) -> Value:
    if isinstance(first := call.first(), Rows) and isinstance(first.table.rows, ClassRows):
        # A test of one column between classes: its p-value ranks that column.
        rows = first.table.rows
        return Unknown((Statistic(call.short_name, call.site, rows.parent, (rows.column,), True),))
    if len(call.args) >= 2:
        left, right = (
            tuple(mark.score for mark in having(marks_of(arg), Measured)) for arg in call.args[:2]
        )
        if left and right:
            test = UnpairedTest(call.site, call.short_name, left, right)
            call.state.trace.unpaired_tests.append(test)
    return Unknown()
