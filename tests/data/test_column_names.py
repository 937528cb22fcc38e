import pytest

from cvlint.data.column_names import looks_like_entity


@pytest.mark.parametrize(
    "name",
    ["aircraft_id", "PatientId", "User.ID", "userid", "subject", "subject#", "unit_nr", "tailnum"],
)
def test_names_of_entities(name):
    assert looks_like_entity(name)


@pytest.mark.parametrize(
    "name",
    [
        "category_id",
        "class_id",
        "engine_type_id",
        "id",
        "engine",
        "paid",
        "num_users",
        "unit_price",
    ],
)
def test_other_names(name):
    assert not looks_like_entity(name)
