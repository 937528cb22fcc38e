"""What a message may show of the data. Messages end up in logs that the data never reaches."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from cvlint.evidence.entities import is_id_name, naming_of
from cvlint.evidence.facts import ClassCounts
from cvlint.evidence.view import DataFile, Name

MAX_LABELS = 20
MAX_LABEL_LENGTH = 24

_QUOTED_OR_ATTRIBUTE = re.compile(r"""(?<=['"])[^'"\n]{1,80}(?=['"])""" r"|(?<=\.)\w+")
_NUMBER = re.compile(r"\b[0-9]{1,18}\b")
_ID_FORM = re.compile(r"[A-Za-z_]{1,30}(_id|_ID|Id|ID)")


class PublicNames:
    """The column names that may be shown: with a misread header, a name is a value."""

    def __init__(self, declared: Iterable[Name] = ()) -> None:
        self._spelled = set(declared)
        self._unread: list[str] = []

    def add_code(self, texts: Iterable[str]) -> None:
        self._unread += texts

    def may_show(self, name: Name | None) -> bool:
        if not isinstance(name, str):
            return True
        # `USERID` is a column, and `DAVID` is a value.
        is_id = bool(_ID_FORM.fullmatch(name)) and is_id_name(name)
        return name.isprintable() and (is_id or self._is_spelled(name))

    def may_store(self, name: Name, file: DataFile) -> bool:
        # Only a workbook's header gives numbers, and a misread one gives those of the first row.
        is_from_header = file.reader == "pandas.read_excel" and ("header", None) not in file.options
        is_value = is_from_header and isinstance(name, int)
        return self._is_spelled(name) if is_value else self.may_show(name)

    def _is_spelled(self, name: Name) -> bool:
        if self._unread:
            code, self._unread = "\n".join(self._unread), []
            self._spelled |= {*_QUOTED_OR_ATTRIBUTE.findall(code), *map(int, _NUMBER.findall(code))}
        return name in self._spelled


def class_counts_of(counted: Sequence[tuple[object, int]], column: Name | None) -> ClassCounts:
    """Counts with the labels that may be shown. `column` is yet to be checked by the caller."""
    counted = sorted(counted, key=lambda pair: -pair[1])
    counts = tuple(count for _, count in counted)
    name = column if isinstance(column, str) else None
    are_classes = len(counts) <= MAX_LABELS and sum(counts) >= 2 * len(counts)
    labels = None
    if are_classes and not (name and naming_of(name)):
        texts = tuple(_text_of(label) for label, _ in counted)
        if all(text.isprintable() and 0 < len(text) <= MAX_LABEL_LENGTH for text in texts):
            labels = texts
    has_fractions = any(isinstance(label, float) and label % 1 > 0 for label, _ in counted)
    return ClassCounts(counts, labels, name, has_fractions)


def _text_of(label: object) -> str:
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)
