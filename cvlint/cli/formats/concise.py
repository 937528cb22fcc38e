"""One line for each finding."""

from collections.abc import Iterator

from cvlint.cli.formats.style import Style
from cvlint.cli.terminal import shown_place
from cvlint.report import Report


def render(report: Report, style: Style) -> Iterator[str]:
    for each in report.diagnostics:
        yield f"{shown_place(each.span)}: {style.headline(each)}\n"
