"""Adds to a finding's trail the files by which it came from earlier stages."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from cvlint.coverage.trails import assumed_same_file
from cvlint.domain.events import Score, Split
from cvlint.domain.models import Model
from cvlint.domain.trace import Evaluation, Trace
from cvlint.domain.values import Rows, contents
from cvlint.engine.stages.stage import FileRead, Stage
from cvlint.findings import Finding, Note
from cvlint.source.site import Site


def cited_by(finding: Finding) -> list[Site]:
    return [finding.at, *(note.at for note in finding.evidence)]


def scores_of(finding: Finding, trace: Trace) -> Iterator[Score]:
    for subject in finding.subjects:
        if isinstance(subject, Score):
            yield subject
        elif isinstance(subject, Evaluation):
            yield from subject.scores
        elif isinstance(subject, Split):
            yield from (
                s for each in trace.evaluations if each.split is subject for s in each.scores
            )


def across_files(finding: Finding, stage: Stage, trace: Trace) -> Finding:
    """The read that leads to the mistake comes first, since that is where it is shown."""
    scores = list(scores_of(finding, trace))
    notes: list[Note] = []
    guesses = [*filter(None, map(assumed_same_file, scores))]
    for path in dict.fromkeys(site.stage_path for site in cited_by(finding)):
        for read in _route(stage, path, scores):
            assert read.supply.written
            name = read.place.name
            notes += [Note(read.site, f"{name} is read here")]
            notes += [Note(read.supply.written.site, f"{name} is saved here")]
            guesses += filter(None, [read.assumption])
    notes += [Note(site, f"assuming that {site.assumption}") for site in guesses]
    evidence = [*dict.fromkeys(notes), *finding.evidence]
    return finding._replace(evidence=evidence, advice=finding.advice or bool(guesses))


def _route(stage: Stage, path: Path, scores: list[Score]) -> Iterator[FileRead]:
    """The reads that lead back from a stage to the earlier one at `path`."""
    while stage.path != path and (reads := [r for r in stage.links if _comes_from(r, path)]):
        read = min(reads, key=lambda r: (-_relevance(r, scores), r.supply.is_assumed))
        yield read
        stage = read.supply.writers[0]


def _comes_from(read: FileRead, path: Path) -> bool:
    writer = read.supply.writers[0]
    return any(each.path == path for each in (writer, *writer.earlier))


def _relevance(read: FileRead, scores: list[Score]) -> int:
    """Whether a file holds the scored rows, the fitted ones or the model."""
    assert read.supply.written
    ranks = [0]
    for item in contents(read.supply.written.value):
        for score in scores[:1]:
            if isinstance(item, Model):
                ranks.append(int(item.fit is score.fit))
            elif isinstance(item, Rows) and score.test.rows.is_within(item.table.rows):
                ranks.append(3 if item.table.single else 4)
            elif isinstance(item, Rows) and score.fit:
                ranks.append(2 * score.fit.features.rows.is_within(item.table.rows))
    return max(ranks)
