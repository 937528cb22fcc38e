"""The questions that one document's analysis may ask about its data. None means unknown."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cvlint.evidence import locating
from cvlint.evidence.cache import DataCache, Question, Refusal
from cvlint.evidence.declarations import complaint, may_hold
from cvlint.evidence.facts import (
    ClassCounts,
    Copies,
    Declared,
    Distinct,
    Drift,
    Entity,
    Fact,
    Gaps,
    RowCount,
    SharedColumn,
)
from cvlint.evidence.keys import Keys, portable_path
from cvlint.evidence.locating import Located, Missing, OutOfReach, Unavailable
from cvlint.evidence.options import harmless_options
from cvlint.evidence.privacy import is_printable, spelled_names
from cvlint.evidence.settings import DataEntry, DataSettings
from cvlint.evidence.settings_files import parse_settings
from cvlint.evidence.snapshot import UNUSABLE, Answers, Snapshot, decode, encode, section_name
from cvlint.evidence.view import DataFile, Name, View

if TYPE_CHECKING:
    from cvlint.source.document import Document


class Evidence:
    def __init__(
        self,
        document: Document,
        settings: DataSettings,
        cache: DataCache,
        snapshot: Snapshot | None = None,
    ) -> None:
        self._document = document
        self._settings = settings
        self._cache = cache
        section = section_name(settings.root, document.path) if snapshot is not None else None
        self._saved = None if snapshot is None or section is None else snapshot.get(section, {})
        self._keys = Keys(settings.root)
        self._located: dict[DataFile, Located | None] = {}
        self._asked: dict[Question, Any] = {}
        self._code = [document]
        self._unread_code = [document]
        self._spelled = {
            name for entry in settings.entries for name in (*entry.groups, entry.time) if name
        }
        # Files that are here and cannot be used. The snapshot never answers for them.
        self._unusable: set[DataFile] = set()
        self._out_of_reach: set[DataFile] = set()
        # Those of them for which the snapshot stands in.
        self._vouched: set[DataFile] = set()
        self._changed: set[DataFile] = set()
        # Why a file gave no evidence, or no class counts.
        self.unavailable: dict[DataFile, str] = {}
        # Files whose change, arrival or removal may change an answer.
        self.dependencies: set[Path] = set()
        # This document's section of a new snapshot.
        self.answers: Answers = {}
        # An answer is still being worked out in the background.
        self.pending = False

    @property
    def stale(self) -> set[DataFile]:
        """Files that are here, and about which the snapshot says something else, or nothing."""
        if self._saved is None:
            return set()
        here = {file for file, located in self._located.items() if located} | self._unusable
        return self._changed | {
            file
            for file in (() if self.pending else here)
            if (file in self._unusable) != (UNUSABLE in self._saved_about(file))
        }

    def row_count(self, view: View) -> RowCount | None:
        found: RowCount | None = self._ask(Question("counts", "row_count", (view,)))
        return found

    def columns(self, view: View) -> tuple[Name, ...] | None:
        """For the analyzer, and never to be printed. A snapshot masks some of the names."""
        found: tuple[Name, ...] | None = self._ask(Question("counts", "columns", (view,)))
        return found

    def class_counts(self, labels: View) -> ClassCounts | None:
        found: ClassCounts | None = self._ask(Question("counts", "class_counts", (labels,)))
        gaps = None if found else self._ask(Question("counts", "label_gaps", (labels,)))
        if gaps and gaps.missing:
            rows = f"{gaps.missing:,} {'row has' if gaps.missing == 1 else 'rows have'}"
            reason = f"{rows} a gap in the labels, so the classes are not counted"
            self.unavailable.setdefault(labels.file, reason)
        return found

    def distinct(self, view: View) -> Distinct | None:
        found: Distinct | None = self._ask(Question("counts", "distinct", (view,)))
        return found

    def gaps(self, view: View) -> Gaps | None:
        found: Gaps | None = self._ask(Question("counts", "gaps", (view,)))
        return found

    def drift(
        self, features: View | None, labels: View | None, within_classes: bool
    ) -> Drift | None:
        question = Question("drift", "drift", (features, labels), (within_classes,))
        found: Drift | None = self._ask(question) if features or labels else None
        return found

    def entity(self, features: View, labels: View | None) -> Entity | None:
        found: Entity | None = self._ask(Question("repeats", "entity", (features, labels)))
        return found

    def copies(self, features: View, labels: View | None) -> Copies | None:
        found: Copies | None = self._ask(Question("copies", "copies", (features, labels)))
        return found

    def target_among_features(self, features: View, labels: View) -> SharedColumn | None:
        question = Question("counts", "target_among_features", (features, labels))
        found: SharedColumn | None = self._ask(question) if features.file == labels.file else None
        return found

    def declared(self, file: DataFile | None) -> Declared:
        entries = self._entries(file)
        groups = dict.fromkeys(group for entry in entries for group in entry.groups)
        time = next((entry.time for entry in entries if entry.time), None)
        return Declared(tuple(groups), time, source="the configuration")

    def misdeclared(self, view: View) -> str | None:
        """What to say of a declared column that is surely neither in the file nor made by code."""
        texts = [cell.text for document in self._code for cell in document.cells]
        doubted = [
            name
            # An entry without a path may be meant for other rows of the same source file.
            for entry in self._entries(view.file)
            if entry.path
            for name in (*entry.groups, entry.time)
            if name and not may_hold(view, name, texts)
        ]
        located = self._locate(view.file) if doubted else None
        if located is None or located.by_name:
            return None
        # Past `_ask`: the snapshot needs no answer to this.
        question = Question("counts", "header", (View(view.file),))
        answer = self._cache.answer(question, ((view.file, located),))
        if answer is None or not isinstance(answer.value, tuple) or view.file in self._unusable:
            return None
        source = locating.file_name(self._local_copy(view.file) or view.file.path)
        return complaint(doubted, source, answer.value, self._is_public)

    def is_available(self, file: DataFile) -> bool:
        """Whether the file, or a snapshot of it, is here and served so far. It reads no data."""
        if (self._locate(file) and file not in self._unusable) or file in self._vouched:
            self.answers.setdefault(self._keys.of_file(file), {})
            return True
        return False

    def is_unusable(self, file: DataFile) -> bool:
        """Whether the file is here, and failed."""
        return file in self._unusable

    def read_settings(self, path: str, folders: Sequence[Path]) -> object | None:
        """The plain contents of a YAML, JSON or TOML file in the project."""
        try:
            return parse_settings(self._find(path, folders))
        except Unavailable:
            return None

    def add_code(self, module: Document) -> None:
        """Lets messages show the column names that an imported module spells."""
        self._code.append(module)
        self._unread_code.append(module)

    def _ask(self, question: Question) -> Any:
        if question not in self._asked:
            self._asked[question] = self._answer(question)
        return self._asked[question]

    def _answer(self, question: Question) -> object:
        files = list(dict.fromkeys(view.file for view in question.views if view))
        here = tuple((file, located) for file in files if (located := self._locate(file)))
        if len(here) < len(files):
            may_recall = all(self._may_recall(file) for file in files)
            return self._from_snapshot(question, files) if may_recall else None
        answer = self._cache.answer(question, here)
        if answer is None:
            self.pending = True
            return self._from_snapshot(question, files)
        if answer.refusals:
            for refusal in answer.refusals:
                self._refuse(refusal)
            return None
        value = answer.value
        if isinstance(value, Fact):
            is_of_labels = isinstance(value, Drift) and value.of_target
            value = self._presented(value, here[-1 if is_of_labels else 0], here)
        self._record(question, files[0], value)
        return value

    def _refuse(self, refusal: Refusal) -> None:
        file, reason, column = refusal
        if file in self._unusable:
            return
        if column is not None and self._is_public(column):
            reason = f"read as the code reads it, the file lacks the column `{column}`"
        self._unusable.add(file)
        self.unavailable[file] = reason
        self.answers.setdefault(self._keys.of_file(file), {})[UNUSABLE] = reason

    def _may_recall(self, file: DataFile) -> bool:
        return file in self._out_of_reach or bool(
            self._located[file] and file not in self._unusable
        )

    def _saved_about(self, file: DataFile) -> Mapping[str, Any]:
        return (self._saved or {}).get(self._keys.of_file(file), {})

    def _from_snapshot(self, question: Question, files: Sequence[DataFile]) -> object:
        saved = self._saved_about(files[0])
        if not saved or (key := self._keys.of_question(question)) not in saved:
            for file in self._vouched.intersection(files):
                self._vouched.remove(file)
                self.unavailable[file] = "the snapshot was taken for other code or other rules"
            return None
        self.answers.setdefault(self._keys.of_file(files[0]), {})[key] = saved[key]
        return decode(key, saved[key])

    def _record(self, question: Question, file: DataFile, value: object) -> None:
        file_key, key = self._keys.of_file(file), self._keys.of_question(question)
        if isinstance(value, tuple):
            value = tuple(
                name if self._is_public(name) else self._keys.mask(name) for name in value
            )
        elif isinstance(value, Entity | SharedColumn) and not self._is_public(value.name):
            value = replace(value, name=None)
        encoded = self.answers.setdefault(file_key, {})[key] = encode(value)
        if self._saved_about(file).get(key, ...) != encoded:
            self._changed.add(file)

    def _presented(
        self, fact: Fact, about: tuple[DataFile, Located], used: Sequence[tuple[DataFile, Located]]
    ) -> Fact:
        """The fact with its source, and without a column name that may not be shown."""
        file, located = about
        source = locating.file_name(self._local_copy(file) or file.path)
        if located.by_name:
            source += ", found by its name"
        if isinstance(fact, ClassCounts | Drift | Entity | SharedColumn):
            is_shown = fact.column and self._is_public(fact.column)
            fact = replace(fact, column=fact.column if is_shown else None)
        return replace(fact, source=source, circumstantial=any(at.by_name for _, at in used))

    def _is_public(self, name: Name | None) -> bool:
        while self._unread_code:
            self._spelled |= spelled_names(cell.text for cell in self._unread_code.pop().cells)
        return not isinstance(name, str) or is_printable(name, self._spelled)

    def _locate(self, file: DataFile) -> Located | None:
        if file not in self._located:
            self._located[file] = None
            try:
                harmless_options(file)
            except Unavailable as reason:
                # The cause is in the code, so it holds on every machine, whatever was saved.
                self.unavailable[file] = str(reason)
                return None
            try:
                self._located[file] = self._search(file)
            except OutOfReach as reason:
                self._turn_to_snapshot(file, str(reason))
            except Unavailable as reason:
                self._refuse(Refusal(file, str(reason)))
        return self._located[file]

    def _turn_to_snapshot(self, file: DataFile, reason: str) -> None:
        self._out_of_reach.add(file)
        key = self._keys.of_file(file)
        if key not in (self._saved or ()):
            self.unavailable[file] = reason
        elif (failure := self._saved_about(file).get(UNUSABLE)) is not None:
            self.unavailable[file] = f"it was of no use when the snapshot was taken ({failure})"
            self.answers.setdefault(key, {})[UNUSABLE] = failure
        else:
            self._vouched.add(file)

    def _search(self, file: DataFile) -> Located:
        if not self._settings.read_data:
            raise OutOfReach("reading data is switched off")
        if copy := self._local_copy(file):
            return self._find(copy, ())
        try:
            return self._find(file.path, file.folders)
        except Missing:
            within = locating.search_area(file.path, self._document.path.parent, self._settings)
            if within is None:
                raise
        index = self._cache.files_by_name
        located = locating.find_by_name(file.path, within, self._settings, index)
        self.dependencies.add(located.path)
        return located

    def _find(self, path: str, folders: Sequence[Path]) -> Located:
        paths = locating.candidates(path, folders or [self._document.path.parent])
        self.dependencies |= {Path(os.path.normpath(candidate)) for candidate in paths}
        located = locating.first_existing(paths, self._settings)
        self.dependencies.add(located.path)
        return located

    def _local_copy(self, file: DataFile) -> str | None:
        return next((str(it.base / it.file) for it in self._entries(file) if it.file), None)

    def _entries(self, file: DataFile | None) -> list[DataEntry]:
        return [
            entry
            for entry in self._entries_for_document
            if entry.path is None or (file and _matches(entry.path, file, entry.base))
        ]

    @cached_property
    def _entries_for_document(self) -> list[DataEntry]:
        return [
            entry for entry in self._settings.entries if _is_used_in(entry, self._document.path)
        ]


def _matches(pattern: str, file: DataFile, base: Path) -> bool:
    """Matches the path as the code spells it, or the same file as seen from the configuration."""
    pattern = locating.with_slashes(pattern).removeprefix("./")
    spelled = locating.with_slashes(file.path)
    paths = [spelled.removeprefix("./"), portable_path(spelled, base)]
    paths += [portable_path(str(folder / spelled), base) for folder in file.folders]
    return any(path == pattern or fnmatchcase(path, pattern) for path in paths)


def _is_used_in(entry: DataEntry, source: Path) -> bool:
    if entry.used_in is None:
        return True
    from pathspec import GitIgnoreSpec

    name = section_name(entry.base, source)
    return name is not None and GitIgnoreSpec.from_lines([entry.used_in]).match_file(name)
