import numpy as np
import pytest

from cvlint.data.view import DropCopies, Rename, Reorder, Select, UnknownRows

CHANCE = np.random.default_rng(0)
IN_BLOCKS = np.repeat(np.arange(20), 6)
MIXED = CHANCE.permutation(IN_BLOCKS)
X, COIN = CHANCE.normal(size=120), CHANCE.integers(0, 2, 120)


def entity(project, columns, *operations, features=("x",), **options):
    project.table(**{"x": X, "y": COIN} | columns)
    view = project.view("data.csv", *operations, **options)
    evidence = project.evidence("df['name']")
    found = evidence.entity(view.then(Select(features)), view.then(Select(("y",))))
    assert not evidence.unavailable
    return found


def test_an_id_that_is_not_among_the_features(project):
    found = entity(project, {"patient_id": MIXED})
    assert (found.column, found.entities, found.rows) == ("patient_id", 20, 120)
    assert not found.in_blocks and not found.is_stem
    assert entity(project, {"patient_id": MIXED}, index_col="patient_id").entities == 20


def test_blocks_last_until_the_rows_are_shuffled(project):
    assert entity(project, {"patient_id": IN_BLOCKS}).in_blocks
    assert not entity(project, {"patient_id": IN_BLOCKS}, Reorder()).in_blocks


def test_the_code_names_the_column(project):
    assert entity(project, {"a": MIXED}, Rename((("a", "engine_id"),))).name == "engine_id"


@pytest.mark.parametrize(
    "columns",
    [
        {"unit_nr": IN_BLOCKS},
        {"id": IN_BLOCKS},
        {"tail_number": [f"N{n}X" for n in MIXED], "seats": MIXED % 3},
        {"scan_id": MIXED, "y": MIXED % 2},
    ],
)
def test_weaker_names_need_the_data_to_agree(project, columns):
    assert entity(project, columns).entities == 20


@pytest.mark.parametrize(
    "columns",
    [
        {"patient_id": np.arange(120)},
        {"patient_id": np.arange(120) % 110},
        {"customer_id": np.arange(120).clip(60)},
        {"customer_id": np.where(MIXED > 5, MIXED, None)},
        {"category_id": MIXED, "y": MIXED % 2},
        {"class_id": IN_BLOCKS},
        {"store_id": MIXED, "size": MIXED % 3},
        {"scan_id": MIXED, "y": MIXED},
        {"subject": MIXED},
        {"subject": np.repeat(["politics", "sport", "world"], 40), "y": np.repeat([0, 1, 1], 40)},
        {"colour": IN_BLOCKS},
    ],
)
def test_what_is_no_entity(project, columns):
    assert entity(project, columns) is None


def test_only_the_rows_in_use_count(project):
    assert entity(project, {"patient_id": MIXED}, DropCopies(("patient_id",))) is None
    assert entity(project, {"patient_id": MIXED}, UnknownRows()) is None


def test_an_id_that_is_predicted_or_related_to_another_id(project):
    assert entity(project, {"speaker_id": MIXED}, Rename((("y", "z"), ("speaker_id", "y")))) is None
    ratings = {"user_id": MIXED, "film_id": IN_BLOCKS}
    assert entity(project, ratings, features=tuple(ratings)) is None


def test_the_stem_of_a_unique_id(project):
    names = [f"voice_S{speaker}_{n % 6}" for n, speaker in enumerate(IN_BLOCKS)]
    found = entity(project, {"name": names, "y": IN_BLOCKS % 2})
    assert (found.name, found.entities, found.is_stem, found.separator) == ("name", 20, True, "_")
    assert entity(project, {"name": names}) is None
    assert entity(project, {"name": names, "y": IN_BLOCKS}) is None
    dates = [f"20{10 + year}-01-0{n % 6 + 1}" for n, year in enumerate(IN_BLOCKS)]
    assert entity(project, {"name": dates, "y": IN_BLOCKS % 2}) is None
