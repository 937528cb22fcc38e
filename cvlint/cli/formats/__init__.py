"""The output formats. Each module has `render`, and is imported only when it is chosen."""

from collections.abc import Iterable
from importlib import import_module

from cvlint.cli.sources import Sources
from cvlint.report import Report

TEXT_FORMATS = ("full", "concise")
FORMATS = (*TEXT_FORMATS, "json", "sarif", "github", "gitlab")


def render(name: str, report: Report, sources: Sources, colour: bool | None) -> Iterable[str]:
    """With `colour` None, the terminal and `NO_COLOR` decide."""
    if name not in TEXT_FORMATS:
        pieces: Iterable[str] = import_module(f"{__name__}.{name}").render(report, sources)
        return pieces
    if not report.diagnostics:
        return ()

    from cvlint.cli.formats import concise, full
    from cvlint.cli.formats.style import Style

    if name == "concise":
        return concise.render(report, Style(colour))
    return full.render(report, sources, Style(colour))
