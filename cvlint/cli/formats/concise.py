"""One line for each finding."""

from collections.abc import Iterator

from cvlint.cli.formats.style import Style, place
from cvlint.report import Report


def render(report: Report, style: Style) -> Iterator[str]:
    for each in report.diagnostics:
        yield f"{place(each.span)}: {style.headline(each)}\n"
