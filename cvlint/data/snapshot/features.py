"""When an answer about one set of features also holds for another."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from cvlint.data.facts import Drift, Gaps, SharedColumn
from cvlint.data.snapshot.terms import Derivation, Shape, term
from cvlint.data.view import Name

# Enough of a digest to tell the columns of one table apart.
SHORT = 8


class FeatureSet(NamedTuple):
    """The features that a saved answer was measured on."""

    # The rest of the question. Only answers that agree on it can stand in for each other.
    subject: str
    # The columns that the code picks or sets, and those of the file that it leaves out or replaces.
    has: frozenset[str]
    lacks: frozenset[str]
    # So many features may go, whichever they are, and there will still be no copies.
    spare: int | None = None

    @classmethod
    def of(cls, subject: Derivation, shape: Shape) -> FeatureSet:
        kind = (shape.is_doubtful, shape.is_expanded)
        digest = term(kind, subject, *([shape.rest] if shape.rest else [])).digest
        has = frozenset(column.digest[:SHORT] for column in shape.named.values())
        names = (*shape.gone, *shape.named) if shape.rest else ()
        return cls(digest, has, frozenset(_source(shape.other(name)) for name in names))

    @classmethod
    def decoded(cls, saved: Mapping[str, Any]) -> FeatureSet:
        has, lacks = (frozenset(saved[name].split()) for name in ("has", "lacks"))
        if not isinstance(saved["spare"], int | None):
            raise TypeError
        return cls(saved["subject"], has, lacks, saved["spare"])

    def encoded(self) -> dict[str, Any]:
        return self._asdict() | {
            "has": " ".join(sorted(self.has)),
            "lacks": " ".join(sorted(self.lacks)),
        }

    def removed_since(self, old: FeatureSet) -> int:
        return len(old.has - self.has) + len(self.lacks - old.lacks)


def _source(column: Derivation) -> str:
    return (column.root or column.digest)[:SHORT]


def has_no_answer(measure: str, features: Shape) -> bool:
    """Whether the code alone shows that the measure finds nothing."""
    if measure in ("copies", "gaps") and not all(it.is_known for it in features.named.values()):
        return True
    return features.is_doubtful and measure != "drift"


def still_holds(
    measure: str, answer: object, old: FeatureSet, new: FeatureSet, shapes: list[Shape | None]
) -> bool:
    features, labels = shapes[0], shapes[-1]
    assert features
    added = [it for it in features.named.values() if it.digest[:SHORT] not in old.has]
    restored = old.lacks - new.lacks

    def is_kept(name: Name | None) -> bool:
        if name is None or name not in features.named:
            return name is not None and bool(features.rest) and name not in features.gone
        return features.named[name] not in added

    if measure == "copies":
        return answer is None and old.spare is not None and new.removed_since(old) <= old.spare
    if measure == "gaps":
        return isinstance(answer, Gaps) and not (answer.missing or added or restored)
    if measure == "drift":
        if isinstance(answer, Drift) and answer.of_target and not answer.weak:
            return True
        is_there = not isinstance(answer, Drift) or answer.of_target or is_kept(answer.column)
        return is_there and not restored and not any(column.is_known for column in added)
    root = labels.values.root if labels else None
    if added or restored:
        if root is None or root[:SHORT] in restored:
            return False
        if any(column.root in (None, root) for column in added):
            return False
    return not isinstance(answer, SharedColumn) or is_kept(answer.name)


def edit_since(old: FeatureSet, features: Shape) -> str:
    """The digest of the view in which the features first differ."""
    added = (it.made_by for it in features.named.values() if it.digest[:SHORT] not in old.has)
    dropped = (
        made_by
        for name, made_by in features.gone.items()
        if _source(features.other(name)) not in old.lacks
    )
    return next(filter(None, (*added, *dropped)), features.selected_by)
