"""From a document to its diagnostics: the one path behind the command line and the server."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from cvlint.config.settings import Config, Configs, Overrides
from cvlint.engine.project import Project
from cvlint.engine.results import Analysis
from cvlint.engine.teaching import models_for
from cvlint.errors import ConfigError
from cvlint.source.document import Document

if TYPE_CHECKING:
    from cvlint.data.cache import DataCache
    from cvlint.data.evidence import Evidence
    from cvlint.data.snapshot.file import Snapshot
    from cvlint.engine.stages.graph import StageGraph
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
        # Unsaved text, which counts instead of the file when it bears on another file.
        self.open_documents: dict[Path, Document] = {}
        self.overrides = overrides or Overrides()
        self.configs = Configs(self.overrides)
        self._on_data_ready = on_data_ready
        self._projects: dict[Path, Project] = {}
        self._latest_project: Project | None = None
        self._snapshots: dict[Path, Snapshot | None] = {}

    def __reduce__(self) -> tuple[object, ...]:
        # A worker process that is not forked starts with empty caches.
        return Session, (self.overrides,)

    def config_for(self, path: Path) -> Config:
        """Raises `ConfigError` for bad settings, as `analyze` does."""
        config = self.configs.of(path.parent)
        models_for(config)
        return config

    def is_excluded(self, path: Path) -> bool:
        """Whether `exclude`, or a folder such as `site-packages`, leaves a file out."""
        return self.config_for(path).leaves_out(path)

    def needs_analysis(self, document: Document) -> bool:
        """False for a file without machine-learning code. Nothing is parsed."""
        config = self.config_for(document.path)
        return self._project(config.root).prefilter(config).needs_analysis(document, set())

    def analyze(self, document: Document) -> Analysis:
        config = self.config_for(document.path)
        project = self._project(config.root)
        dependencies = set(config.candidates)
        with project.showing(document):
            prefilter = project.prefilter(config)
            is_modelling = prefilter.needs_analysis(document, dependencies)
            if not (is_modelling or prefilter.may_be_a_stage(document, project.neighbours)):
                return Analysis(document, [], dependencies)

            # Only now: these bring in libcst and the rules.
            from cvlint.data.snapshot.file import SNAPSHOT_NAME
            from cvlint.engine.analysis import analyze_document
            from cvlint.source.stack import on_large_stack

            graph, for_fixes = self._graph(project), partial(project.neighbours_now, document)
            analysis = on_large_stack(lambda: analyze_document(document, graph, for_fixes))
        analysis.dependencies.update(dependencies, [config.root / SNAPSHOT_NAME])
        if not (is_modelling or analysis.is_part_of_modelling):
            return Analysis(document, [], analysis.dependencies)
        return analysis

    def anticipate(self, before: Document, edited: Document) -> Iterator[None]:
        """Makes the analysis quicker if the next edit is where the last was. Iterate when idle.

        Each step is short. Drop the iterator once anything is analysed or forgotten.
        """
        # A copy has no syntax trees, which would otherwise outlive the text that was replaced.
        return self._steps_ahead(copy(before), edited)

    def _steps_ahead(self, before: Document, edited: Document) -> Iterator[None]:
        from cvlint.engine.stages.head_start import HeadStart
        from cvlint.source.stack import on_large_stack

        project = self._project(self.config_for(edited.path).root)
        head_start = HeadStart(self._graph(project), before, edited)
        has_more = True
        while has_more:
            with project.showing(edited):
                has_more = on_large_stack(head_start.step)
            yield

    def neighbours(self, path: Path) -> Neighbours:
        """What the text of a file's project says about who imports, reads and writes what."""
        return self._project(self.config_for(path).root).neighbours

    def stages(self, folder: Path) -> StageGraph:
        """The stages of the project that holds a folder, as they are now."""
        project = self._project(self.configs.of(folder).root)
        project.index.overlay(self.open_documents)
        return self._graph(project)

    def fix(self, document: Document, unsafe: bool = False) -> Document:
        """The document after every safe fix, or every fix. Nothing is written."""
        from cvlint.engine.fixing import converge

        return converge(self.analyze(document), self.analyze, unsafe).document

    def set_workspace(self, folders: Iterable[Path]) -> None:
        """Outside a repository, these folders are the roots, and never the working folder."""
        self.configs.workspace = list(folders)
        self.configs.forget()

    def forget(self, path: Path) -> None:
        """Drops what was learnt from a file that was changed, created or deleted."""
        self.configs.forget()
        for project in self._projects.values():
            project.forget()
        self._snapshots.pop(path.parent, None)
        self.data_cache.forget(path)

    @cached_property
    def data_cache(self) -> DataCache:
        from cvlint.data.cache import DataCache

        return DataCache(self._on_data_ready)

    def _project(self, root: Path) -> Project:
        if root not in self._projects:
            self._projects[root] = Project(root, self.open_documents)
        project = self._projects[root]
        # Otherwise the syntax trees of every project of a large repository would pile up.
        if self._latest_project and self._latest_project is not project:
            self._latest_project.release()
        self._latest_project = project
        return project

    def _graph(self, project: Project) -> StageGraph:
        from cvlint.engine.stages.graph import StageGraph

        return StageGraph(
            project.modules, project.neighbours, project.kept, self.config_for, self._evidence
        )

    def _evidence(self, document: Document) -> Evidence:
        from cvlint.data.evidence import Evidence

        config = self.config_for(document.path)
        return Evidence(document, config.data, self.data_cache, self._snapshot(config.root))

    def _snapshot(self, root: Path) -> Snapshot | None:
        from cvlint.data.snapshot.file import SNAPSHOT_NAME, SnapshotError, read_snapshot

        if root not in self._snapshots:
            try:
                self._snapshots[root] = read_snapshot(root)
            except SnapshotError as error:
                raise ConfigError(str(error), root / SNAPSHOT_NAME) from None
        return self._snapshots[root]
