"""Reports the mean over seeds where the best of them was kept."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from cvlint.domain.events import Choice, ScoreReport
from cvlint.domain.trace import Trace
from cvlint.findings import Fix
from cvlint.fix.editing.patch import Patch, offer
from cvlint.fix.reading.maxima import best_so_far, collection_of
from cvlint.fix.reading.names import surely_precedes
from cvlint.fix.reading.syntax import callee, is_name, known, require
from cvlint.fix.reading.usage import destinations, taken_by
from cvlint.fix.reporting.printing import print_after
from cvlint.queries.captions import captioned_as_tuning
from cvlint.source.site import Site


def average_over_seeds(trace: Trace, choice: Choice) -> Iterator[Fix]:
    def build(patch: Patch) -> str:
        reports = [report for report, _ in trace.best_reports(choice)]
        require(reports)
        if collection := collection_of(choice.site):
            return _from_collection(patch, choice.site, collection, reports)
        return _from_best_so_far(patch, choice, reports)

    return offer(trace.document, build)


def _from_collection(
    patch: Patch, extreme: Site, collection: Site, reports: list[ScoreReport]
) -> str:
    scores = collection.text
    if callee(collection) == "values" or isinstance(collection.node, cst.GeneratorExp):
        scores = f"list({scores})"
    if captioned_as_tuning(reports):
        require(is_name(collection) or callee(collection) == "values")
        return _print_mean(patch, reports, scores)
    # `scores.index(max(scores))` looks the number up again.
    require(all(taken_by(use) != "index" for use in destinations(extreme)))
    patch.replace(extreme, f"{patch.spell('numpy.mean', extreme)}({scores})")
    return "report the mean over the seeds"


def _from_best_so_far(patch: Patch, choice: Choice, reports: list[ScoreReport]) -> str:
    kept = best_so_far(choice.site, known(choice.loop).site)
    scores = patch.free_name("scores", "seed_scores")
    collect = f"{scores}.append({kept.score.text})"
    if captioned_as_tuning(reports) or kept.keeps_more:
        require(is_name(kept.score) and surely_precedes(kept.start, reports[-1].site))
        patch.insert_after(kept.start, f"{scores} = []")
        patch.insert_before(kept.update, collect, above_comments=True)
        return _print_mean(patch, reports, scores)
    patch.replace(kept.start.statement, f"{scores} = []")
    patch.replace(kept.update, collect)
    for result in kept.results:
        patch.replace(result, f"{patch.spell('numpy.mean', result)}({scores})")
    return "report the mean over the seeds"


def _print_mean(patch: Patch, reports: list[ScoreReport], scores: str) -> str:
    mean, spread = (patch.spell(f"numpy.{name}", reports[-1].site) for name in ("mean", "std"))
    print_after(
        patch, reports, "Mean over seeds", f"{mean}({scores})", f"{spread}({scores}, ddof=1)"
    )
    return "also report the mean and the spread over the seeds"
