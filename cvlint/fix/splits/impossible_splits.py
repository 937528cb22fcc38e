"""Repairs a split that scikit-learn would reject with an error."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from cvlint.domain.events import Split, Via
from cvlint.domain.models import Scheme
from cvlint.domain.trace import Evaluation, Trace
from cvlint.findings import Fix
from cvlint.fix.editing.patch import Patch, offer
from cvlint.fix.reading.syntax import known, require
from cvlint.fix.splits.seeding import require_single_draw
from cvlint.fix.splits.sharing import serves_only
from cvlint.fix.splits.split_inputs import pass_groups
from cvlint.fix.splits.splitter_calls import UNSHUFFLED, USUAL_FOLDS, set_folds, set_shuffle
from cvlint.libraries.models.index import standard_splitters
from cvlint.queries.impossible_splits import Cause, Refusal, impossible_splits_in
from cvlint.queries.suitability import disorder_of, forecast_of, grouping_of
from cvlint.source.document import Document

Spelling = tuple[Cause, Document, str]


def make_split_possible(trace: Trace, refusal: Refusal) -> Iterator[Fix]:
    if refusal.cause in (Cause.SEED_WITHOUT_SHUFFLE, Cause.STRATIFY_WITHOUT_SHUFFLE):
        yield from trace.document.once(_shuffle_twins, trace, _spelling(refusal))
    if cure := _CURES.get(refusal.cause):
        yield from offer(trace.document, partial(cure, trace, refusal))


def _spelling(refusal: Refusal) -> Spelling:
    site = refusal.splitter.site
    return refusal.cause, site.chunk.document, site.text


def _refusals_by_spelling(trace: Trace) -> dict[Spelling, list[Refusal]]:
    found = defaultdict(list)
    for refusal in impossible_splits_in(trace):
        found[_spelling(refusal)].append(refusal)
    return found


def _twins(trace: Trace, spelling: Spelling) -> list[Refusal]:
    """The refusals, for one cause, of all the splitters that are written alike."""
    return trace.document.once(_refusals_by_spelling, trace)[spelling]


def _splits(trace: Trace, refusal: Refusal) -> list[Split]:
    return [split for split in trace.splits if split.splitter.site == refusal.splitter.site]


def _evaluations(trace: Trace, refusal: Refusal) -> list[Evaluation]:
    return [each for each in trace.evaluations if each.splitter.site == refusal.splitter.site]


def _require_all_refused(trace: Trace, refusal: Refusal) -> None:
    """A splitter that works for another of its uses stays as it is."""
    refused = {each.split for each in _twins(trace, _spelling(refusal))}
    splits, splitter = _splits(trace, refusal), refusal.splitter
    require(refused.issuperset(splits))
    require(splitter.name not in standard_splitters() or serves_only(splitter.site, splits))


def _usual_folds(trace: Trace, refusal: Refusal, patch: Patch) -> str:
    set_folds(patch, refusal.splitter, USUAL_FOLDS)
    return f"use {USUAL_FOLDS} folds"


def _fewer_folds(trace: Trace, refusal: Refusal, patch: Patch) -> str:
    twins = _twins(trace, _spelling(refusal))
    same = (each for each in twins if each.splitter.site == refusal.splitter.site)
    limit = min(each.limit for each in same if each.limit)
    # Without groups, the largest valid number would leave one row in a test fold.
    folds = min(limit, 10) if refusal.splitter.grouped else min(limit // 2, USUAL_FOLDS)
    require(folds >= 2)
    set_folds(patch, refusal.splitter, folds)
    return f"use {folds} folds"


def _shuffle_twins(trace: Trace, spelling: Spelling) -> list[Fix]:
    """One fix for all identically written splitters, so that they keep making the same folds."""

    def build(patch: Patch) -> str:
        twins = {each.splitter.site: each.splitter for each in _twins(trace, spelling)}
        for each in trace.evaluations:
            if each.splitter.site in twins:
                grouping = grouping_of(each)
                in_blocks = grouping and grouping.in_blocks and not each.splitter.grouped
                require(not (forecast_of(each) or in_blocks))
        for splitter in twins.values():
            require(splitter.name not in UNSHUFFLED)
            set_shuffle(patch, splitter)
        return "pass shuffle=True"

    return list(offer(trace.document, build))


def _keep_order(name: str, trace: Trace, refusal: Refusal, patch: Patch) -> str:
    require(not any(disorder_of(each) for each in _evaluations(trace, refusal)))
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
    patch.call_instead(old.site, f"sklearn.model_selection.{name}")
    for unwanted in ("n_repeats", "test_size", "train_size"):
        patch.remove_argument(old.site, unwanted)
    if old.scheme is Scheme.RANDOM and not 2 <= (old.n_splits or 0) <= 10:
        set_folds(patch, old, USUAL_FOLDS)
    set_shuffle(patch, old)
    return f"use a shuffled {name}"


def _unstratify(trace: Trace, refusal: Refusal, patch: Patch) -> str:
    old = refusal.splitter
    _require_all_refused(trace, refusal)
    if known(refusal.split).via is Via.HOLD_OUT:
        patch.remove_argument(old.site, "stratify")
        return "remove stratify"
    name = old.name.replace("Stratified", "")
    require(name in standard_splitters())
    if name in UNSHUFFLED:
        for each in _evaluations(trace, refusal):
            require_single_draw(each)
        patch.remove_argument(old.site, "shuffle", 1)
        patch.remove_argument(old.site, "random_state", 2)
    patch.call_instead(old.site, f"sklearn.model_selection.{name}")
    return f"use {name}"


_CURES: dict[Cause, Callable[[Trace, Refusal, Patch], str]] = {
    Cause.ONE_FOLD: _usual_folds,
    Cause.TOO_MANY_FOLDS: _fewer_folds,
    Cause.SEED_WITHOUT_SHUFFLE: partial(_keep_order, "random_state"),
    Cause.STRATIFY_WITHOUT_SHUFFLE: partial(_keep_order, "stratify"),
    Cause.NO_GROUPS: _pass_groups,
    Cause.NO_PARTITION: _partition,
    Cause.CONTINUOUS_TARGET: _unstratify,
}
