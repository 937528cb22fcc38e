"""Where each data file of one document is: on the disk, only in the snapshot, or nowhere."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from cvlint.config.data_settings import DataSettings
from cvlint.data.cache import DataCache
from cvlint.data.declarations import Declarations
from cvlint.data.reading import locating
from cvlint.data.reading.locating import Located, Missing, OutOfReach, Unavailable
from cvlint.data.reading.options import reading_of
from cvlint.data.snapshot.outcomes import Edited, Unasked
from cvlint.data.snapshot.section import SnapshotSection
from cvlint.data.view import CLASS_FOLDERS, DataFile


class DataSources:
    def __init__(
        self,
        folder: Path,
        settings: DataSettings,
        declarations: Declarations,
        cache: DataCache,
        section: SnapshotSection,
    ) -> None:
        self._folder = folder
        self._settings = settings
        self._declarations = declarations
        self._cache = cache
        self._section = section
        self._located: dict[DataFile, Located | None] = {}
        self._out_of_reach: set[DataFile] = set()
        # The out-of-reach files that the snapshot answers for.
        self._vouched: set[DataFile] = set()
        # Files that are here and cannot be used. The snapshot never answers for them.
        self.unusable: set[DataFile] = set()
        # Why a file gave no evidence, or no class counts.
        self.unavailable: dict[DataFile, str] = {}
        # Files whose change, arrival or removal may change an answer.
        self.dependencies: set[Path] = set()

    @property
    def usability(self) -> dict[DataFile, bool]:
        """For each local file, whether it has been usable so far."""
        here = {file for file, located in self._located.items() if located} | self.unusable
        return {file: file not in self.unusable for file in here}

    def locate(self, file: DataFile) -> Located | None:
        if file not in self._located:
            self._located[file] = None
            try:
                reading_of(file, self._declarations.local_copy(file))
            except Unavailable as reason:
                # The cause is in the code, so it holds on every machine, whatever was saved.
                self.unavailable[file] = str(reason)
                return None
            try:
                self._located[file] = self._search(file)
            except OutOfReach as reason:
                self._turn_to_snapshot(file, str(reason))
            except Unavailable as reason:
                self.refuse(file, str(reason))
        return self._located[file]

    def find(self, path: str, folders: Sequence[Path], reader: str = "") -> Located:
        paths = locating.candidates(path, folders or [self._folder])
        self.dependencies |= {Path(os.path.normpath(candidate)) for candidate in paths}
        is_member = locating.is_parquet_part if reader.endswith("parquet") else None
        is_member = locating.is_image_of_class if reader == CLASS_FOLDERS else is_member
        located = locating.first_existing(paths, self._settings, is_member)
        self.dependencies.add(located.path)
        return located

    def is_available(self, file: DataFile) -> bool:
        return self._is_usable(file) or file in self._vouched

    def may_recall(self, file: DataFile) -> bool:
        return self._is_usable(file) or file in self._out_of_reach

    def refuse(self, file: DataFile, reason: str) -> None:
        if file not in self.unusable:
            self.unusable.add(file)
            self.unavailable[file] = reason
            self._section.record_failure(file, reason)

    def disown(self, files: Sequence[DataFile]) -> None:
        """Marks these files as unavailable, because the code now takes other rows or labels."""
        for file in self._vouched.intersection(files):
            self._vouched.remove(file)
            self.unavailable[file] = "the snapshot was taken for other code"

    def excuse(self, file: DataFile) -> bool:
        """Counts an absent file as a question that a snapshot of format 1 never asked."""
        is_unasked = file in self._out_of_reach and not self._section.knows(file)
        if is_unasked := is_unasked and self._section.has_released_entries:
            self._section.unasked.setdefault(file, Unasked(Edited.NOTHING))
        return is_unasked

    def name_of(self, file: DataFile) -> str:
        return locating.file_name(self._declarations.local_copy(file) or file.path)

    def _is_usable(self, file: DataFile) -> bool:
        return self.locate(file) is not None and file not in self.unusable

    def _turn_to_snapshot(self, file: DataFile, reason: str) -> None:
        self._out_of_reach.add(file)
        if not self._section.knows(file):
            self.unavailable[file] = reason
        elif (failure := self._section.saved_failure(file)) is not None:
            self.unavailable[file] = f"it was of no use when the snapshot was taken ({failure})"
            self._section.record_failure(file, failure)
        else:
            self._vouched.add(file)

    def _search(self, file: DataFile) -> Located:
        if not self._settings.read_data:
            raise OutOfReach("reading data is switched off")
        if copy := self._declarations.local_copy(file):
            return self.find(copy, (), reading_of(file, copy)[0])._replace(copy=copy)
        if file.is_pattern:
            patterns = locating.candidates(file.path, file.folders)
            located = locating.first_matched(patterns, self._settings)
            self.dependencies.update(match.path for match in located.matches)
            return located
        try:
            return self.find(file.path, file.folders, file.reader)
        except Missing:
            within = locating.search_area(file.path, self._folder, self._settings)
        if within is None:
            tails = locating.tails_of(file.path, self._settings.root)
            self.dependencies.update(tails)
            located = locating.first_existing(tails, self._settings)._replace(by_name=True)
        else:
            index = self._cache.files_by_name
            located = locating.find_by_name(file.path, within, self._settings, index)
        self.dependencies.add(located.path)
        return located
