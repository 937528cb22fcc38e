"""What a call does with its arguments, as far as its name tells."""

from __future__ import annotations

from cvlint.domain.uses import Usage, ValueUse
from cvlint.domain.values import constant
from cvlint.libraries.io.printing import LOGGING_METHODS
from cvlint.libraries.names import words
from cvlint.patterns import Pattern

_CALLS = (Usage.LIBRARY_CALL, Usage.UNKNOWN_CALL)
_WRITES = Pattern(
    r"save|dump|write|export|upload|register|sink_|tofile|log_(?!loss|softmax)"
    r"|to_(?:csv|excel|parquet|pickle|feather|json|sql|hdf|html|xml|orc|stata|gbq|clipboard|latex)"
)
_READS = Pattern(r"load|read|scan_|genfromtxt|fromfile")
_TRACKERS = ("mlflow.", "wandb.")
_SHOWS = LOGGING_METHODS | words("display pprint format str repr")
# These match rows by label or by value, put them end to end, or only pass them along.
_BY_LABEL = words(
    "isin drop take merge join map reindex difference intersection union setdiff1d intersect1d "
    "in1d delete vstack concatenate append extend list tuple dict len Subset savez savez_compressed"
)
_PAIRS = words("zip enumerate DataFrame Series")

# Their results have an entry for each row of the fit, or point to such rows.
_BY_TRAINING_ROW = words(
    "kneighbors kneighbors_graph radius_neighbors radius_neighbors_graph support_ labels_ "
    "embedding_ transduction_ oob_prediction_ oob_decision_function_ estimators_samples_ "
    "negative_outlier_factor_ inlier_mask_ outliers_ resid fittedvalues"
)
_NON_NEGATIVE = words(
    "chi2 sqrt log log2 log10 boxcox entropy mean_squared_log_error NMF MiniBatchNMF "
    "LatentDirichletAllocation AdditiveChi2Sampler MultinomialNB ComplementNB CategoricalNB"
)
_CHECKS_ONLY_IN_FIT = words("MultinomialNB ComplementNB")


def short_name(use: ValueUse) -> str:
    return use.name.rpartition(".")[2] if use.usage in _CALLS else ""


def is_saving(use: ValueUse) -> bool:
    if use.usage not in _CALLS:
        return False
    # A callback may write checkpoints, and `print` may be given a file.
    writes_aside = "file" in use.keywords or "callbacks" in use.keywords
    return bool(_WRITES.match(short_name(use))) or writes_aside or use.name.startswith(_TRACKERS)


def is_loading(use: ValueUse) -> bool:
    return bool(_READS.match(short_name(use)))


def is_cache_test(use: ValueUse) -> bool:
    return short_name(use) in ("exists", "isfile", "is_file")


def is_showing(use: ValueUse) -> bool:
    return short_name(use) in _SHOWS


def is_position_free(use: ValueUse) -> bool:
    is_stacking = short_name(use) == "concat" and "axis" not in use.keywords
    return is_showing(use) or is_stacking or short_name(use) in _BY_LABEL


def is_by_training_row(use: ValueUse) -> bool:
    return use.usage in (Usage.ATTRIBUTE, *_CALLS) and use.name in _BY_TRAINING_ROW


def needs_non_negative(use: ValueUse) -> bool:
    parts = [part for model, _ in use.operands[0].models for part in model.parts()]
    models = {part.short_name for part in parts}
    if not short_name(use).startswith(("fit", "partial_fit")):
        models -= _CHECKS_ONLY_IN_FIT
    if short_name(use) in ("astype", "array", "asarray") or short_name(use).startswith("uint"):
        return "uint" in use.site.code
    is_box_cox = any(constant(v) == "box-cox" for part in parts for v in part.params.values())
    return is_box_cox or not _NON_NEGATIVE.isdisjoint({short_name(use), *models})


def is_pairing(use: ValueUse) -> bool:
    return short_name(use) in _PAIRS
