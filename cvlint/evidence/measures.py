"""The questions that one document's analysis may ask about its data. None means unknown."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from cvlint.evidence import locating
from cvlint.evidence.cache import DataCache, Question, Refusal
from cvlint.evidence.declarations import Declarations, complaint, may_hold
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
from cvlint.evidence.keys import Keys
from cvlint.evidence.locating import Located, Missing, OutOfReach, Unavailable
from cvlint.evidence.options import harmless_options
from cvlint.evidence.privacy import is_printable, spelled_names
from cvlint.evidence.settings import DataSettings
from cvlint.evidence.settings_files import parse_settings
from cvlint.evidence.snapshot import UNUSABLE, Answers, Snapshot, decode, encode, section_name
from cvlint.evidence.view import DataFile, Name, View

if TYPE_CHECKING:
    from cvlint.source.document import Document

T = TypeVar("T")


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
        self._declarations = Declarations(settings.entries, document.path)
        section = section_name(settings.root, document.path) if snapshot is not None else None
        self._saved = None if snapshot is None or section is None else snapshot.get(section, {})
        self._keys = Keys(settings.root)
        self._located: dict[DataFile, Located | None] = {}
        self._asked: dict[Question, object] = {}
        self._code = [document]
        self._unread_code = [document]
        self._spelled: set[Name] = {name for entry in settings.entries for name in entry.columns}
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
        return self._ask(RowCount, Question("counts", "row_count", (view,)))

    def columns(self, view: View) -> tuple[Name, ...] | None:
        """For the analyzer, and never to be printed. A snapshot masks some of the names."""
        return self._ask(tuple, Question("counts", "columns", (view,)))

    def class_counts(self, labels: View) -> ClassCounts | None:
        found = self._ask(ClassCounts, Question("counts", "class_counts", (labels,)))
        gaps = None if found else self._ask(Gaps, Question("counts", "label_gaps", (labels,)))
        if gaps and gaps.missing:
            rows = f"{gaps.missing:,} {'row has' if gaps.missing == 1 else 'rows have'}"
            reason = f"{rows} a gap in the labels, so the classes are not counted"
            self.unavailable.setdefault(labels.file, reason)
        return found

    def distinct(self, view: View) -> Distinct | None:
        return self._ask(Distinct, Question("counts", "distinct", (view,)))

    def gaps(self, view: View) -> Gaps | None:
        return self._ask(Gaps, Question("counts", "gaps", (view,)))

    def drift(
        self, features: View | None, labels: View | None, within_classes: bool
    ) -> Drift | None:
        question = Question("drift", "drift", (features, labels), (within_classes,))
        return self._ask(Drift, question) if features or labels else None

    def entity(self, features: View, labels: View | None) -> Entity | None:
        return self._ask(Entity, Question("repeats", "entity", (features, labels)))

    def copies(self, features: View, labels: View | None) -> Copies | None:
        return self._ask(Copies, Question("copies", "copies", (features, labels)))

    def target_among_features(self, features: View, labels: View) -> SharedColumn | None:
        question = Question("counts", "target_among_features", (features, labels))
        return self._ask(SharedColumn, question) if features.file == labels.file else None

    def declared(self, file: DataFile | None) -> Declared:
        return self._declarations.about(file)

    def misdeclared(self, view: View) -> str | None:
        """What to say of a declared column that is surely neither in the file nor made by code."""
        texts = [cell.text for document in self._code for cell in document.cells]
        declared = self._declarations.columns_of(view.file)
        doubted = [name for name in declared if not may_hold(view, name, texts)]
        located = self._locate(view.file) if doubted else None
        if located is None or located.by_name:
            return None
        # Past `_ask`: the snapshot needs no answer to this.
        question = Question("counts", "header", (View(view.file),))
        answer = self._cache.answer(question, ((view.file, located),))
        if answer is None or not isinstance(answer.value, tuple) or view.file in self._unusable:
            return None
        return complaint(doubted, self._name_of(view.file), answer.value, self._is_public)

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

    def _ask(self, kind: type[T], question: Question) -> T | None:
        if question not in self._asked:
            self._asked[question] = self._answer(question)
        answer = self._asked[question]
        return answer if isinstance(answer, kind) else None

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
                name if self._may_store(name, file) else self._keys.mask(name) for name in value
            )
        elif isinstance(value, Entity | SharedColumn) and not self._is_public(value.name):
            value = replace(value, name=None)
        encoded = self.answers.setdefault(file_key, {})[key] = encode(value)
        if self._saved_about(file).get(key, ...) != encoded:
            self._changed.add(file)

    def _may_store(self, name: Name, file: DataFile) -> bool:
        # Only a workbook's header gives numbers, and a misread one gives those of the first row.
        is_from_header = file.reader == "pandas.read_excel" and ("header", None) not in file.options
        is_value = is_from_header and isinstance(name, int)
        return name in self._spelled_names() if is_value else self._is_public(name)

    def _presented(
        self, fact: Fact, about: tuple[DataFile, Located], used: Sequence[tuple[DataFile, Located]]
    ) -> Fact:
        """The fact with its source, and without a column name that may not be shown."""
        file, located = about
        source = self._name_of(file)
        if located.by_name:
            source += ", found by its name"
        if isinstance(fact, ClassCounts | Drift | Entity | SharedColumn):
            is_shown = fact.column and self._is_public(fact.column)
            fact = replace(fact, column=fact.column if is_shown else None)
        return replace(fact, source=source, circumstantial=any(at.by_name for _, at in used))

    def _is_public(self, name: Name | None) -> bool:
        return not isinstance(name, str) or is_printable(name, self._spelled_names())

    def _spelled_names(self) -> set[Name]:
        while self._unread_code:
            self._spelled |= spelled_names(cell.text for cell in self._unread_code.pop().cells)
        return self._spelled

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
        if copy := self._declarations.local_copy(file):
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

    def _name_of(self, file: DataFile) -> str:
        return locating.file_name(self._declarations.local_copy(file) or file.path)
