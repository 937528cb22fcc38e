"""Workflow commands, which GitHub Actions shows as annotations."""

from collections.abc import Iterator

from cvlint.cli.formats.hosted import remedy, repository_path
from cvlint.cli.sources import SourceTexts
from cvlint.cli.terminal import printable, shown_place
from cvlint.engine.results import Report
from cvlint.findings import Level

_COMMANDS = {Level.ERROR: "error", Level.WARNING: "warning", Level.ADVICE: "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report, sources: SourceTexts) -> Iterator[str]:
    for each in report.diagnostics:
        start, end = sources.in_file(each.span)
        properties: dict[str, object] = {
            "title": f"cvlint {each.code} ({each.name})",
            "file": repository_path(each.span.path),
            "line": start.row,
            "endLine": end.row,
        }
        # GitHub takes columns only within one line.
        if start.row == end.row and each.span.cell is None:
            properties |= {"col": start.column, "endColumn": end.column}
        # The log shows the message alone, so it repeats the place.
        lines = [f"{shown_place(each.span)}: {each.code} {printable(each.message)}"]
        lines += [f"{shown_place(span)}: {printable(text)}" for span, text in each.evidence]
        lines += [f"fix: {cure}"] if (cure := remedy(each)) else []
        yield _command(_COMMANDS[each.level], properties, "\n".join(lines))
    for failure in report.failures:
        where = {"file": repository_path(failure.path)} if failure.path else {}
        yield _command("error", {"title": "cvlint", **where}, printable(failure.message))


def _command(name: str, properties: dict[str, object], message: str) -> str:
    pairs = (f"{k}={printable(str(v)).translate(_IN_PROPERTY)}" for k, v in properties.items())
    return f"::{name} {','.join(pairs)}::{message.translate(_IN_MESSAGE)}\n"
