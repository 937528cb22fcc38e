"""The questions that one document's analysis may ask about its data. None means unknown."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from cvlint.config.data_settings import DataSettings
from cvlint.data.cache import DataCache, Question, UnusableFile
from cvlint.data.declarations import Declarations, complaint, may_hold
from cvlint.data.facts import (
    Chronology,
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
    SharedEntities,
    SharedRows,
)
from cvlint.data.privacy import PublicNames
from cvlint.data.reading.locating import Located, Unavailable
from cvlint.data.reading.settings_files import parse_settings
from cvlint.data.snapshot.file import Answers, Snapshot
from cvlint.data.snapshot.outcomes import Edited, Recalled
from cvlint.data.snapshot.section import SnapshotSection
from cvlint.data.sources import DataSources
from cvlint.data.view import CLASS_FOLDERS, EXTRACT, DataFile, Name, View

if TYPE_CHECKING:
    from cvlint.source.document import Document

T = TypeVar("T")


def _files_of(question: Question) -> list[DataFile]:
    return list(dict.fromkeys(file for view in question.views if view for file in view.files))


class Evidence:
    def __init__(
        self,
        document: Document,
        settings: DataSettings,
        cache: DataCache,
        snapshot: Snapshot | None = None,
    ) -> None:
        self._cache = cache
        self._declarations = Declarations(settings.entries, document.path)
        self._section = SnapshotSection(snapshot, settings.root, document.path)
        self._sources = DataSources(
            document.path.parent, settings, self._declarations, cache, self._section
        )
        self._declared_names = [name for entry in settings.entries for name in entry.columns]
        self._names = PublicNames(self._declared_names)
        self._asked: dict[Question, object] = {}
        self._with_label_gaps: set[DataFile] = set()
        self._code: list[str] = []
        self.add_code(document)
        self.matched_entries = self._declarations.matched
        self.unavailable = self._sources.unavailable
        self.dependencies = self._sources.dependencies
        self.unasked = self._section.unasked
        # An answer is still being worked out in the background.
        self.pending = False

    @property
    def answers(self) -> Answers:
        """This document's section of a new snapshot."""
        return self._section.answers(self._spare_features)

    @property
    def stale(self) -> set[DataFile]:
        """Files whose answers in the snapshot are outdated or missing."""
        return set() if self.pending else self._section.stale(self._sources.usability)

    def row_count(self, view: View) -> RowCount | None:
        return self._ask(RowCount, Question("counts", "row_count", (view,)))

    def columns(self, view: View) -> tuple[Name, ...] | None:
        """Only for looking a name up: these are never printed, nor saved in the snapshot."""
        return self._unsaved_names("columns", view)

    def class_counts(self, labels: View) -> ClassCounts | None:
        found = self._ask(ClassCounts, Question("counts", "class_counts", (labels,)))
        gaps = None if found else self._ask(Gaps, Question("counts", "label_gaps", (labels,)))
        if gaps and gaps.missing:
            rows = f"{gaps.missing:,} {'row has' if gaps.missing == 1 else 'rows have'}"
            reason = f"{rows} a gap in the labels, so the classes are not counted"
            self.unavailable.setdefault(labels.file, reason)
            self._with_label_gaps.add(labels.file)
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

    def chronology(self, view: View) -> Chronology | None:
        question = Question("chronology", "chronology", (view,), (self.declared(view.file).time,))
        return self._ask(Chronology, question)

    def entity(self, features: View, labels: View | None) -> Entity | None:
        return self._ask(Entity, Question("repeats", "entity", (features, labels)))

    def copies(self, features: View, labels: View | None) -> Copies | None:
        return self._ask(Copies, Question("copies", "copies", (features, labels)))

    def shared_rows(self, train: View, test: View) -> SharedRows | None:
        return self._ask(SharedRows, Question("sharing", "shared_rows", (train, test)))

    def shared_entities(self, train: View, test: View, name: str | None) -> SharedEntities | None:
        question = Question("sharing", "shared_entities", (train, test), (name,))
        return self._ask(SharedEntities, question)

    def split_entities(self, groups: View, name: str) -> SharedEntities | None:
        return self._ask(SharedEntities, Question("sharing", "split_entities", (groups,), (name,)))

    def target_among_features(self, features: View, labels: View) -> SharedColumn | None:
        question = Question("counts", "target_among_features", (features, labels))
        return self._ask(SharedColumn, question) if features.file == labels.file else None

    def declared(self, file: DataFile | None) -> Declared:
        return self._declarations.about(file)

    @property
    def has_extracts(self) -> bool:
        return bool(self._declarations.open_extracts)

    def extract_for(self, callee: str, code: str, is_named: bool) -> DataFile | None:
        """The saved result of a call. With `is_named`, only from an entry that names the call."""
        return self._declarations.extract_for(callee, code, is_named)

    def misdeclared(self, view: View) -> str | None:
        """The error for a declared column that is neither in the file nor created by the code."""
        declared = self._declarations.columns_of(view.file)
        doubted = [name for name in declared if not may_hold(view, name, self._code)]
        located = self._sources.locate(view.file) if doubted else None
        if located is None or located.by_name:
            return None
        header = self._unsaved_names("header", View(view.file))
        if header is None or self.is_unusable(view.file):
            return None
        source = self._sources.name_of(view.file)
        return complaint(doubted, source, header, self._names.may_show_as_entity)

    def is_available(self, file: DataFile) -> bool:
        """Whether the file or its snapshot entry exists and has not failed yet. Reads no data."""
        if is_available := self._sources.is_available(file):
            self._section.note_file(file)
        return is_available

    def is_countable(self, view: View, by_class: bool) -> bool | None:
        """Whether the replay gives counts. It adds no question to those of a snapshot."""
        question = Question("counts", "class_counts" if by_class else "row_count", (view,))
        if len(here := self._located(view.files)) == len(view.files):
            answer = self._cache.answer(question, here)
            return answer and answer.value is not None
        if not all(map(self._sources.is_available, view.files)):
            return False
        saved = self._section.saved_answer(question, view.file)
        # Format 1 has no counts after the steps that its cvlint could not replay.
        is_void = saved and saved.value is None and self._section.has_released_entries
        return None if saved is None or is_void else saved.value is not None

    def is_new_to_snapshot(self, file: DataFile, is_new_use: bool) -> bool:
        """Whether format 1 may lack the file because the cvlint that wrote it missed the path."""
        is_new_kind = file.reader in (CLASS_FOLDERS, EXTRACT) or file.path.endswith(".npz")
        is_new_kind = is_new_kind or file.is_pattern
        is_spelled = not is_new_kind and any(file.path in text for text in self._code)
        return (is_new_use or not is_spelled) and self._sources.excuse(file)

    def has_label_gaps(self, file: DataFile) -> bool:
        return file in self._with_label_gaps

    def is_unreadable(self, file: DataFile) -> bool:
        """Whether the file would give nothing on any machine."""
        return not self._sources.may_recall(file)

    def is_unusable(self, file: DataFile) -> bool:
        """Whether the file exists but could not be used."""
        return file in self._sources.unusable

    def read_settings(self, path: str, folders: Sequence[Path]) -> object | None:
        """The plain contents of a YAML, JSON or TOML file in the project."""
        try:
            return parse_settings(self._sources.find(path, folders))
        except Unavailable:
            return None

    def add_code(self, module: Document) -> None:
        """Lets messages show the column names that an imported module spells."""
        texts = [cell.text for cell in module.cells]
        self._code += texts
        self._names.add_code(texts)

    def replace_code(self, old: Document, new: Document) -> None:
        """The document was edited, so it may spell other names."""
        self._code[: len(old.cells)] = [cell.text for cell in new.cells]
        self._names = PublicNames(self._declared_names)
        self._names.add_code(self._code)
        self._asked.clear()

    def _unsaved_names(self, measure: str, view: View) -> tuple[Name, ...] | None:
        here = self._located(view.files)
        question = Question("counts", measure, (view,))
        answer = self._cache.answer(question, here) if len(here) == len(view.files) else None
        return answer.value if answer and isinstance(answer.value, tuple) else None

    def _spare_features(self, question: Question) -> int | None:
        files = _files_of(question)
        here, asked = self._located(files), question._replace(measure="spare_features")
        answer = self._cache.answer(asked, here) if len(here) == len(files) else None
        return answer.value if answer and isinstance(answer.value, int) else None

    def _located(self, files: Sequence[DataFile]) -> tuple[tuple[DataFile, Located], ...]:
        return tuple((file, located) for file in files if (located := self._sources.locate(file)))

    def _ask(self, kind: type[T], question: Question) -> T | None:
        if question not in self._asked:
            self._asked[question] = self._answer(question)
        answer = self._asked[question]
        return answer if isinstance(answer, kind) else None

    def _answer(self, question: Question) -> object:
        files = _files_of(question)
        here = self._located(files)
        if len(here) < len(files):
            may_recall = all(self._sources.may_recall(file) for file in files)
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
            labels = question.views[-1] if isinstance(value, Drift) and value.of_target else None
            value = self._with_source(value, here[files.index(labels.file) if labels else 0], here)
        value = self._published(question, files, Recalled(value))
        self._section.compare(question, files[0], value)
        return value

    def _published(self, question: Question, files: Sequence[DataFile], found: Recalled) -> object:
        """Every answer, measured or saved, is redacted here before a rule or a snapshot gets it."""
        value = self._names.redacted(found.value)
        for file in files:
            self._section.note_file(file)
        self._section.record(question, files[0], value, found.spare)
        return value

    def _refuse(self, refusal: UnusableFile) -> None:
        file, reason, column = refusal
        if self._names.may_show(column):
            reason = f"read as the code reads it, the file lacks the column `{column}`"
        self._sources.refuse(file, reason)

    def _from_snapshot(self, question: Question, files: Sequence[DataFile]) -> object:
        if not all(self._section.knows(it) and not self._section.saved_failure(it) for it in files):
            return None
        if found := self._section.recall(question, files[0]):
            return self._published(question, files, found)
        if self.unasked[files[0]].edited is Edited.ROWS_OR_LABELS:
            self._sources.disown(files)
        return None

    def _with_source(
        self, fact: Fact, about: tuple[DataFile, Located], used: Sequence[tuple[DataFile, Located]]
    ) -> Fact:
        file, located = about
        source = self._sources.name_of(file)
        if located.by_name:
            source += ", found by its name"
        return replace(fact, source=source, circumstantial=any(at.by_name for _, at in used))
