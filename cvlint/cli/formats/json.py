"""One list of findings, for other programs."""

import json
from collections.abc import Iterator

from cvlint.cli.sources import SourceTexts
from cvlint.cli.terminal import shown_path
from cvlint.engine.results import Report
from cvlint.findings import Diagnostic, Fix
from cvlint.source.span import Span


def render(report: Report, _: SourceTexts) -> Iterator[str]:
    yield json.dumps([_finding(each) for each in report.diagnostics], indent=2) + "\n"


def _finding(diagnostic: Diagnostic) -> dict[str, object]:
    return {
        "code": diagnostic.code,
        "name": diagnostic.name,
        "level": diagnostic.level,
        "message": diagnostic.message,
        **place(diagnostic.span),
        "label": diagnostic.label,
        "help": diagnostic.help,
        "evidence": [{"message": each.text, **place(each.span)} for each in diagnostic.evidence],
        "fixes": [_fix(each) for each in diagnostic.fixes()],
    }


def _fix(fix: Fix) -> dict[str, object]:
    edits = [{"content": edit.text, **place(edit.span)} for edit in fix.edits]
    return {"title": fix.title, "safe": fix.safe, "edits": edits}


def place(span: Span) -> dict[str, object]:
    return {
        "filename": shown_path(span.path),
        "cell": span.cell,
        "location": span.start._asdict(),
        "end_location": span.end._asdict(),
    }
