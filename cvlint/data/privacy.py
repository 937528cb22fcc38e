"""What output and the snapshot may show of the data. Both travel further than the data does."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from cvlint.data.column_names import Naming, naming_of
from cvlint.data.facts import ClassCounts, Drift, IdColumn, SharedColumn
from cvlint.data.view import Name
from cvlint.patterns import Pattern

# The only labels that are shown. Any other may be a name, a diagnosis or a record number.
CLASS_CODES = frozenset({"False", "True", *map(str, range(-1, 10))})

_QUOTED_OR_ATTRIBUTE = Pattern(r"""(?<=['"])[^'"\n]{1,80}(?=['"])""" r"|(?<=\.)\w+")
_NUMBER = Pattern(r"\b[0-9]{1,18}\b")
_WORDS = Pattern(r"[A-Za-z_ .#-]{1,40}")

T = TypeVar("T")


class PublicNames:
    """The column names that may be shown. If the header is misread, a name is a data value."""

    def __init__(self, declared: Iterable[Name] = ()) -> None:
        self._spelled = set(declared)
        self._unread: list[str] = []

    def add_code(self, texts: Iterable[str]) -> None:
        self._unread += texts

    def may_show(self, name: Name | None) -> bool:
        """Whether the code or the configuration spells the name."""
        if self._unread:
            code, self._unread = "\n".join(self._unread), []
            self._spelled |= {*_QUOTED_OR_ATTRIBUTE.findall(code), *map(int, _NUMBER.findall(code))}
        return name in self._spelled and str(name).isprintable()

    def may_show_as_entity(self, name: Name | None, is_numbered: bool = False) -> bool:
        return _names_an_entity(name, is_numbered) or self.may_show(name)

    def redacted(self, answer: T) -> T:
        """The answer without the column names that may not be shown."""
        if not isinstance(answer, ClassCounts | Drift | IdColumn | SharedColumn):
            return answer
        is_public = self.may_show
        if isinstance(answer, IdColumn):
            is_public = partial(self.may_show_as_entity, is_numbered=bool(answer.is_numbered))
        names = (field for field in ("column", "name") if hasattr(answer, field))
        hidden = {field: None for field in names if not is_public(getattr(answer, field))}
        if isinstance(answer, IdColumn) and "column" not in hidden:
            hidden["position"] = None
        return replace(answer, **hidden)  # type: ignore[type-var]


def _names_an_entity(name: Name | None, is_numbered: bool) -> bool:
    """`patient_id` and `subject` are names. `subject 17` and `ID-KXQ` may be values."""
    if not (isinstance(name, str) and _WORDS.fullmatch(name)):
        return False
    naming = naming_of(name)
    may_be_a_value = naming is Naming.OTHER_ID and name[:2].lower() == "id" and not is_numbered
    return naming is not None and not may_be_a_value


def class_counts_of(counted: Sequence[tuple[object, int]], column: Name | None) -> ClassCounts:
    """Counts with the labels that may be shown. The caller must still redact `column`."""
    counted = sorted(counted, key=lambda pair: -pair[1])
    counts = tuple(count for _, count in counted)
    name = column if isinstance(column, str) else None
    texts = tuple(_text_of(label) for label, _ in counted)
    are_classes = sum(counts) >= 2 * len(counts) and not (name and naming_of(name))
    labels = texts if are_classes and CLASS_CODES.issuperset(texts) else None
    has_fractions = any(isinstance(label, float) and label % 1 > 0 for label, _ in counted)
    return ClassCounts(counts, labels, name, has_fractions)


def _text_of(label: object) -> str:
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)
