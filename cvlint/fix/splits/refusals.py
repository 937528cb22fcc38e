"""Makes a split that scikit-learn refuses into one that it makes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from cvlint.findings import Fix
from cvlint.fix.editing.patch import Patch, offer
from cvlint.fix.reading.syntax import known, require
from cvlint.fix.splits.split_inputs import pass_groups
from cvlint.fix.splits.splitter_calls import MODULE, set_folds, set_shuffle
from cvlint.libraries.splitters import SPLITTERS
from cvlint.trace.evaluation import Evaluation
from cvlint.trace.events import Split, Via
from cvlint.trace.refusals import Cause, Refusal, refusals
from cvlint.trace.trace import Trace
from cvlint.trace.values import Scheme

Cure = Callable[[Trace, Refusal, Patch], str]


def make_split_possible(trace: Trace, refusal: Refusal) -> Iterator[Fix]:
    for cure in _CURES.get(refusal.cause, ()):
        yield from offer(trace.document, partial(cure, trace, refusal))


def _splits(trace: Trace, refusal: Refusal) -> list[Split]:
    return [split for split in trace.splits if split.splitter.site == refusal.splitter.site]


def _evaluations(trace: Trace, refusal: Refusal) -> list[Evaluation]:
    return [each for each in trace.evaluations if each.splitter.site == refusal.splitter.site]


def _require_all_refused(trace: Trace, refusal: Refusal) -> None:
    """A splitter that works for another of its uses stays as it is."""
    refused = {each.split for each in refusals(trace) if each.cause is refusal.cause}
    require(refused.issuperset(_splits(trace, refusal)))


def _five_folds(trace: Trace, refusal: Refusal, patch: Patch) -> str:
    set_folds(patch, refusal.splitter, 5)
    return "use 5 folds"


def _fewer_folds(trace: Trace, refusal: Refusal, patch: Patch) -> str:
    same = (each for each in refusals(trace) if each.splitter.site == refusal.splitter.site)
    limit = min(each.limit for each in same if each.limit)
    # Without groups, the most that works would leave single rows to test.
    folds = min(limit, 10) if refusal.splitter.grouped else min(limit // 2, 5)
    require(folds >= 2)
    set_folds(patch, refusal.splitter, folds)
    return f"use {folds} folds"


def _shuffle(trace: Trace, refusal: Refusal, patch: Patch) -> str:
    # Splitters that are written alike make the same folds, and have to go on doing so.
    own = refusal.splitter.site
    for twin in refusals(trace):
        site = twin.splitter.site
        is_alike = site.chunk.document is own.chunk.document and site.text == own.text
        if twin.cause is refusal.cause and is_alike:
            for each in _evaluations(trace, twin):
                in_blocks = each.grouping and each.grouping.in_blocks and not each.splitter.grouped
                require(not (each.forecast or in_blocks))
            set_shuffle(patch, twin.splitter)
    return "pass shuffle=True"


def _keep_order(name: str, trace: Trace, refusal: Refusal, patch: Patch) -> str:
    require(not any(each.disorder for each in _evaluations(trace, refusal)))
    patch.remove_argument(refusal.splitter.site, name)
    return f"keep the order of the rows, and remove {name}"


def _pass_groups(trace: Trace, refusal: Refusal, patch: Patch) -> str:
    evaluations = _evaluations(trace, refusal)
    require(evaluations)
    for split in _splits(trace, refusal):
        own = next((each for each in evaluations if each.split is split), evaluations[0])
        pass_groups(patch, split, own)
    is_inner = known(refusal.split).outer
    return "pass the groups on to the inner search" if is_inner else "pass the groups"


def _partition(trace: Trace, refusal: Refusal, patch: Patch) -> str:
    old = refusal.splitter
    require(old.scheme is not Scheme.TIME and not old.grouped)
    _require_all_refused(trace, refusal)
    name = "StratifiedKFold" if old.stratified else "KFold"
    patch.call_instead(old.site, f"{MODULE}.{name}")
    for unwanted in ("n_repeats", "test_size", "train_size"):
        patch.remove_argument(old.site, unwanted)
    if old.scheme is Scheme.RANDOM and not 2 <= (old.n_splits or 0) <= 10:
        set_folds(patch, old, 5)
    set_shuffle(patch, old)
    return f"use a shuffled {name}"


def _unstratify(trace: Trace, refusal: Refusal, patch: Patch) -> str:
    old = refusal.splitter
    _require_all_refused(trace, refusal)
    if known(refusal.split).via is Via.HOLD_OUT:
        patch.remove_argument(old.site, "stratify")
        return "remove stratify"
    name = old.name.replace("Stratified", "")
    require(name in SPLITTERS)
    patch.call_instead(old.site, f"{MODULE}.{name}")
    return f"use {name}"


_CURES: dict[Cause, tuple[Cure, ...]] = {
    Cause.ONE_FOLD: (_five_folds,),
    Cause.TOO_MANY_FOLDS: (_fewer_folds,),
    Cause.SEED_WITHOUT_SHUFFLE: (_shuffle, partial(_keep_order, "random_state")),
    Cause.STRATIFY_WITHOUT_SHUFFLE: (_shuffle, partial(_keep_order, "stratify")),
    Cause.NO_GROUPS: (_pass_groups,),
    Cause.NO_PARTITION: (_partition,),
    Cause.CONTINUOUS_TARGET: (_unstratify,),
}
