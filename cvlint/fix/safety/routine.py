"""A safe fix needs more than no known hazard: every use of what it changes must be routine."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

import libcst as cst

from cvlint.domain.taint import Prediction, Step, Summary, having
from cvlint.domain.uses import Operand, Usage, ValueUse
from cvlint.fix.reading.syntax import nodes_in
from cvlint.fix.safety.change import Change
from cvlint.fix.safety.hazard import Hazard, at
from cvlint.fix.safety.other_files import shuffles_alike_here
from cvlint.fix.safety.verbs import is_saving, is_showing, short_name
from cvlint.libraries.names import DRAWING_LIBRARIES, words
from cvlint.source.site import Site

_MODELLING = words(
    "fit fit_transform transform fit_resample predict predict_proba decision_function score "
    "evaluate split get_n_splits"
)
_CONVERSIONS = words("array asarray to_numpy ravel copy drop enumerate next tqdm len")
_SUMMARIES = words("mean std var median min max sum round abs sqrt float")
# Harmless for a random draw. On a block of rows, their results may stand for that block.
_DESCRIPTIONS = words(
    "value_counts bincount unique Counter describe head astype argmax where list tolist fillna "
    "sort_values groupby crosstab append extend concatenate concat range Series reshape"
)
_ATTRIBUTES = words(
    "shape values columns dtype dtypes iloc loc index best_score_ best_params_ best_estimator_ "
    "cv_results_ coef_ intercept_ feature_importances_ classes_ n_splits"
)


def unusual_uses(change: Change) -> Iterator[Hazard]:
    if change.freezes_a_draw:
        yield from _repeatable_draws(change)
    if change.old_splits:
        yield from _parallel_picks(change)
    was_random = bool(change.old_splits) and all(s.splitter.shuffle for s in change.old_splits)
    splitting = {split.call for split in change.new_splits}
    for use in change.uses.in_order:
        if use.usage in (Usage.GLOBAL, Usage.LOCAL) or use.site in splitting or is_showing(use):
            continue
        changed = list(change.changed_operands(use))
        is_routine = not changed or _is_routine(use, changed, was_random)
        is_routine = is_routine and not (changed and _may_need_bounds(use, changed))
        if not is_routine or not (was_random or _treats_folds_alike(change, use)):
            yield Hazard(f"{at(use.site)} may depend on what would change")


def _repeatable_draws(change: Change) -> Iterator[Hazard]:
    """New folds on each call or run may be the point, unless one place draws once and prints."""
    draws = Counter(split.splitter.site for split in change.new_splits)
    for split in change.after.splits:
        is_once = not (split.iterations or split.call.caller) and draws[split.splitter.site] == 1
        if split in change.new_splits and not is_once:
            yield Hazard(f"{at(split.call)} may be run again for new folds")
    for use in filter(is_saving, change.uses.in_order):
        yield Hazard(f"{at(use.site)} may collect the results of several runs")


def _parallel_picks(change: Change) -> Iterator[Hazard]:
    """Code can pick the rows of an old part from any list, by their place or by the same seed."""
    if any(call.keywords.get("frac") not in ("1", "1.0") for call in shuffles_alike_here(change)):
        yield Hazard("a shuffle with the same seed may be meant to pick the same rows")
    if any(split.splitter.shuffle is False for split in change.old_splits):
        for chunk in change.after.document.chunks:
            for node in filter(_is_row_slice, nodes_in(*chunk.statements)):
                yield Hazard(f"{at(Site(chunk, node))} may stand for the rows of one part")


def _is_row_slice(node: cst.CSTNode) -> bool:
    key = node.slice[0].slice if isinstance(node, cst.Subscript) else None
    return isinstance(key, cst.Slice) and bool(key.lower or key.upper)


def _may_need_bounds(use: ValueUse, changed: list[Operand]) -> bool:
    """Rows that other rows' minimum and maximum scaled go into a further transformer."""
    is_unbounded = any(
        "MinMax" in step.name and step.seen and not table.rows.is_within(step.seen)
        for operand in changed
        for table in operand.tables
        for step in having(table.marks, Step)
    )
    is_chain = any(model.core is not model for model, _ in use.operands[0].models)
    return is_unbounded and (is_chain or "transform" in short_name(use))


def _is_routine(use: ValueUse, changed: list[Operand], was_random: bool) -> bool:
    first, *rest = use.operands
    if use.usage is Usage.ATTRIBUTE:
        return use.name in _ATTRIBUTES or any(use.name in t.columns or t.rest for t in first.tables)
    if use.usage is Usage.READ_ITEM:
        return was_random or any(key.tables for key in rest) or _keeps_rows(use)
    if use.usage is Usage.WRITE_ITEM:
        return was_random or rest[0] in changed
    if use.usage is Usage.OPERATOR:
        return was_random or any(map(_holds_predictions, changed))
    name = short_name(use)
    if use.result.scores or use.result.models or use.name.startswith(tuple(DRAWING_LIBRARIES)):
        return True
    if name == "DataFrame":
        return was_random or "index" not in use.keywords
    is_summary = name in _SUMMARIES and (was_random or all(map(_holds_predictions, changed)))
    return is_summary or name in _MODELLING | _CONVERSIONS or (was_random and name in _DESCRIPTIONS)


def _keeps_rows(use: ValueUse) -> bool:
    pairs = zip(use.operands[0].tables, use.result.tables, strict=False)
    return all(whole.rows.key == taken.rows.key for whole, taken in pairs)


def _holds_predictions(operand: Operand) -> bool:
    return any(having(table.marks, Prediction) for table in operand.tables)


def _treats_folds_alike(change: Change, use: ValueUse) -> bool:
    """Contiguous folds may stand for sites or years, so code may tell them apart."""
    for operand in use.operands:
        if any(split in change.new_splits for split in operand.varies_with):
            # Only the `+ 1` that numbers the folds in a caption.
            return use.usage is Usage.OPERATOR and use.site.code.replace(" ", "").endswith("+1")
    is_by_fold = any(
        mark.summary is Summary.RAW
        and mark.score.is_by_fold
        # A list of whole cross-validations is in the order of their models.
        and not (operand.is_container and mark.score.per_fold)
        and mark.score.split in change.new_splits
        for operand in use.operands
        for mark in operand.scores
    )
    if not is_by_fold:
        return True
    if use.usage is Usage.OPERATOR:
        return not any(each.tables or each.is_container for each in use.operands if not each.scores)
    is_by_name = use.usage in (Usage.READ_ITEM, Usage.WRITE_ITEM) and bool(use.operands[1].texts)
    return is_by_name or short_name(use) in _SUMMARIES | {"append", "array", "len"}
