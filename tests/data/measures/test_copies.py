import numpy as np
import pytest

from cvlint.data.view import Assign, Derive, Drop, DropCopies, Recode, Select, UnknownColumns

CHANCE = np.random.default_rng(0)
TWICE = np.r_[0:200, 0:100]
MEASURED = {name: CHANCE.normal(size=200)[TWICE] for name in "ab"} | {"y": TWICE % 2}


def copies(project, columns, *operations):
    view = project.table(**columns)
    for operation in operations:
        view = view.then(operation)
    evidence = project.evidence()
    found = evidence.copies(view.then(Drop(("y",))), view.then(Select(("y",))))
    assert not evidence.unavailable
    return found and (found.copies, found.rows)


def test_copies_are_counted_on_the_columns_in_use(project):
    numbered = MEASURED | {"row": range(300)}
    assert copies(project, numbered) is None
    assert copies(project, numbered, Drop(("row",)), Recode()) == (100, 300)
    assert copies(project, MEASURED, DropCopies()) is None


@pytest.mark.parametrize(("rows", "expected"), [(222, None), (223, (23, 223))])
def test_a_tenth_is_the_threshold(project, rows, expected):
    assert copies(project, {name: values[:rows] for name, values in MEASURED.items()}) == expected


def test_an_unknown_column_must_be_a_function_of_known_ones(project):
    derived = project.view("data.csv", Select(("a",)), Derive())
    assert copies(project, MEASURED, Assign("a", derived)) == (100, 300)
    assert copies(project, MEASURED, Assign("c", None)) is None
    assert copies(project, MEASURED, UnknownColumns()) is None


def test_free_text_is_never_equal_by_chance(project):
    texts = [f"the part {n} arrived two days late" for n in TWICE]
    assert copies(project, {"text": texts, "y": TWICE % 2}) == (100, 300)


@pytest.mark.parametrize("values", [(2, 3, 4), (2,) * 10, (80, 3, 2), (700,)])
def test_chance_makes_natural_copies(project, values):
    columns = {"x" * (n + 1): CHANCE.integers(0, top, 900) for n, top in enumerate(values)}
    assert copies(project, columns | {"y": CHANCE.integers(0, 2, 900)}) is None


def test_one_repeated_placeholder_is_not_copying(project):
    padded = {name: np.r_[values[:200], [0] * 100] for name, values in MEASURED.items()}
    assert copies(project, padded) is None


def test_a_wordy_category_is_not_free_text(project):
    answers = [f"agrees with point {n} of the survey" for n in CHANCE.integers(0, 12, 900)]
    columns = {
        "answer": answers,
        "age": CHANCE.integers(0, 9, 900),
        "y": CHANCE.integers(0, 2, 900),
    }
    assert copies(project, columns) is None
