"""One mistake, one finding, in the file that was asked about."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cvlint.findings import Diagnostic, Finding, Level, Remark
from cvlint.registry import Rule
from cvlint.source.span import Span

if TYPE_CHECKING:
    from cvlint.source.document import Document
    from cvlint.source.site import Site


class Raised(NamedTuple):
    rule: Rule
    finding: Finding

    @property
    def level(self) -> Level:
        return Level.ADVICE if self.finding.advice else self.rule.level

    def hides(self, other: Raised) -> bool:
        is_weaker = self.level is Level.ADVICE and other.level is not Level.ADVICE
        return self.rule.outranks(other.rule) and not is_weaker


class Placed(NamedTuple):
    """A diagnostic, and where its mistake really is: perhaps in a module that the file imports."""

    diagnostic: Diagnostic
    origin: Span
    origin_document: Document
    is_assumed: bool = False


def triage(raised: Sequence[Raised], path: Path) -> list[Placed]:
    """Applies `supersedes`, moves findings into the file at `path`, and drops repeats."""
    by_origin: dict[tuple[str, Span], Placed] = {}
    for each in sorted(_not_superseded(raised), key=lambda each: list(Level).index(each.level)):
        at = each.finding.at
        key = (each.rule.code, at.span)
        if key not in by_origin and (site := _site_in(path, each.finding)):
            diagnostic = _diagnostic(each, site)
            by_origin[key] = Placed(diagnostic, at.span, at.chunk.document, each.finding.advice)
    return list(by_origin.values())


def _not_superseded(raised: Sequence[Raised]) -> Iterator[Raised]:
    # One finding of each rule and level stands for its like, which keeps this linear.
    rivals: dict[object, dict[tuple[str, Level], Raised]] = defaultdict(dict)
    for each in raised:
        for subject in each.finding.subjects:
            rivals[subject][each.rule.code, each.level] = each
    for each in raised:
        if not any(
            rival.hides(each) and not each.hides(rival)
            for subject in each.finding.subjects
            for rival in rivals[subject].values()
        ):
            yield each


def _site_in(path: Path, finding: Finding) -> Site | None:
    notes = [note.at for note in finding.evidence]
    sites = [*finding.at.call_path, *notes, *(site for at in notes for site in at.call_path)]
    return next((site for site in sites if site.chunk.document.path == path), None)


def _diagnostic(raised: Raised, site: Site) -> Diagnostic:
    rule, finding = raised
    trail = [Remark(note.at.span, note.text) for note in finding.evidence]
    label = finding.label
    if site is not finding.at:
        trail.append(Remark(finding.at.span, label or "the mistake is here"))
        label = f"the mistake is in {finding.at.span.path.name}"
    return Diagnostic(
        rule.code,
        rule.name,
        raised.level,
        finding.message,
        site.span,
        label,
        finding.help,
        tuple(dict.fromkeys(trail)),
        finding.fixes,
    )
