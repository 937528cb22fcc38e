"""Finds the `data` entries that apply to nothing, which only a whole run can tell."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from cvlint.config.discovery import Discovery
from cvlint.config.settings import Config
from cvlint.engine.results import FileReport
from cvlint.engine.session import Session
from cvlint.errors import ConfigError, SourceError
from cvlint.findings import Diagnostic
from cvlint.patterns import Pattern
from cvlint.source.reading import read_document
from cvlint.source.span import Position, Span

_HEADING = Pattern(r"\s*\[\[\s*(?:tool\.cvlint\.)?data\s*\]\]")


def idle_entries(session: Session, results: Sequence[FileReport]) -> Iterator[Diagnostic]:
    checked = {result.path for result in results if result.is_checked}
    # A run on plain scripts alone, as in a hook, stays quick.
    analysed = (result.path for result in results if result.is_checked and not result.is_skipped)
    configs = {config.file: config for config in map(session.config_for, analysed)}
    for config in configs.values():
        if config.table.get("data"):
            yield from _notices(session, config, results, checked)


def _notices(
    session: Session, config: Config, results: Sequence[FileReport], checked: set[Path]
) -> Iterator[Diagnostic]:
    from cvlint.data.declarations import is_used_in
    from cvlint.engine.notices import IDLE_DATA_ENTRY, announce
    from cvlint.engine.selection import levels, selected_rules

    used = {entry for result in results for entry in result.data_entries}
    idle = {n: entry for n, entry in enumerate(config.data.entries) if entry not in used}
    if not idle or IDLE_DATA_ENTRY not in selected_rules(config):
        return
    files = Discovery(session.configs).files([config.base])
    level = levels(config).get(IDLE_DATA_ENTRY.code, IDLE_DATA_ENTRY.level)
    for number, entry in idle.items():
        unchecked = (path for path in files if path not in checked and is_used_in(entry, path))
        if not any(_may_use_data(session, path) for path in unchecked):
            given = (("path", entry.path), ("used-in", entry.used_in))
            keys = " and ".join(f"`{key}`" for key, value in given if value)
            message = f"data entry {number + 1} matches nothing, so it has no effect"
            advice = f"correct its {keys}, or remove it; `cvlint coverage` lists the evaluations"
            notice = announce(IDLE_DATA_ENTRY, _heading(config, number), message, advice)
            yield notice._replace(level=level)


def _may_use_data(session: Session, path: Path) -> bool:
    with suppress(SourceError, ConfigError):
        return session.needs_analysis(read_document(path))
    return True


def _heading(config: Config, number: int) -> Span:
    """An entry's heading, or the top of the file if the entries are inline tables."""
    assert config.file
    lines = config.file.read_text(encoding="utf-8-sig").split("\n")
    headings = [
        (row, it.end()) for row, line in enumerate(lines, 1) if (it := _HEADING.match(line))
    ]
    row, length = headings[number] if number < len(headings) else (1, 0)
    return Span(config.file, None, Position(row, 1), Position(row, length + 1))
