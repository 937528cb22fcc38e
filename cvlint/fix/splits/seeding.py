"""Seeds a splitter, unless the code relies on getting new folds each time."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from cvlint.domain.taint import Varied, having
from cvlint.domain.trace import Evaluation, Trace
from cvlint.findings import Fix
from cvlint.fix.editing.patch import Patch, offer
from cvlint.fix.reading.syntax import require
from cvlint.fix.splits.splitter_calls import set_seed
from cvlint.source.site import Site


def seed_splitter(evaluation: Evaluation) -> Iterator[Fix]:
    return offer(evaluation.trace.document, partial(_seed, evaluation), safe=True)


def _seed(evaluation: Evaluation, patch: Patch) -> str:
    require(not is_drawn_repeatedly(evaluation.trace, evaluation.splitter.site))
    set_seed(patch, evaluation.splitter)
    return "pass random_state=0"


def require_single_draw(evaluation: Evaluation) -> None:
    """A splitter that cannot shuffle would give every repeat the same folds."""
    splitter = evaluation.splitter
    require(not (splitter.seed and having(splitter.seed.marks, Varied)))
    require(not (splitter.draws_anew and is_drawn_repeatedly(evaluation.trace, splitter.site)))


def is_drawn_repeatedly(trace: Trace, made: Site) -> bool:
    """Whether a loop repeats the split to get new folds, which a fixed seed would prevent."""
    for evaluation in trace.evaluations:
        for each in evaluation.split.iterations if evaluation.splitter.site == made else ():
            varies_model = Varied(each.loop) in evaluation.fit.marks
            source = getattr(each.loop.site.node, "iter", None)
            is_count = each.loop.values or not source or "range(" in each.loop.site.at(source).text
            if is_count and not varies_model and not each.loop.split:
                return True
    return False
