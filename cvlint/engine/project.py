"""What a session keeps about the files under one root."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cvlint.config.settings import Config
from cvlint.engine.prefilter import Prefilter
from cvlint.engine.stages.kept import KeptStages
from cvlint.engine.teaching import models_for
from cvlint.libraries.models.index import Models
from cvlint.project.index import Index
from cvlint.project.modules import Modules
from cvlint.project.neighbours import Neighbours
from cvlint.source.document import Document


class Project:
    def __init__(self, root: Path, open_documents: dict[Path, Document]) -> None:
        self.index = Index(root)
        self._checked: dict[Path, Document] = {}
        self._unsaved = ChainMap(self._checked, open_documents)
        self._last_edited: Path | None = None
        self.forget()

    def forget(self) -> None:
        """Drops the caches, since any file may have been changed, created or deleted."""
        self.index.expire()
        self.modules = Modules(self.index.root, self._unsaved)
        self._prefilters: dict[Models, Prefilter] = {}
        self.neighbours = Neighbours(self.modules, self.index)
        self.kept = KeptStages()

    def release(self) -> None:
        """Frees its syntax trees and traces."""
        self.modules.drop_documents()
        self.kept = KeptStages()

    def prefilter(self, config: Config) -> Prefilter:
        models = models_for(config)
        if models not in self._prefilters:
            self._prefilters[models] = Prefilter(self.modules, models)
        return self._prefilters[models]

    @contextmanager
    def showing(self, document: Document) -> Iterator[None]:
        """Other stages see this version of the document, and not the saved one."""
        if document.stored is None and document.path != self._last_edited:
            # The user switched files, and may have changed others in between.
            self._last_edited = document.path
            self._look_again()
        if document.stored is None:
            self.modules.expire()
        self._checked[document.path] = document
        self.index.overlay(self._unsaved)
        try:
            yield
        finally:
            self._checked.clear()

    def neighbours_now(self, document: Document) -> Neighbours:
        """While a document is open in an editor, any other file may change unannounced."""
        if document.stored is None:
            self._look_again()
        return self.neighbours

    def _look_again(self) -> None:
        self.index.expire()
        self.neighbours = Neighbours(Modules(self.index.root, self._unsaved), self.index)
