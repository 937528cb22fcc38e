"""SARIF 2.1.0, for code scanning services and viewers."""

import json
import os
import re
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path, PurePath
from urllib.parse import quote

from cvlint.cli.formats.hosted import repository_path, with_cell
from cvlint.cli.sources import SourceTexts
from cvlint.cli.terminal import printable
from cvlint.engine.pages import page
from cvlint.engine.registry import find_rule
from cvlint.engine.results import Report
from cvlint.engine.rule import Rule
from cvlint.errors import Failure, SourceError
from cvlint.findings import Diagnostic, Fix, Level, Remark
from cvlint.source.document import Document
from cvlint.source.notebook.splicing import source_edits
from cvlint.source.reading import decode, stored_bytes
from cvlint.source.span import Position, Span, with_line_feeds
from cvlint.source.writing import changed_sources

_Json = dict[str, object]

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {Level.ERROR: "error", Level.WARNING: "warning", Level.ADVICE: "note"}


def render(report: Report, sources: SourceTexts) -> Iterator[str]:
    codes = sorted({each.code for each in report.diagnostics})
    driver = {
        "name": "cvlint",
        "version": version("cvlint"),
        "rules": [_rule(find_rule(code)) for code in codes],
    }
    invocation = {
        "executionSuccessful": _is_successful(report),
        "toolExecutionNotifications": [_notification(each) for each in report.failures],
    }
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": [_result(each, codes.index(each.code), sources) for each in report.diagnostics],
    }
    yield json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _is_successful(report: Report) -> bool:
    """GitHub drops every result of an unsuccessful run, so one file's failure does not make one."""
    return not report.failures or (report.files > 0 and all(it.path for it in report.failures))


def _rule(rule: Rule) -> _Json:
    return {
        "id": rule.code,
        "name": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.summary},
        "help": {"text": rule.page, "markdown": page(rule)},
        "defaultConfiguration": {"level": _LEVELS[rule.level], "enabled": not rule.opt_in},
    }


def _notification(failure: Failure) -> _Json:
    places = [{"artifactLocation": _artifact(failure.path)}] if failure.path else []
    return {
        "level": "error",
        "message": _message(printable(failure.message)),
        "locations": [{"physicalLocation": place} for place in places],
    }


def _result(diagnostic: Diagnostic, rule_index: int, sources: SourceTexts) -> _Json:
    result: _Json = {
        "ruleId": diagnostic.code,
        "ruleIndex": rule_index,
        "level": _LEVELS[diagnostic.level],
        "message": _message(with_cell(diagnostic.span, diagnostic.message)),
        "locations": [_location(Remark(diagnostic.span, diagnostic.label), sources)],
    }
    if trail := [_location(remark, sources) for remark in diagnostic.evidence]:
        result["relatedLocations"] = [{"id": id, **step} for id, step in enumerate(trail, 1)]
        result["codeFlows"] = [{"threadFlows": [{"locations": [{"location": s} for s in trail]}]}]
    document = sources.document(diagnostic.span.path)
    if fixes := [
        made for fix in dict.fromkeys(diagnostic.fixes()) if (made := _fix(fix, document))
    ]:
        result["fixes"] = fixes
    return result


def _location(remark: Remark, sources: SourceTexts) -> _Json:
    span = remark.span
    start, end = sources.in_file(span)
    lines: _Json = {"startLine": start.row, "endLine": end.row}
    region = _region(start, end) if span.cell is None else lines
    location: _Json = {
        "physicalLocation": {"artifactLocation": _artifact(span.path), "region": region}
    }
    if span.cell is not None:
        location["logicalLocations"] = [{"name": f"cell {span.cell}"}]
    if remark.text:
        location["message"] = _message(with_cell(span, remark.text))
    return location


def _fix(fix: Fix, document: Document) -> _Json | None:
    try:
        edits = list(_file_edits(fix, document))
    except (SourceError, ValueError):
        return None  # The file changed after it was checked.
    replacements = [
        {"deletedRegion": _region(span.start, span.end), "insertedContent": {"text": text}}
        for span, text in edits
    ]
    change = {"artifactLocation": _artifact(document.path), "replacements": replacements}
    return {
        "description": _message(printable(fix.title)),
        "artifactChanges": [change],
        "properties": {"safe": fix.safe},
    }


def _file_edits(fix: Fix, document: Document) -> Iterator[tuple[Span, str]]:
    """The edits as they apply to the saved file: for a notebook, to the cells' JSON sources."""
    if not document.is_notebook:
        line_end = "\r\n" if "\r\n" in document.cells[0].text else "\n"
        yield from ((span, text.replace("\n", line_end)) for span, text in fix.edits)
        return
    data = stored_bytes(document)
    sources = changed_sources(document, document.edited(fix.edits), data)
    saved, _ = decode(document.path, data)
    # Never whole lines: in compact JSON they would hold the saved outputs too.
    for (start, end), text in source_edits(saved, sources):
        yield Span(document.path, None, _position(saved, start), _position(saved, end)), text


def _position(text: str, offset: int) -> Position:
    before = with_line_feeds(text[:offset])
    return Position(before.count("\n") + 1, len(before) - before.rfind("\n"))


def _region(start: Position, end: Position) -> _Json:
    return {
        "startLine": start.row,
        "startColumn": start.column,
        "endLine": end.row,
        "endColumn": end.column,
    }


def _artifact(path: Path) -> _Json:
    return {"uri": uri(Path(repository_path(path)))}


def uri(path: PurePath) -> str:
    reference = quote(os.fsencode(path.as_posix()), safe="/:" if path.is_absolute() else "/")
    if not path.is_absolute():
        return reference
    return f"file:{reference}" if reference.startswith("//") else f"file:///{reference.lstrip('/')}"


def _message(text: str) -> _Json:
    """Even plain text has syntax in SARIF: `{0}` is a placeholder, and `[a](b)` a link."""
    if "](" in text:
        text = re.sub(r"[][\\]", r"\\\g<0>", text)
    return {"text": text.replace("{", "{{").replace("}", "}}")}
