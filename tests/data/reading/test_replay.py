import random

import pandas as pd
import pytest

from cvlint.data.view import (
    Assign,
    Compare,
    Derive,
    Drop,
    DropCopies,
    DropMissing,
    Expand,
    Fill,
    Filter,
    Map,
    Recode,
    Rename,
    Reorder,
    Select,
    SelectAt,
    SelectRange,
    SetNames,
    TakeRows,
    UnknownColumns,
    UnknownRows,
    View,
)

Y, KIND, GAPS = Select(("y",)), Select(("kind",)), Select(("gaps",))


@pytest.fixture
def frame(project):
    return project.table(
        x=[0.5, 1.5, 2.5, 3.5, 4.5, 5.5],
        gaps=[1, None, 1, 1, None, 2],
        kind=list("aabbcc"),
        y=[0, 0, 0, 0, 1, 1],
    )


def then(view, *operations):
    return View(view.file, (*view.operations, *operations))


@pytest.mark.parametrize(
    ("operations", "expected"),
    [
        ([Y], (4, 2)),
        ([SelectAt((-1,))], (4, 2)),
        ([SelectRange(3, None)], (4, 2)),
        ([Drop(("x", "gaps", "kind"))], (4, 2)),
        ([Rename((("y", "z"),)), Select(("z",))], (4, 2)),
        ([SetNames((0, 1, 2, 3)), Select((3,))], (4, 2)),
        ([Reorder(), Fill(), Recode(), Y], (4, 2)),
        ([UnknownColumns(), Y], (4, 2)),
        ([Expand(), Y], (4, 2)),
        ([KIND, Expand()], (2, 2, 2)),
        ([KIND, Map((("a", 0), ("b", 0), ("c", 1)), False)], (4, 2)),
        ([Map((("a", "b"),), True), KIND], (4, 2)),
        ([KIND, Compare("in", ("a", "b"))], (4, 2)),
        ([Select(("x",)), Compare(">", 1)], (5, 1)),
        ([DropMissing(), Y], (3, 1)),
        ([DropMissing(("x",)), Y], (4, 2)),
        ([DropCopies(("kind",)), Y], (2, 1)),
        ([TakeRows(1, -1), Y], (3, 1)),
        # Unknown, each for its own reason.
        ([], None),
        ([GAPS], None),
        ([Fill(), GAPS], None),
        ([Fill(), GAPS, Compare(">", 1)], None),
        ([Fill(), DropMissing(), Y], None),
        ([KIND, Map((("a", 0),), False)], None),
        ([KIND, Recode(), Compare("==", 0)], None),
        ([KIND, Compare("<", 3)], None),
        ([Select(("x",)), Recode()], None),
        ([Y, Derive()], None),
        ([Assign("y", None), Y], None),
        ([Assign("new", None), DropMissing(), Y], None),
        ([Assign("new", None), DropCopies(), Y], None),
        ([UnknownRows(), Y], None),
        ([UnknownColumns(), SelectAt((-1,))], None),
        ([UnknownColumns(), DropMissing(), Y], None),
        ([Expand(), SelectAt((-1,))], None),
        ([Drop(("typo",)), SelectAt((-1,))], None),
        ([SelectAt((9,))], None),
        ([Reorder(), TakeRows(0, 3), Y], None),
        ([Reorder(), DropCopies(("kind",)), Y], None),
        ([TakeRows(0, 0), Y], None),
    ],
)
def test_class_counts_after(project, frame, operations, expected):
    found = project.evidence().class_counts(then(frame, *operations))
    assert (found and found.counts) == expected


def test_a_mask_filters_rows_that_it_covers(project, frame):
    rows = project.evidence().row_count
    mask = then(frame, KIND, Compare("!=", "a"))
    assert rows(then(frame, Filter(mask))).rows == 4
    assert rows(then(frame, DropMissing(), Filter(mask))).rows == 3
    assert rows(then(frame, Filter(then(mask, TakeRows(0, 2))))) is None
    assert rows(then(frame, Filter(then(frame, Y)))) is None
    assert rows(then(frame, Filter(project.table("other.csv", keep=[True] * 6)))) is None


def test_a_long_chain_of_assignments_is_not_exponential(project, frame):
    for _ in range(200):
        frame = frame.then(Assign("y", frame.then(Y).then(Recode())))
    assert project.evidence().class_counts(frame.then(Y)).counts == (4, 2)
    assert frame == View(frame.file, frame.operations) != frame.then(Y)


def test_the_target_among_the_features(project, frame):
    def shared(features, labels):
        found = project.evidence("'kind', 'made', 'x', 'y', 'z'").target_among_features(
            features, labels
        )
        return found and (found.name, found.is_computed)

    labels = frame.then(SelectAt((-1,)))
    assert shared(then(frame, SelectRange(0, 4), Recode()), labels) == ("y", False)
    assert shared(then(frame, Assign("z", labels), Drop(("y",))), labels) == ("z", False)
    assert shared(frame, labels.then(Map(((0, "no"), (1, "yes")), False))) == ("y", False)
    assert shared(frame, then(frame, KIND, Compare("==", "a"))) == ("kind", True)
    assert shared(frame, then(frame, KIND, Derive())) == ("kind", True)
    assert shared(frame.then(SelectRange(0, 3)), labels) is None
    assert shared(frame.then(UnknownColumns()), labels) is None
    assert shared(frame.then(Assign("y", None)), labels) is None
    assert shared(then(frame, Expand(), Drop(("kind_a",))), frame.then(KIND)) is None
    made = frame.then(Assign("made", None))
    assert shared(made, made.then(Select(("made",)))) == ("made", False)


@pytest.mark.parametrize("seed", range(40))
def test_random_recipes_agree_with_pandas(project, seed):
    chance = random.Random(seed)
    columns = {name: chance.choices([0, 1, 2, 3, None], k=60) for name in "abc"}
    view = project.table(**columns)
    frame = pd.read_csv(project.root / "data.csv")
    for _ in range(5):
        name, other, value = chance.choice("abc"), chance.choice("abc"), chance.randrange(4)
        column = view.then(Select((name,)))
        operation, frame = chance.choice(
            [
                (Filter(column.then(Compare("!=", value))), frame[frame[name] != value]),
                (DropMissing((name,)), frame.dropna(subset=[name])),
                (DropCopies(), frame.drop_duplicates()),
                (TakeRows(value, -2), frame.iloc[value:-2]),
                (Map(((value, None),), True), frame.replace({value: float("nan")})),
                (
                    Assign(other, column.then(Map(((value, 1), (1, 2)), False))),
                    frame.assign(**{other: frame[name].map({value: 1, 1: 2})}),
                ),
            ]
        )
        view = view.then(operation)
    found = project.evidence().class_counts(then(view, Select(("a",)), DropMissing()))
    assert (found.counts if found else ()) == tuple(frame["a"].value_counts())
