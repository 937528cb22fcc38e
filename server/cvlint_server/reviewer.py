"""Analyses buffers. All of it runs on one thread, so the session needs no locks."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TypeVar

from cvlint import Abandoned, Cell, ConfigError, Document, Session, SourceError, read_document
from cvlint_server.buffers import Buffer
from cvlint_server.features.diagnostics import show_failure, show_findings
from cvlint_server.holdover import broken_code, hold_over, is_half_typed
from cvlint_server.places import Places
from cvlint_server.review import Basis, Review, Skip
from cvlint_server.saved_outputs import saved_cells, with_saved_outputs
from cvlint_server.watcher import CODE_SUFFIXES, TreeWatcher, Watcher

_Result = TypeVar("_Result")
_log = logging.getLogger(__name__)
_EXCLUDED = Skip(
    "excluded",
    "excluded",
    "it matches `exclude` in the configuration, or lies in a folder such as site-packages",
    "to have it checked, change `exclude` or move the file",
)
_OTHER_VERSION = Skip(
    "excluded", "not the working copy", "it is another version of a file, as in a Git diff"
)
_NO_ML_CODE = Skip(
    "no-ml-code",
    "no ML code",
    "neither it nor what it imports splits, fits or scores with a machine-learning library",
    "if it trains with a library of your own, describe that under `models` in the configuration",
)


class Reviewer:
    def __init__(self, on_data_ready: Callable[[Path], None]) -> None:
        self.session = Session(on_data_ready=on_data_ready)
        self.session.set_workspace([])
        self._watcher = Watcher()
        self._trees = TreeWatcher()
        self._disk_version = 0
        # By URI. The scheduler's copy lags behind by the review that is on its way to it.
        self._latest: dict[str, Review] = {}
        self._saved: dict[Path, Sequence[Cell]] = {}
        self._head_start: Iterator[None] = iter(())

    def review(self, buffer: Buffer, previous: Review | None, opened: Sequence[Buffer]) -> Review:
        """A failure becomes a diagnostic, and the next edit tries again. May raise `Abandoned`."""
        before, self._head_start = previous and previous.buffer, iter(())
        review = self._fresh_review(buffer, opened)
        review.basis = Basis(buffer, opened, None if review.awaits_data else self._disk_version)
        if previous and review.analysis:
            review.is_half_typed = is_half_typed(review, previous)
            if review.is_half_typed:
                previous = self._brought_up_to_date(previous, opened)
                review.basis = previous.basis
                review.dependencies |= previous.dependencies
            if review.is_half_typed or review.awaits_data:
                hold_over(review, previous)
        elif previous:
            review.dependencies |= previous.dependencies
            review.basis = previous.basis if previous.buffer is buffer else review.basis
        self._watcher.watch(review.dependencies)
        self._latest[buffer.uri] = review
        if before and before is not buffer and review.analysis and review.analysis.trace:
            self._head_start = self.session.anticipate(before.document, review.analysis.document)
        return review

    def work_ahead(self) -> bool:
        """Takes a short step towards the analysis of the next edit. False if none is left."""
        try:
            return any(True for _ in islice(self._head_start, 1))
        except BaseException:
            # That analysis will meet the fault again, and show it.
            return False

    def answer(self, job: Callable[[Review], _Result], review: Review) -> _Result | None:
        try:
            result = job(review)
        except Abandoned:
            return None
        except BaseException:
            # Editors ask at every move of the cursor, and would show an error each time.
            _log.exception("could not answer for %s", review.buffer.path)
            return None
        # A plan or a fix may have asked about a data file that no rule needed.
        if review.analysis and review.analysis.evidence:
            # A new set, because the event loop may be reading the old one.
            review.dependencies = review.dependencies | review.analysis.evidence.dependencies
            self._watcher.watch(review.dependencies)
        return result

    def notice_changes(self) -> set[Path]:
        """The files, and the roots of the projects, whose users need a new analysis."""
        changed, reviews = self._watcher.changes(), self._latest.values()
        for path in self._trees.changes() - self.session.open_documents.keys():
            self.session.data_cache.forget(path)
            is_code = path.suffix in CODE_SUFFIXES
            users = (each for each in reviews if is_code or each.lacks_data or each.is_half_typed)
            changed.update(each.root for each in users if each.root and each.root in path.parents)
        self._disk_version += bool(changed)
        return self._forget(changed)

    def release(self, uri: str) -> None:
        """Stops watching what only this buffer needed."""
        self._latest.pop(uri, None)
        reviews = self._latest.values()
        needed = {path for review in reviews for path in review.dependencies}
        self._forget(self._watcher.release_all_but(needed))
        self._forget(self._trees.release_all_but({each.root for each in reviews if each.root}))

    def set_workspace(self, folders: Sequence[Path]) -> None:
        self.session.set_workspace(folders)
        self._disk_version += 1

    def _fresh_review(self, buffer: Buffer, opened: Sequence[Buffer]) -> Review:
        review = Review(buffer, Places(buffer, self._load))
        try:
            self._share_unsaved(opened)
            self._analyze(review)
        except ConfigError as error:
            _fail(review, "bad configuration", str(error), "correct the configuration")
            review.dependencies.update([error.path] if error.path else [])
        except Abandoned:
            raise
        except BaseException as error:  # a panic in the parser is no `Exception`
            _log.exception("could not check %s", buffer.path)
            cause = f"an internal error ({type(error).__name__}), which is in the server's log"
            _fail(review, "internal error", cause, "please report it, with the log")
        return review

    def _brought_up_to_date(self, previous: Review, opened: Sequence[Buffer]) -> Review:
        """After a change on disk, it is what the last whole text gives now that is held over."""
        basis = previous.basis
        if basis is None or basis.disk_version == self._disk_version:
            return previous
        again = self._fresh_review(basis.buffer, basis.opened)
        self._share_unsaved(opened)
        if again.awaits_data:
            return replace(previous, dependencies=previous.dependencies | again.dependencies)
        again.basis = replace(basis, disk_version=self._disk_version)
        return again

    def _forget(self, paths: set[Path]) -> set[Path]:
        for path in paths:
            self._head_start = iter(())
            self._saved.pop(path, None)
            self.session.forget(path)
        return paths

    def _share_unsaved(self, opened: Iterable[Buffer]) -> None:
        scripts = (each for each in opened if each.is_working_copy and not each.is_notebook)
        modules = {each.path: each.document for each in scripts}
        # Invalidate closed modules: their unsaved text may differ from the file on disk.
        self._forget(self.session.open_documents.keys() - modules.keys())
        self.session.open_documents.clear()
        self.session.open_documents.update(modules)

    def _analyze(self, review: Review) -> None:
        buffer = review.buffer
        if not buffer.is_working_copy:
            review.skip = _OTHER_VERSION
            return
        config = self.session.config_for(buffer.path)
        review.dependencies.update(config.candidates)
        if not buffer.code or self.session.is_excluded(buffer.path):
            review.skip = _EXCLUDED if buffer.code else _NO_ML_CODE
            return
        review.root = config.root
        # Before the analysis, so that what arrives during it is noticed.
        self._trees.watch(config.root)
        document = buffer.document
        if buffer.is_notebook:
            review.dependencies.add(buffer.path)
            document = with_saved_outputs(document, self._saved_cells(buffer.path))
        review.analysis = analysis = self.session.analyze(document)
        review.dependencies |= analysis.dependencies
        review.shown = show_findings(buffer, analysis, review.places)
        if analysis.trace is None:
            review.skip = _NO_ML_CODE
        else:
            opened = self.session.open_documents
            imported = sorted(analysis.dependencies & opened.keys() - {document.path})
            review.parsed = [document, *(opened[path] for path in imported)]
            review.broken = broken_code(review.parsed)

    def _saved_cells(self, path: Path) -> Sequence[Cell]:
        if path not in self._saved:
            # Watched first, so that a save during the read is noticed.
            self._watcher.watch([path])
            self._saved[path] = saved_cells(path)
        return self._saved[path]

    def _load(self, path: Path) -> Document | None:
        try:
            return self.session.open_documents.get(path) or read_document(path)
        except SourceError:
            return None


def _fail(review: Review, in_brief: str, cause: str, remedy: str) -> None:
    review.skip = Skip("failure", in_brief, cause, remedy)
    review.shown = show_failure(review.buffer, cause)
