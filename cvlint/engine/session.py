"""From a document to its diagnostics: the one path behind the command line and the server."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from cvlint.config.settings import Config, Configs, Overrides
from cvlint.engine.prefilter import Prefilter
from cvlint.engine.results import Analysis
from cvlint.errors import ConfigError
from cvlint.project.modules import Modules
from cvlint.source.document import Document

if TYPE_CHECKING:
    from cvlint.data.cache import DataCache
    from cvlint.data.snapshot.file import Snapshot
    from cvlint.project.neighbours import Neighbours


class Session:
    """Analyses documents, and keeps what they share: configuration, modules and data.

    With `on_data_ready`, an analysis never waits for a data file. The file is read in another
    thread, which then calls `on_data_ready` with its path.
    """

    def __init__(
        self,
        overrides: Overrides | None = None,
        on_data_ready: Callable[[Path], None] | None = None,
    ) -> None:
        # Unsaved text, which counts instead of the file when another file imports it.
        self.open_documents: dict[Path, Document] = {}
        self.overrides = overrides or Overrides()
        self.configs = Configs(self.overrides)
        self._on_data_ready = on_data_ready
        self._prefilters: dict[Path, Prefilter] = {}
        self._neighbours: dict[Path, Neighbours] = {}
        self._snapshots: dict[Path, Snapshot | None] = {}

    def config_for(self, path: Path) -> Config:
        """Raises `ConfigError` for bad settings, as `analyze` does."""
        return self.configs.of(path.parent)

    def is_excluded(self, path: Path) -> bool:
        """Whether `exclude`, or a folder such as `site-packages`, leaves a file out."""
        return self.config_for(path).leaves_out(path)

    def needs_analysis(self, document: Document) -> bool:
        """False for a file without machine-learning code. Nothing is parsed."""
        return self._prefilter(self.config_for(document.path).root).needs_analysis(document, set())

    def analyze(self, document: Document) -> Analysis:
        config = self.config_for(document.path)
        prefilter = self._prefilter(config.root)
        dependencies = set(config.candidates)
        if not prefilter.needs_analysis(document, dependencies):
            return Analysis(document, [], dependencies)

        # Only now: these bring in libcst and the rules.
        from cvlint.data.evidence import Evidence
        from cvlint.data.snapshot.file import SNAPSHOT_NAME
        from cvlint.engine.analysis import analyze_document
        from cvlint.source.stack import on_large_stack

        snapshot = self._snapshot(config.root)
        analysis = on_large_stack(
            lambda: analyze_document(
                document,
                config,
                prefilter.modules,
                lambda each: Evidence(each, config.data, self.data_cache, snapshot),
                partial(self._neighbours_of, document, prefilter.modules),
            )
        )
        analysis.dependencies.update(dependencies, [config.root / SNAPSHOT_NAME])
        return analysis

    def fix(self, document: Document, unsafe: bool = False) -> Document:
        """The document after every safe fix, or every fix. Nothing is written."""
        from cvlint.engine.fixing import converge

        return converge(self.analyze(document), self.analyze, unsafe).document

    def forget(self, path: Path) -> None:
        """Drops what was learnt from a file that was changed, created or deleted."""
        self.configs.forget()
        self._prefilters.clear()
        self._neighbours.clear()
        self._snapshots.pop(path.parent, None)
        self.data_cache.forget(path)

    @cached_property
    def data_cache(self) -> DataCache:
        from cvlint.data.cache import DataCache

        return DataCache(self._on_data_ready)

    def _prefilter(self, root: Path) -> Prefilter:
        if root not in self._prefilters:
            self._prefilters[root] = Prefilter(Modules(root, self.open_documents))
        return self._prefilters[root]

    def _neighbours_of(self, document: Document, modules: Modules) -> Neighbours:
        from cvlint.project.neighbours import Neighbours

        # While a document is open in an editor, any other file may change unannounced.
        if document.stored is None or modules.root not in self._neighbours:
            self._neighbours[modules.root] = Neighbours(modules)
        return self._neighbours[modules.root]

    def _snapshot(self, root: Path) -> Snapshot | None:
        from cvlint.data.snapshot.file import SNAPSHOT_NAME, SnapshotError, read_snapshot

        if root not in self._snapshots:
            try:
                self._snapshots[root] = read_snapshot(root)
            except SnapshotError as error:
                raise ConfigError(str(error), root / SNAPSHOT_NAME) from None
        return self._snapshots[root]
