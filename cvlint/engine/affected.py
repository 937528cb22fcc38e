"""The code that a change to some files may bring a mistake into."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from cvlint.engine.session import Session
from cvlint.errors import ConfigError
from cvlint.project.index import SETTINGS_SUFFIXES
from cvlint.project.mentions import Access
from cvlint.source.reading import read_document


def affected_by(session: Session, changed: Sequence[Path]) -> list[Path]:
    """The changed code, its importers, the readers of changed settings, and the later stages."""
    code = {path for path in changed if path.suffix not in SETTINGS_SUFFIXES}
    reached: set[Path] = set()
    # A bad configuration is reported when the files are checked.
    with suppress(ConfigError):
        for path in changed:
            neighbours = session.neighbours(path)
            users = [path] if path in code else neighbours.users_of_settings(path)
            reached.update(each for user in users for each in (user, *neighbours.dependents(user)))
        reached = {path for path in reached if not session.is_excluded(path)}
        reached.update(list(_later_stages(session, sorted(reached))))
    return sorted(code | reached)


def _later_stages(session: Session, paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        if session.neighbours(path).can(path, Access.WRITE):
            # Its own check reports whatever goes wrong here.
            with suppress(Exception):
                yield from (each.path for each in session.analyze(read_document(path)).related)
