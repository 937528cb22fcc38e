"""The snapshot's keys, which are the same on every machine and hash nothing but code."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from cvlint.data.cache import Question
from cvlint.data.column_names import is_id_name
from cvlint.data.reading.locating import file_name, is_relative, portable_path, with_slashes
from cvlint.data.snapshot.terms import Derivation, Shape, Shapes, term
from cvlint.data.view import DataFile, digest_of

# Measures whose first view is a set of features, of which a like set may have the same answer.
OF_FEATURES = frozenset({"copies", "drift", "gaps", "target_among_features"})
_OF_LABELS = frozenset({"class_counts", "distinct", "label_gaps", "split_entities"})
# Measures of two files, which read all of their columns whatever the code selects.
_OF_TWO_FILES = frozenset({"shared_entities", "shared_rows"})


class SnapshotKeys:
    def __init__(self, root: Path, is_saved: Callable[[str], bool]) -> None:
        self._root = root
        self._is_saved = is_saved
        self._files: dict[DataFile, str] = {}
        self.shape_of = Shapes(self.of_file)

    def of_file(self, file: DataFile) -> str:
        """By where the path leads, so that it may be spelt another way or from another script."""
        if file not in self._files:
            path = with_slashes(file.path)
            places = [os.path.normpath(it / path) for it in file.folders if is_relative(path)]
            keys = [self._key(file, os.path.relpath(place, self._root)) for place in places]
            here = [key for key, place in zip(keys, places, strict=True) if os.path.lexists(place)]
            self._files[file] = (
                *here,
                *filter(self._is_saved, keys),
                *keys,
                self._key(file, portable_path(path, self._root)),
            )[0]
        return self._files[file]

    @staticmethod
    def _key(file: DataFile, place: str) -> str:
        return f"{file_name(file.path)} {digest_of(with_slashes(place), file.reader, file.options)}"

    def of_question(self, question: Question) -> str:
        shapes = self.shapes(question)
        features = [shapes[0].columns] if question.measure in OF_FEATURES and shapes[0] else []
        return f"{question.measure} {term('', self.subject(question), *features).digest}"

    def shapes(self, question: Question) -> list[Shape | None]:
        return [self.shape_of(view) if view else None for view in question.views]

    def subject(self, question: Question) -> Derivation:
        """All that the answer depends on, apart from a set of features."""
        measure, (first, *others) = question.measure, self.shapes(question)
        if measure in _OF_TWO_FILES:
            sides = filter(None, (first, *others))
            return term((measure, question.flags), *(side.rows for side in sides))
        # Only drift and entities look at the order of the labels.
        is_by_order = measure not in OF_FEATURES or measure == "drift"
        parts = [
            part
            for shape in filter(None, others)
            for part in (shape.ordered_rows if is_by_order else shape.rows, shape.values)
        ]
        label: object = None
        if first is None:
            label = "no features"
        elif measure == "row_count":
            parts.append(first.rows)
        elif measure in _OF_LABELS:
            parts += [first.rows, first.values]
        elif measure in OF_FEATURES:
            parts.append(first.ordered_rows if is_by_order else first.rows)
        elif measure in ("chronology", "entity"):
            parts += [first.ordered_rows, first.naming]
            # A model of nothing but ids has no entity to hold out.
            are_ids = not first.rest and all(is_id_name(str(name)) for name in first.named)
            label = sorted(map(str, first.named)) if are_ids and measure == "entity" else None
        else:
            parts += [first.ordered_rows, first.naming, first.columns]
            parts += [shape.naming for shape in filter(None, others)]
        return term((measure, label, question.flags), *parts)

    def essentials(self, question: Question) -> list[Derivation]:
        """The rows and the labels that the question is about."""
        shapes = self.shapes(question)
        has_labels = len(shapes) > 1 or question.measure in ("class_counts", "label_gaps")
        has_labels = has_labels and question.measure not in _OF_TWO_FILES
        labels = [shapes[-1].values] if has_labels and shapes[-1] else []
        return [*(shape.rows for shape in shapes if shape), *labels]
