from dataclasses import field

import pytest

from cvlint.data.record import Record


class Head(Record):
    rows: int
    note: str = field(default="", compare=False)


class Tail(Record):
    rows: int


def test_records_are_equal_by_class_and_compared_fields():
    assert len({Head(1), Head(1, "again"), Head(2), Tail(1)}) == 3
    assert repr(Head(1)) == "Head(rows=1, note='')"


@pytest.mark.parametrize(
    ("args", "keywords"),
    [((), {}), ((1, "", 2), {}), ((1,), {"rows": 1}), ((1,), {"columns": 1}), ((), {"note": ""})],
)
def test_wrong_arguments_are_refused(args, keywords):
    with pytest.raises(TypeError, match="Head"):
        Head(*args, **keywords)
