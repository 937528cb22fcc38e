"""A file's findings, with those that only its callers and later stages bring to light.

Each stage's findings are worked out on its own trace, and a file takes those that lie in it or
spoil its scores. So a mistake is the same whether the file is checked alone or with the rest.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, cast

import libcst as cst

from cvlint.domain.events import Choice
from cvlint.domain.heap import retain
from cvlint.domain.models import Model
from cvlint.domain.taint import Winner, having
from cvlint.domain.trace import Trace
from cvlint.domain.values import contents, marks_of
from cvlint.engine.filtering import run_rules
from cvlint.engine.rule import Rule
from cvlint.engine.stages.graph import StageGraph
from cvlint.engine.stages.stage import Stage, definition_key
from cvlint.engine.stages.trails import across_files, cited_by, scores_of
from cvlint.findings import Finding, Fix, Note, no_fixes

Found = tuple[Rule, Finding]


class Mistakes(NamedTuple):
    own: list[Found]
    # Each with the stage that shows it.
    borrowed: list[tuple[Stage, Rule, Finding]]
    # The callers and the later stages.
    related: list[Stage]


def mistakes_in(stage: Stage, graph: StageGraph, rules: Sequence[Rule]) -> Mistakes:
    own = _findings(stage, graph, rules)
    callers = graph.callers(stage.path)
    related = [*callers, *graph.later(stage, *callers)]
    twins = {(rule, finding.at.span): finding for rule, finding in own}
    borrowed = [
        (other, rule, _with_fixes_of(twins.get((rule, finding.at.span)), shown))
        for other in related
        for rule, finding in _findings_or_none(other, graph, rules)
        if (shown := _as_seen_from(stage.path, finding, other.trace))
    ]
    ran = {key for each in callers if not each.trace.out_of_budget for key in each.ran}
    kept = [each for each in own if not _has_caller(each[1], ran)]
    return Mistakes(kept, borrowed, related)


def _as_seen_from(path: Path, finding: Finding, trace: Trace) -> Finding | None:
    """Another stage's finding, if it lies in this file or spoils a score that this file takes."""
    if finding.at.seen_from(path):
        return finding
    fitted = (score for score in trace.scores if score.fit and score.fit.call == finding.at)
    scores = (score for score in (*scores_of(finding, trace), *fitted) if not score.is_presumed)
    for place in filter(None, (score.call.seen_from(path) for score in scores)):
        # This file neither holds the mistake nor leads to it, so its check must not fail.
        trail = [Note(place, "scored here"), *finding.evidence]
        return finding._replace(evidence=trail, advice=True)
    return None


def _has_caller(finding: Finding, ran: set[object]) -> bool:
    """Whether it comes of unknown arguments to functions that an entry point calls."""
    roots = {site.call_path[-1] for site in cited_by(finding)}
    own = [root for root in roots if root.chunk.document.path == finding.at.stage_path]
    return bool(ran) and all(
        isinstance(root.node, cst.FunctionDef | cst.ClassDef)
        and definition_key(root.chunk, root.node) in ran
        for root in own
    )


def _with_fixes_of(twin: Finding | None, finding: Finding) -> Finding:
    """A fix can only be built from the file's own trace."""
    if twin is None:
        return finding._replace(fixes=no_fixes)
    return finding._replace(fixes=partial(_unsafe_fixes, twin) if twin.advice else twin.fixes)


def _unsafe_fixes(finding: Finding) -> Iterator[Fix]:
    return (fix._replace(safe=False) for fix in finding.fixes())


def _findings_or_none(stage: Stage, graph: StageGraph, rules: Sequence[Rule]) -> list[Found]:
    try:
        return _findings(stage, graph, rules)
    except Exception:
        # Its own check reports the failure.
        return []


def _findings(stage: Stage, graph: StageGraph, rules: Sequence[Rule]) -> list[Found]:
    """Those in a stage's own code, and those of earlier stages that reach its scores."""
    key = tuple(rules)
    if key not in stage.answers:
        stage.answers[key] = list(_run(stage, rules, ()))
        stage.note_data()
    found = cast("list[Found]", stage.answers[key])
    later = graph.later(stage) if found and stage.trace.fits else []
    if not later:
        return found
    # A later stage may test a winner, which excuses a finding or lowers it.
    again = _run(stage, dict.fromkeys(rule for rule, _ in found), later)
    is_advice: dict[object, bool] = {}
    for rule, finding in again:
        is_advice[rule, finding.at] = is_advice.get((rule, finding.at), True) and finding.advice
    return [
        (rule, finding._replace(advice=finding.advice or is_advice[rule, finding.at]))
        for rule, finding in found
        if (rule, finding.at) in is_advice
    ]


def _run(stage: Stage, rules: Iterable[Rule], later: Sequence[Stage]) -> Iterator[Found]:
    escapes = _escapes(stage, later)
    for choice in stage.choices():
        retain(choice, "escaped", choice in escapes)
    trace = _widened(stage, later) if stage.earlier or later else stage.trace
    for rule, finding in run_rules(rules, trace):
        if finding.at.stage_path == stage.path:
            yield rule, across_files(finding, stage, trace) if stage.earlier else finding
        elif _reaches(finding, stage, trace):
            yield rule, across_files(finding._replace(fixes=no_fixes), stage, trace)


def _reaches(finding: Finding, stage: Stage, trace: Trace) -> bool:
    sites = [*cited_by(finding), *(score.call for score in scores_of(finding, trace))]
    is_earlier = any(each.path == finding.at.stage_path for each in stage.earlier)
    return is_earlier and any(site.stage_path == stage.path for site in sites)


def _escapes(stage: Stage, later: Sequence[Stage]) -> set[Choice]:
    escapes = {choice for each in (*stage.earlier, stage, *later) for choice in each.escapes}
    for reader in (each for each in later if each.trace.scores):
        for read in reader.reads.values():
            # Where several stages write a file, its reader may get the winner of any of them.
            if len(read.supply.writers) > 1 and stage in read.supply.writers:
                values = (each.value for each in stage.writes if read.place.match(each.place))
                for item in (item for value in values for item in contents(value)):
                    fit = item.fit if isinstance(item, Model) else None
                    marks = marks_of(item) + (fit.marks if fit else ())
                    escapes.update(mark.choice for mark in having(marks, Winner))
                    escapes.update([fit.choice] if fit and fit.choice else [])
    return escapes


def _widened(stage: Stage, later: Sequence[Stage]) -> Trace:
    """The stage's trace, with earlier stages' splits and choices, and later ones' scores."""
    own = stage.trace
    trace = Trace(own.document, own.evidence, own.max_fits)
    vars(trace).update({name: vars(own)[name] for name in vars(trace)})
    before = [each.trace for each in reversed(stage.earlier)]
    trace.splits = [split for each in (*before, own) for split in each.splits]
    trace.choices = [choice for each in (*before, own) for choice in each.choices]
    trace.group_names = {k: v for each in (*before, own) for k, v in each.group_names.items()}
    after = [each.trace for each in later]
    real = (score for each in after for score in each.scores if not score.is_presumed)
    trace.scores = [*own.scores, *sorted(real, key=lambda score: score.time)]
    trace.reports = [report for each in (own, *after) for report in each.reports]
    return trace
