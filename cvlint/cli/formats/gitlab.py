"""GitLab's Code Quality report."""

import json
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256

from cvlint.cli.formats.hosted import repository_path, with_cell
from cvlint.cli.sources import SourceTexts
from cvlint.engine.results import Report
from cvlint.findings import Level

_SEVERITIES = {Level.ERROR: "critical", Level.WARNING: "major", Level.ADVICE: "info"}


def render(report: Report, sources: SourceTexts) -> Iterator[str]:
    issues = []
    repeats: Counter[str] = Counter()
    for each in report.diagnostics:
        path = repository_path(each.span.path)
        start, end = sources.in_file(each.span)
        # Without the row, so that a finding which only moved does not count as new.
        identity = json.dumps([each.code, path, sources.line(each.span).strip()])
        repeats[identity] += 1
        issues.append(
            {
                "check_name": each.code,
                "description": f"{each.code}: {with_cell(each.span, each.message)}",
                "severity": _SEVERITIES[each.level],
                "fingerprint": sha256(f"{identity}{repeats[identity]}".encode()).hexdigest(),
                "location": {"path": path, "lines": {"begin": start.row, "end": end.row}},
            }
        )
    yield json.dumps(issues, indent=2) + "\n"
