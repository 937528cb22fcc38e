"""The formats for people: `concise` is one line for each finding, and `full` shows the code."""

from collections.abc import Iterator
from itertools import groupby
from unicodedata import combining, east_asian_width

from termcolor import colored

from cvlint.cli.sources import SourceTexts
from cvlint.cli.terminal import printable, shown_place
from cvlint.engine.results import Report
from cvlint.findings import Diagnostic, Level, Remark
from cvlint.source.span import Span

_COLOURS = {Level.ERROR: "red", Level.WARNING: "yellow", Level.ADVICE: "cyan"}

# Characters of one line that are shown, and how many of them come before the place.
_MAX_LINE = 160
_LEAD = 40


class Style:
    def __init__(self, colour: bool | None) -> None:
        # termcolor has `can_colorize` only since 3.2.
        self._is_on = colored("", "red") != "" if colour is None else colour

    def level(self, text: str, level: Level) -> str:
        return self._paint(text, _COLOURS[level])

    def margin(self, text: str) -> str:
        return self._paint(text, "blue")

    def headline(self, diagnostic: Diagnostic) -> str:
        tag = self.level(f"{diagnostic.level}[{diagnostic.code}]", diagnostic.level)
        return f"{tag}: {self._paint(printable(diagnostic.message), None)}"

    def _paint(self, text: str, colour: str | None) -> str:
        return colored(text, colour, attrs=["bold"], force_color=True) if self._is_on else text


def render_concise(report: Report, style: Style) -> Iterator[str]:
    for each in report.diagnostics:
        yield f"{shown_place(each.span)}: {style.headline(each)}\n"


def render_full(report: Report, sources: SourceTexts, style: Style) -> Iterator[str]:
    for diagnostic in report.diagnostics:
        yield "\n".join(_lines(diagnostic, sources, style)) + "\n\n"


def _lines(diagnostic: Diagnostic, sources: SourceTexts, style: Style) -> Iterator[str]:
    home = diagnostic.span
    # One place is underlined once, with all that is said about it.
    said = [diagnostic.label, *(each.text for each in diagnostic.evidence if each.span == home)]
    main = Remark(home, "; ".join(filter(None, dict.fromkeys(said))))
    elsewhere = [each for each in diagnostic.evidence if each.span != home]

    def order(remark: Remark) -> tuple[bool, str, int, int, int]:
        path, cell, start, _ = remark.span
        return (path, cell) != (home.path, home.cell), str(path), cell or 0, *start

    remarks = sorted([main, *elsewhere], key=order)
    width = max(2, *(len(str(remark.span.start.row)) for remark in remarks))
    blank = " " * width
    bar = style.margin(f"{blank} |")

    yield style.headline(diagnostic)
    yield f"{blank}{style.margin('-->')} {shown_place(home)}"
    yield bar
    unit = (home.path, home.cell)
    for (path, cell, row), group in groupby(remarks, lambda r: (*r.span[:2], r.span.start.row)):
        on_row = list(group)
        if (path, cell) != unit:
            unit = (path, cell)
            yield f"{blank}{style.margin(':::')} {shown_place(on_row[0].span)}"
        shown = None
        for remark in on_row:
            code, indent, length = _excerpt(sources.line(remark.span), remark.span)
            if code != shown:
                shown = code
                yield f"{style.margin(f'{row:>{width}} |')} {code}"
            mark = f"{('^' if remark is main else '-') * length} {printable(remark.text)}".rstrip()
            painted = style.level(mark, diagnostic.level) if remark is main else style.margin(mark)
            yield f"{bar} {' ' * indent}{painted}"

    equals = style.margin(f"{blank} =")
    fixes = list(diagnostic.fixes())
    for fix in fixes:
        yield f"{equals} {'fix' if fix.safe else 'unsafe fix'}: {printable(fix.title)}"
    if diagnostic.help and not fixes:
        yield f"{equals} help: {printable(diagnostic.help)}"


def _excerpt(line: str, span: Span) -> tuple[str, int, int]:
    """The line as it is shown, and the offset and the length of the mark under it."""
    start = span.start.column - 1
    end = span.end.column - 1 if span.end.row == span.start.row else len(line.rstrip())
    first = max(0, start - _LEAD) if end > _MAX_LINE else 0
    last = first + _MAX_LINE
    before = ("..." if first else "") + _visible(line[first:start])
    marked = _visible(line[start : min(end, last)])
    after = _visible(line[max(start, end) : last]) + ("..." if len(line) > last else "")
    return (before + marked + after).rstrip(), _width(before), max(1, _width(marked))


def _visible(code: str) -> str:
    return printable(code.replace("\t", "    "))


def _width(text: str) -> int:
    return sum(1 + (east_asian_width(each) in "WF") for each in text if not combining(each))
