"""Looks one document's questions up in a snapshot, and writes new answers under the same keys."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from posixpath import dirname
from typing import Any

from cvlint.data.cache import Question
from cvlint.data.snapshot import features
from cvlint.data.snapshot.features import SHORT, FeatureSet
from cvlint.data.snapshot.file import FEATURES, STEPS, UNUSABLE, Answers, Snapshot, decode, encode
from cvlint.data.snapshot.keys import OF_FEATURES, SnapshotKeys
from cvlint.data.snapshot.outcomes import Edited, Recalled, Unasked
from cvlint.data.snapshot.released_keys import ReleasedKeys
from cvlint.data.snapshot.terms import steps_of
from cvlint.data.view import DataFile

_Entry = Mapping[str, Any]


class SavedAnswers:
    def __init__(self, snapshot: Snapshot, root: Path, name: str | None) -> None:
        self._name = name
        self._snapshot = snapshot
        self._keys = SnapshotKeys(root, self._entries.__contains__)
        self._released_keys = ReleasedKeys(root)

    @cached_property
    def _entries(self) -> dict[str, list[tuple[str, _Entry]]]:
        """What each source file saved about a data file, this one's first."""
        entries: dict[str, list[tuple[str, _Entry]]] = {}
        for name in sorted(self._snapshot, key=lambda name: name != self._name):
            for key, entry in self._snapshot[name].items():
                entries.setdefault(key, []).append((name, entry))
        return entries

    @property
    def has_released_entries(self) -> bool:
        return any(STEPS not in entry for each in self._entries.values() for _, entry in each)

    def knows(self, file: DataFile) -> bool:
        return bool(self._saved_about(file))

    def saved_failure(self, file: DataFile) -> str | None:
        return next((entry.get(UNUSABLE) for entry in self._saved_about(file)), None)

    def saved_answer(self, question: Question, file: DataFile) -> Recalled | None:
        for entry in self._saved_about(file):
            keys = self._keys if STEPS in entry else self._released_keys
            if (key := keys.of_question(question)) in entry:
                spare = entry.get(FEATURES, {}).get(key, {}).get("spare")
                return Recalled(decode(key, entry[key]), spare)
        return None

    def recall(self, question: Question, file: DataFile) -> Recalled | Unasked:
        """The answer, also from like features, or why there is none."""
        entries = self._saved_about(file)
        found = self.saved_answer(question, file) or self._by_like_features(question, entries)
        return found if isinstance(found, Recalled) else self._edit(question, entries) or found

    def new_section(
        self,
        failures: Mapping[DataFile, str | None],
        recorded: Mapping[Question, tuple[DataFile, Recalled]],
        spare_of: Callable[[Question], int | None],
    ) -> Answers:
        keys = self._keys
        answers: Answers = {keys.of_file(file): {STEPS: ""} for file in failures}
        for file, reason in failures.items():
            answers[keys.of_file(file)] |= {UNUSABLE: reason} if reason else {}
        for question, (file, (value, spare)) in recorded.items():
            entry, key = answers[keys.of_file(file)], keys.of_question(question)
            entry[key] = encode(value)
            steps = {step.digest[:SHORT] for step in steps_of(keys.essentials(question))}
            entry[STEPS] = " ".join(sorted(steps.union(entry[STEPS].split())))
            if measured_on := self._features(question):
                if question.measure == "copies" and value is None and spare is None:
                    spare = spare_of(question)
                entry.setdefault(FEATURES, {})[key] = measured_on._replace(spare=spare).encoded()
        return answers

    def _saved_about(self, file: DataFile) -> list[_Entry]:
        if not self._entries:
            return []
        # Format 1 has the path as it is spelt, which means the same only within one folder.
        released = self._entries.get(self._released_keys.of_file(file), [])
        found = [
            *self._entries.get(self._keys.of_file(file), []),
            *(it for it in released if dirname(it[0]) == dirname(self._name or "")),
        ]
        found.sort(key=lambda it: (it[0] != self._name, UNUSABLE in it[1]))
        return [entry for _, entry in found]

    def _features(self, question: Question) -> FeatureSet | None:
        shape = self._keys.shapes(question)[0] if question.measure in OF_FEATURES else None
        return FeatureSet.of(self._keys.subject(question), shape) if shape else None

    def _by_like_features(self, question: Question, entries: list[_Entry]) -> Recalled | Unasked:
        measure, shapes, new = (
            question.measure,
            self._keys.shapes(question),
            self._features(question),
        )
        found = Unasked(Edited.NOTHING)
        if not (new and shapes[0] and entries):
            return found
        if features.has_no_answer(measure, shapes[0]):
            return Recalled(None)
        for entry in entries:
            for key, saved in entry.get(FEATURES, {}).items():
                if key.partition(" ")[0] != measure:
                    continue
                old, answer = FeatureSet.decoded(saved), decode(key, entry[key])
                if old.subject != new.subject:
                    continue
                if features.still_holds(measure, answer, old, new, shapes):
                    spare = None if old.spare is None else old.spare - new.removed_since(old)
                    return Recalled(answer, spare)
                found = Unasked(Edited.FEATURES, features.edit_since(old, shapes[0]))
        return found

    def _edit(self, question: Question, entries: list[_Entry]) -> Unasked | None:
        """The edit to the rows or the labels, if the saved answers show that there was one."""
        known = {step for entry in entries for step in entry.get(STEPS, "").split()}
        if not known or any(STEPS not in entry for entry in entries):
            return None
        essentials = self._keys.essentials(question)
        new = [step for step in steps_of(essentials) if step.digest[:SHORT] not in known]
        # Another rule may ask about labels that no rule asked about before.
        has_new_rows = essentials[0].digest[:SHORT] not in known
        was_asked = any(key.startswith(f"{question.measure} ") for it in entries for key in it)
        if not (has_new_rows or (was_asked and (new or question.measure == "class_counts"))):
            return None
        # A mask or a new column is made before the step that uses it, and often on its line.
        return Unasked(Edited.ROWS_OR_LABELS, next((it.made_by for it in new if it.made_by), ""))
