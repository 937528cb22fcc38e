"""Turns findings into diagnostics: one for each mistake, placed in the checked file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cvlint.domain.event_log import SWITCHED_OFF
from cvlint.domain.events import Score, Split
from cvlint.engine.rule import Rule
from cvlint.findings import Diagnostic, Finding, Level, Note, Remark
from cvlint.source.span import Span

if TYPE_CHECKING:
    from cvlint.domain.trace import Trace
    from cvlint.source.site import Site


def run_rules(rules: Iterable[Rule], trace: Trace) -> list[tuple[Rule, Finding]]:
    checks = [(rule, rule.check) for rule in rules if rule.check]
    real = trace.as_switched()
    found = [(rule, finding) for rule, check in checks for finding in check(real)]
    if real is not trace:
        every = ((rule, finding) for rule, check in checks for finding in check(trace))
        found += [(rule, finding) for rule, finding in every if SWITCHED_OFF in _guesses(finding)]
    return [(rule, _lowered_if_assumed(finding)) for rule, finding in found]


def _guesses(finding: Finding) -> dict[str, Site]:
    cited = [finding.at, *(note.at for note in finding.evidence)]
    for subject in finding.subjects:
        if isinstance(subject, Score | Split):
            cited.append(subject.call)
        if isinstance(subject, Score) and subject.fit:
            cited.append(subject.fit.call)
    return {site.assumption: site for site in reversed(cited) if site.assumption}


def _lowered_if_assumed(finding: Finding) -> Finding:
    """Lowers a finding to advice if it cites an assumed site, and notes the assumption."""
    guesses = _guesses(finding)
    if not guesses:
        return finding
    trail = [Note(site, f"assuming that {guess}") for guess, site in guesses.items()]
    return finding._replace(advice=True, evidence=[*finding.evidence, *trail])


def diagnostics_of(
    findings: Sequence[tuple[Rule, Finding]], path: Path
) -> Iterable[tuple[Diagnostic, Finding]]:
    """Applies `supersedes`, moves findings into the file at `path`, and drops repeats."""
    by_origin: dict[tuple[str, Span], tuple[Diagnostic, Finding]] = {}
    for rule, finding in sorted(_not_superseded(findings), key=_severity):
        key = (rule.code, finding.at.span)
        if key not in by_origin and (site := _site_in(path, finding)):
            by_origin[key] = _diagnostic(rule, finding, site), finding
    return by_origin.values()


def _severity(found: tuple[Rule, Finding]) -> int:
    rule, finding = found
    return list(Level).index(rule.level_of(finding))


def _not_superseded(findings: Sequence[tuple[Rule, Finding]]) -> Iterator[tuple[Rule, Finding]]:
    # Only a finding's rule and level decide what it hides. Comparing those keeps this linear.
    rivals: dict[object, set[tuple[Rule, Level]]] = defaultdict(set)
    for rule, finding in findings:
        for subject in finding.subjects:
            rivals[subject].add((rule, rule.level_of(finding)))
    for rule, finding in findings:
        own = rule, rule.level_of(finding)
        if not any(
            _hides(*rival, *own) and not _hides(*own, *rival)
            for subject in finding.subjects
            for rival in rivals[subject]
        ):
            yield rule, finding


def _hides(rule: Rule, level: Level, other: Rule, other_level: Level) -> bool:
    is_weaker = level is Level.ADVICE and other_level is not Level.ADVICE
    return rule.outranks(other) and not is_weaker


def _site_in(path: Path, finding: Finding) -> Site | None:
    notes = [note.at for note in finding.evidence]
    sites = [*finding.at.call_path, *notes, *(site for at in notes for site in at.call_path)]
    return next((site for site in sites if site.chunk.document.path == path), None)


def _diagnostic(rule: Rule, finding: Finding, site: Site) -> Diagnostic:
    trail = [Remark(note.at.span, note.text) for note in finding.evidence]
    label = finding.label
    if site is not finding.at:
        trail.append(Remark(finding.at.span, label or "the mistake is here"))
        label = f"the mistake is in {finding.at.span.path.name}"
    return Diagnostic(
        rule.code,
        rule.name,
        rule.level_of(finding),
        finding.message,
        site.span,
        label,
        finding.help,
        tuple(dict.fromkeys(trail)),
        finding.fixes,
        None if site.span == finding.at.span else finding.at.span,
    )
