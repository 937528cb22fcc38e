"""The output formats, each imported only when it is chosen.

A format for programs is a module of its name with `render(report, sources)`.
"""

from collections.abc import Iterable
from importlib import import_module

from cvlint.cli.sources import SourceTexts
from cvlint.engine.results import Report

TEXT_FORMATS = ("full", "concise")
FORMATS = (*TEXT_FORMATS, "json", "sarif", "github", "gitlab")


def render(name: str, report: Report, sources: SourceTexts, colour: bool | None) -> Iterable[str]:
    """With `colour` None, the terminal and `NO_COLOR` decide."""
    if name not in TEXT_FORMATS:
        pieces: Iterable[str] = import_module(f"{__name__}.{name}").render(report, sources)
        return pieces
    if not report.diagnostics:
        return ()

    from cvlint.cli.formats.text import Style, render_concise, render_full

    if name == "concise":
        return render_concise(report, Style(colour))
    return render_full(report, sources, Style(colour))
