from dataclasses import field

from cvlint.data.record import Record


class Head(Record):
    rows: int
    note: str = field(default="", compare=False)


class Tail(Record):
    rows: int


def test_records_are_equal_by_class_and_compared_fields():
    assert len({Head(1), Head(1, "again"), Head(2), Tail(1)}) == 3
    assert repr(Head(1)) == "Head(rows=1, note='')"
