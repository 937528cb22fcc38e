"""Runs the interpreter and the rules on one document."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from cvlint.config.settings import Config
from cvlint.coverage.listing import coverage_of
from cvlint.coverage.replay import file_loss, files_of, has_file, unreplayable_step
from cvlint.coverage.trails import origins
from cvlint.coverage.wording import help_for, reason_for
from cvlint.data.evidence import Evidence
from cvlint.data.reading.locating import file_name
from cvlint.data.snapshot.outcomes import Edited
from cvlint.domain.rowsets import Origin
from cvlint.domain.trace import Evaluation, Trace
from cvlint.engine import notices
from cvlint.engine.filtering import diagnostics_of
from cvlint.engine.ignores import Ignores
from cvlint.engine.results import Analysis
from cvlint.engine.rule import Rule
from cvlint.engine.selection import codes, levels, selected_rules
from cvlint.engine.stages.graph import StageGraph
from cvlint.engine.stages.mistakes import mistakes_in
from cvlint.engine.vetting import Vetting
from cvlint.errors import ConfigError
from cvlint.findings import Diagnostic, Finding, Note
from cvlint.project.neighbours import Neighbours
from cvlint.source.document import Document
from cvlint.source.span import Span
from cvlint.source.stack import on_large_stack

_MOST_SYNTAX_ERRORS = 3
_MEND_THE_FILE = "check the file, and the call that reads it"


def analyze_document(
    document: Document, graph: StageGraph, neighbours: Callable[[], Neighbours]
) -> Analysis:
    config = graph.config_for(document.path)
    rules = selected_rules(config)
    stage = graph.checked(document)
    trace, evidence = stage.trace, stage.trace.evidence
    mistakes = mistakes_in(stage, graph, rules)
    findings = list(mistakes.own)
    # After the rules, which find out whether a file that is there can also be read.
    missing = list(_missing_data(trace, evidence))
    _check_declarations(trace, evidence, config)
    if config.overrides.require_data:
        findings += [(notices.MISSING_DATA, it) for it in (*missing, *_uncounted_data(trace))]

    ignores = Ignores(document)
    ignored_in = cache(partial(_per_file_ignores, config))
    active = {rule.code for rule in rules} - ignored_in(document)

    for other, rule, finding in mistakes.borrowed:
        # A comment where the other stage would show it counts too.
        shown_there = diagnostics_of([(rule, finding)], other.path)
        is_ignored = any(
            ignores.silence(rule.code, it.span, other.document) for it, _ in shown_there
        )
        if not is_ignored and rule.code not in ignored_in(other.document):
            findings.append((rule, finding))
    set_levels = levels(config)
    findings = [
        (rule._replace(level=set_levels.get(rule.code, rule.level)), it) for rule, it in findings
    ]

    def is_wanted(diagnostic: Diagnostic, origin_document: Document) -> bool:
        code, span = diagnostic.code, diagnostic.span
        # Both are asked, so that a comment counts as used whatever else silences its finding.
        here = ignores.silence(code, span, document)
        there = ignores.silence(code, diagnostic.origin or span, origin_document)
        return not (here or there) and code in active - ignored_in(origin_document)

    def at_its_level(notice: Diagnostic) -> Diagnostic:
        return notice._replace(level=set_levels.get(notice.code, notice.level))

    vetting = Vetting(stage, rules, graph.modules, graph.evidence_for, neighbours)
    kept: dict[tuple[str, Span], Diagnostic] = {}
    for each, finding in diagnostics_of(findings, document.path):
        if is_wanted(each, finding.at.chunk.document) and (each.code, each.span) not in kept:
            kept[each.code, each.span] = vetting.guarded(each, is_assumed=finding.advice)
    for each in _notices(trace, evidence):
        if is_wanted(each, document):
            kept.setdefault((each.code, each.span), at_its_level(each))

    shown = _without_flood(list(kept.values()))
    if notices.UNUSED_IGNORE.code in active:
        lacks_data = bool(missing or evidence.unavailable or evidence.pending)
        shown += map(at_its_level, ignores.complaints(active, _undecided(rules, trace, lacks_data)))
    stage.note_data()
    callers = [each.trace for each in mistakes.related]
    most = graph.cut_at
    return Analysis(
        document,
        sorted(shown, key=lambda each: (each.span.cell or 0, each.span.start, each.code)),
        (graph.dependencies - {document.path}) | trace.imported,
        trace,
        evidence,
        len(trace.evaluations),
        sum(_lacks_a_file(it, evidence) for it in trace.evaluations),
        ignores.used_in_imports(),
        vetting,
        cache(lambda is_exact: on_large_stack(lambda: coverage_of(trace, callers, is_exact, most))),
        stage,
        tuple(mistakes.related),
    )


def _without_flood(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Prose or Python 2 breaks line after line, which would bury the real findings."""
    code = notices.SYNTAX_ERROR.code
    broken = [each for each in diagnostics if each.code == code]
    if len(broken) <= _MOST_SYNTAX_ERRORS:
        return diagnostics
    first, *more = broken
    message = f"{first.message} (and {len(more):,} more places in this file)"
    return [first._replace(message=message), *(each for each in diagnostics if each.code != code)]


