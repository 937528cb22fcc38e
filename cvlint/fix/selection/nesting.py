"""Writes a nested cross-validation, and reports it where the best score of a search stood."""

from __future__ import annotations

from collections.abc import Sequence

import libcst as cst

from cvlint.domain.events import Choice
from cvlint.domain.models import Scheme
from cvlint.domain.trace import Evaluation, Trace
from cvlint.fix.editing.patch import Patch
from cvlint.fix.editing.statements import assignment
from cvlint.fix.reading.names import origin, surely_precedes
from cvlint.fix.reading.splitting import are_row_numbers
from cvlint.fix.reading.syntax import (
    ancestors,
    block_of,
    callee,
    elements,
    enclosing,
    holds,
    keywords,
    known,
    node_of,
    place,
    require,
    walk,
)
from cvlint.fix.reading.usage import squeezed
from cvlint.fix.reporting.printing import print_after
from cvlint.queries.captions import TUNING, captioned_as_tuning
from cvlint.queries.suitability import disorder_of, forecast_of, grouping_of, imbalance_of
from cvlint.source.site import Site

_BESIDE = "also report a nested cross-validation"
_INSTEAD = "report a nested cross-validation instead"


def fold_options(choice: Choice, cv: Site | None) -> list[str]:
    """The `cv` argument, if it can also cut the training rows of a fold."""
    splitter = known(choice.scores[0].split).splitter
    require(splitter.scheme in (Scheme.K_FOLD, Scheme.RANDOM, Scheme.TIME))
    if cv is None:
        return []
    require(splitter.implicit or origin(cv) == splitter.site or not are_row_numbers(cv))
    return [f"cv={cv.text}"]


def report_nested(
    trace: Trace,
    choice: Choice,
    patch: Patch,
    after: Site,
    arguments: Sequence[str],
    bests: Sequence[Site],
) -> tuple[str, str]:
    """Returns a title, and the line that the caller must put `after` the tuning.

    `bests` are the expressions that the mean of the nested scores can stand in for.
    """
    require(_has_sound_folds(known(trace.evaluation_of(choice.scores[0]))))
    reports = [report for report, _ in trace.best_reports(choice)]
    scores = patch.free_name("nested_scores")
    validate = patch.spell("sklearn.model_selection.cross_val_score", after)
    line = assignment(scores, validate, arguments, after)
    entries = [
        best.parent
        for best in bests
        if best.parent and isinstance(best.parent.node, cst.DictElement)
    ]
    if entries and len(entries) == len(bests) and all(surely_precedes(after, e) for e in entries):
        return _put_in_tables(patch, entries, f"{scores}.mean()"), line
    if captioned_as_tuning(reports):
        require(
            surely_precedes(after, reports[-1].site)
            and after.statement != reports[-1].site.statement
        )
        print_after(patch, reports, "Nested CV score", f"{scores}.mean()", f"{scores}.std(ddof=1)")
        return _BESIDE, line
    require(not any(captioned_as_tuning([report]) for report in reports))
    require(
        bests
        and all(surely_precedes(after, best) and not holds(after.statement, best) for best in bests)
    )
    for best in bests:
        patch.replace(best, f"{scores}.mean()")
    return _INSTEAD, line


def _has_sound_folds(evaluation: Evaluation) -> bool:
    """The outer folds copy the inner splitter, so its mistakes must be fixed first."""
    splitter = evaluation.splitter
    return not (
        disorder_of(evaluation)
        or (grouping_of(evaluation) and not splitter.grouped)
        or (forecast_of(evaluation) and splitter.scheme is not Scheme.TIME)
        or (imbalance_of(evaluation) and splitter.stratified is False)
    )


def _put_in_tables(patch: Patch, entries: Sequence[Site], mean: str) -> str:
    """An entry that is called the best keeps its value, and gets the nested score beside it."""
    title = _INSTEAD
    for entry in entries:
        node = node_of(entry, cst.DictElement)
        key, new = entry.at(node.key), patch.quoted("nested_score")
        if not TUNING.search(key.text):
            patch.replace(entry.at(node.value), mean)
            continue
        title = _BESIDE
        patch.append(entry, f"{new}: {mean}")
        # `DataFrame(rows, columns=[...])` would leave the new entry out.
        for call in (each for line in _statements(entry) for each in walk(line)):
            listed = elements(keywords(call).get("columns")) if callee(call) == "DataFrame" else []
            for column in listed:
                if squeezed(column) == squeezed(key):
                    patch.append(column, new)
    return title


def _statements(site: Site) -> list[Site]:
    """The statements of the function that holds a node, or else all from there on."""
    if function := enclosing(site, cst.FunctionDef):
        return [function]
    top = [site, *ancestors(site)][-1]
    return [each for each in block_of(top) if place(each) >= place(top)]
