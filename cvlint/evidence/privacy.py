"""What a message may show of the data. Messages end up in logs that the data never reaches."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from cvlint.evidence.entities import is_id_name, naming_of
from cvlint.evidence.facts import ClassCounts
from cvlint.evidence.view import Name

MAX_LABELS = 20
MAX_LABEL_LENGTH = 24

_QUOTED_OR_ATTRIBUTE = re.compile(r"""(?<=['"])[^'"\n]{1,80}(?=['"])""" r"|(?<=\.)\w+")
_NUMBER = re.compile(r"\b[0-9]{1,18}\b")
_ID_FORM = re.compile(r"[A-Za-z_]{1,30}(_id|_ID|Id|ID)")


def spelled_names(texts: Iterable[str]) -> set[Name]:
    code = "\n".join(texts)
    return {*_QUOTED_OR_ATTRIBUTE.findall(code), *map(int, _NUMBER.findall(code))}


def is_printable(name: str, spelled: set[Name]) -> bool:
    """With a header that is misread, a column's name is a value from the first row."""
    # `USERID` is a column, and `DAVID` is a value.
    is_id = bool(_ID_FORM.fullmatch(name)) and is_id_name(name)
    return name.isprintable() and (name in spelled or is_id)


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