def _per_file_ignores(config: Config, document: Document) -> set[str]:
    return codes(config.ignored_in(document.path), config.file)


def _undecided(rules: Sequence[Rule], trace: Trace, lacks_data: bool) -> set[str]:
    """The codes whose silence in this run proves nothing."""
    is_broken = any(chunk.error for chunk in trace.document.chunks)
    # Another file may supply the rows, or do the scoring.
    is_part = any(map(_has_unknown_rows, trace.evaluations)) or (
        not trace.evaluations and bool(trace.splitters or trace.splits or trace.fits)
    )
    saw_all = not (trace.out_of_budget or is_broken or is_part)
    return {
        rule.code
        for rule in rules
        if rule.check and (not saw_all or (rule.needs_data and lacks_data))
    }


def _has_unknown_rows(evaluation: Evaluation) -> bool:
    """They come from no file that the code names, and are not bundled or made in the code."""
    root = evaluation.rows.root
    is_made = root.size is not None or (isinstance(root, Origin) and root.synthetic)
    return evaluation.data_file is None and not is_made


def _lacks_a_file(evaluation: Evaluation, evidence: Evidence) -> bool:
    file = evaluation.data_file
    return not evidence.is_available(file) if file else _has_unknown_rows(evaluation)


def _check_declarations(trace: Trace, evidence: Evidence, config: Config) -> None:
    """A misspelt column would otherwise give a finding that no edit can cure."""
    if not config.data.entries:
        return
    for score in trace.scores:
        # Asking marks the entries that match as used, even where no rule needed them.
        first_read = (origin.file for origin in origins(score.test.rows))
        for file in (None, *files_of(score), *first_read):
            evidence.declared(file)
    for evaluation in trace.evaluations:
        view = evaluation.features.view
        if view and (complaint := evidence.misdeclared(view)):
            raise ConfigError(f"{config.file}: {complaint}", config.file)


def _missing_data(trace: Trace, evidence: Evidence) -> Iterator[Finding]:
    for evaluation in trace.evaluations:
        absent = (file for file in files_of(evaluation.score) if not evidence.is_available(file))
        file = next(absent, None)
        # Format 1 has no entry for the files of a stack, or of a split by date.
        is_new_use = evaluation.is_by_date or not isinstance(evaluation.rows.root, Origin)
        if file and not evidence.is_new_to_snapshot(file, is_new_use):
            yield Finding(
                evaluation.call,
                f"this was checked without {file_name(file.path)}: {evidence.unavailable[file]}",
                help=help_for(file_loss(trace, file, evaluation.call))
                if evidence.is_unreadable(file)
                else "run `cvlint snapshot` where the file is, and commit the result",
            )


def _uncounted_data(trace: Trace) -> Iterator[Finding]:
    """The file is there, but a step switches the rules about the data off."""
    for evaluation in trace.evaluations:
        score = evaluation.score
        loss = unreplayable_step(trace, score) if has_file(trace, score) else None
        # Gaps in the labels are the data's own, and no step's fault.
        if loss and not any(map(trace.evidence.has_label_gaps, files_of(score))):
            yield Finding(
                evaluation.call,
                f"this was checked without its data: {reason_for(loss)}",
                evidence=[Note(loss.site, "the counts are lost here")],
                help=help_for(loss),
            )


def _notices(trace: Trace, evidence: Evidence) -> Iterator[Diagnostic]:
    # A stage that another file brought in has its own copy of the text, which is parsed already.
    document = trace.document
    for chunk in document.chunks:
        if error := chunk.error:
            message = f"this does not parse, so it was not checked: {error.message}"
            yield notices.announce(notices.SYNTAX_ERROR, error.span, message)
    top = document.top
    if trace.out_of_budget:
        message = "the step budget ran out, so this file was only checked in part"
        yield notices.announce(notices.INCOMPLETE_ANALYSIS, top, message)
    if evidence.stale:
        yield _stale_snapshot(trace, evidence, top)


def _stale_snapshot(trace: Trace, evidence: Evidence, top: Span) -> Diagnostic:
    stale, span = evidence.stale, top
    names = ", ".join(sorted({file_name(file.path) for file in stale}))
    message = f"the snapshot no longer matches {names}"
    advice = "run `cvlint snapshot` and commit the result"
    if reasons := sorted(evidence.unavailable[it] for it in stale if evidence.is_unusable(it)):
        message += f": {reasons[0]}"
        advice = f"{_MEND_THE_FILE}; then {advice}"
    elif evidence.unasked:
        edited, made_by = min(evidence.unasked.values(), key=lambda it: it.edited.value)
        step = trace.view_sites.get(made_by)
        path = step.call_path if step else ()
        here = next((at for at in path if at.chunk.document is trace.document), None)
        span = here.span if here else top
        if edited is Edited.NOTHING:
            message = f"the snapshot has no answer to a new question about {names}"
        else:
            what = "features" if edited is Edited.FEATURES else "rows or labels"
            message += f": {'this step' if here else 'an edit'} changes the {what}"
    return notices.announce(notices.STALE_SNAPSHOT, span, message, advice)
