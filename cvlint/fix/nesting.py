"""Writes a nested cross-validation, and reports it where the best score of a search stood."""

from __future__ import annotations

from collections.abc import Sequence

from cvlint.fix.layout import assignment
from cvlint.fix.names import origin, surely_precedes
from cvlint.fix.patch import Patch
from cvlint.fix.syntax import callee, elements, holds, known, require
from cvlint.fix.usage import is_statement
from cvlint.source.site import Site
from cvlint.trace.captions import TUNING, all_say
from cvlint.trace.events import Choice, Report
from cvlint.trace.trace import Trace
from cvlint.trace.values import Scheme


def fold_options(choice: Choice, cv: Site | None) -> list[str]:
    """The `cv` argument, if it can also cut the training rows of a fold."""
    splitter = known(choice.scores[0].split).splitter
    require(splitter.scheme in (Scheme.K_FOLD, Scheme.RANDOM, Scheme.TIME))
    if cv is None:
        return []
    require(splitter.implicit or origin(cv) == splitter.site or not _are_indices(origin(cv)))
    return [f"cv={cv.text}"]


def _are_indices(cv: Site) -> bool:
    return callee(cv) in ("split", "list", "tuple") or bool(elements(cv))


def claims_best(reports: Sequence[Report]) -> bool:
    """Whether the words beside a score would be untrue of any score but the best."""
    return all_say(reports, TUNING)


def print_after(
    patch: Patch, reports: Sequence[Report], caption: str, mean: str, spread: str
) -> None:
    last = reports[-1].site
    require(callee(last) == "print" and is_statement(last))
    text = patch.quoted(f"{caption}: {{{mean}:.3f}} +/- {{{spread}:.3f}}")
    patch.insert_after(last, f"print(f{text})")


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
    reports = [report for report, _ in trace.best_reports(choice)]
    scores = patch.free_name("nested_scores")
    validate = patch.spell("sklearn.model_selection.cross_val_score", after)
    line = assignment(scores, validate, arguments, after)
    if claims_best(reports):
        require(
            surely_precedes(after, reports[-1].site)
            and after.statement != reports[-1].site.statement
        )
        print_after(patch, reports, "Nested CV score", f"{scores}.mean()", f"{scores}.std(ddof=1)")
        return "Also report a nested cross-validation", line
    require(not any(claims_best([report]) for report in reports))
    require(
        bests
        and all(surely_precedes(after, best) and not holds(after.statement, best) for best in bests)
    )
    for best in bests:
        patch.replace(best, f"{scores}.mean()")
    return "Report a nested cross-validation instead", line
