"""The outcome for one document."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cvlint.findings import Diagnostic
from cvlint.source.document import Document
from cvlint.source.span import Span

if TYPE_CHECKING:
    from cvlint.evidence.measures import Evidence
    from cvlint.trace.trace import Trace
    from cvlint.vetting import Vetting


class Analysis(NamedTuple):
    document: Document
    # In order of place.
    diagnostics: list[Diagnostic]
    # The configuration, data files and modules whose change would call for a new analysis.
    dependencies: set[Path]
    # Both are None for a file that was skipped unparsed.
    trace: Trace | None = None
    evidence: Evidence | None = None
    evaluations: int = 0
    # Their data file cannot be read, and is not in the snapshot.
    missing_their_file: int = 0
    # Their rows come from a caller, a query or a path that is only known at run time.
    on_unknown_rows: int = 0
    # By code and place: where a mistake really is, if that is in an imported module.
    origins: Mapping[tuple[str, Span], Span] = {}
    # The ignore comments of imported modules that silenced something here.
    borrowed_ignores: frozenset[Span] = frozenset()
    vetting: Vetting | None = None
