"""What the formats for code hosts share: they know repositories and files, but not cells."""

from pathlib import Path

from cvlint.cli.terminal import printable
from cvlint.config.settings import repository_of
from cvlint.findings import Diagnostic
from cvlint.source.span import Span


def repository_path(path: Path) -> str:
    """From the top of the repository that holds the working folder; absolute if outside it."""
    top = repository_of(Path.cwd()) or Path.cwd()
    return (path.relative_to(top) if path.is_relative_to(top) else path).as_posix()


def with_cell(span: Span, text: str) -> str:
    cell = "" if span.cell is None else f"cell {span.cell}, line {span.start.row}: "
    return cell + printable(text)


def remedy(diagnostic: Diagnostic) -> str:
    return printable(next((fix.title for fix in diagnostic.fixes()), diagnostic.help))
