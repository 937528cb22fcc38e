"""Functions that turn predictions into a score."""

from __future__ import annotations

from cvlint.domain.taint import Statistic, StepKind, Varied, having
from cvlint.domain.values import (
    NONE,
    Const,
    External,
    Handle,
    Items,
    Rows,
    Seq,
    Unknown,
    Value,
    constant,
    tuple_of,
)
from cvlint.libraries.call import FUNCTIONS, Call, function, handle_method, table_key
from cvlint.libraries.scores.hand_metrics import as_metric, is_prediction
from cvlint.libraries.sklearn.fitting import score_predictions
from cvlint.libraries.tables.conversion import as_table, some_table

_SAME_NAME = (
    "log_loss matthews_corrcoef max_error confusion_matrix classification_report hamming_loss "
    "mean_squared_error mean_absolute_error root_mean_squared_error median_absolute_error "
    "mean_squared_log_error root_mean_squared_log_error mean_absolute_percentage_error "
    "precision_recall_fscore_support roc_curve precision_recall_curve det_curve"
)
_ENDING_IN_SCORE = (
    "accuracy balanced_accuracy f1 fbeta precision recall roc_auc average_precision r2 "
    "explained_variance cohen_kappa jaccard top_k_accuracy"
)
# Each function, with the name that scikit-learn has for it as a scorer.
METRICS = {
    **{f"sklearn.{name}": name for name in _SAME_NAME.split()},
    **{f"sklearn.{name}_score": name for name in _ENDING_IN_SCORE.split()},
    "sklearn.brier_score_loss": "brier_score",
    "sklearn.zero_one_loss": "accuracy",
    "sklearn.from_predictions": "plot",
    "imblearn.geometric_mean_score": "geometric_mean",
    "imblearn.classification_report_imbalanced": "classification_report",
}
_LOSSES = "cross_entropy nll_loss mse_loss l1_loss binary_cross_entropy smooth_l1_loss"
METRICS |= {f"torch.{name}": "loss" for name in _LOSSES.split()}
METRICS["torch.binary_cross_entropy_with_logits"] = "loss"
METRICS["lifelines.concordance_index"] = "concordance"


def _is_a_feature(column: Rows, truth: Value) -> bool:
    """Whether the "prediction" is a raw feature, in which case the metric ranks that column."""
    table = column.table
    is_raw = (
        not is_prediction(column) and not table.steps(StepKind.OPAQUE) and not table.is_synthetic
    )
    is_in_loop = table.rows.part is None and bool(having(table.marks, Varied))
    return (
        is_raw
        and isinstance(truth, Rows)
        and (truth.table.rows.key == table.rows.key or (is_in_loop and not table.single))
        and not table.column.inputs
    )


def measure(call: Call) -> Value:
    """Records a score. The truth and the predictions are accepted in either order."""
    metric = METRICS.get(call.name, "loss")
    given = [
        value
        for value in (
            call.get(0, "y_true", "input", "y1"),
            call.get(1, "y_pred", "y_score", "y_proba", "probas_pred", "target", "y2"),
        )
        if value is not None
    ]
    if len(given) < 2:
        return Unknown(call.marks)
    predicted, truth = (
        given if is_prediction(given[0]) and not is_prediction(given[1]) else given[::-1]
    )
    if is_prediction(truth):
        # Comparing two models' predictions gives no score.
        return Unknown()
    if isinstance(predicted, Rows) and _is_a_feature(predicted, truth):
        ranking = Statistic(call.short_name, call.site, predicted.table.rows, (), True, True)
        return Unknown((ranking,))
    average = call.constant(None, "average", "binary")
    if metric in ("f1", "precision", "recall") and average != "binary":
        metric = f"{metric}_{average if isinstance(average, str) else 'by_class'}"
    if metric == "classification_report" and predicted is given[0]:
        # With the arguments swapped, its supports count predictions instead of labels.
        metric += "_reversed"
    is_curve = metric.endswith("_curve")
    tables = some_table(predicted, call.site), as_table(truth, call.site)
    result = score_predictions(call, *tables, metric, is_curve)
    return tuple_of(result, result, Unknown()) if is_curve else result


FUNCTIONS.update(dict.fromkeys(METRICS, measure))


@function("torch", "CrossEntropyLoss NLLLoss MSELoss L1Loss BCELoss BCEWithLogitsLoss HuberLoss")
@function("torch", "SmoothL1Loss")
def loss_function(call: Call) -> Value:
    return Handle("loss", call.site)


handle_method("loss", "__call__")(measure)


@function("sksurv", "concordance_index_censored concordance_index_ipcw")
def concordance(call: Call) -> Value:
    given = [call.get(1, "event_time", "survival_test"), call.get(2, "estimate")]
    inner = Call(call.state, call.site, [value or Unknown() for value in given], {})
    return Seq(Items((measure(inner.on(NONE, "lifelines.concordance_index")),), complete=False))


@function("pandas", "crosstab")
def crosstab(call: Call) -> Value:
    sides = [is_prediction(value) for value in call.args[:2]]
    if sum(sides) == 1:
        return as_metric(call) or Unknown()
    # A test of independence ranks one column by the other.
    tables = [value.table for value in call.args[:2] if isinstance(value, Rows)]
    reads = tuple(table.column.identity for table in tables)
    if len(tables) < 2 or any(sides):
        return Unknown()
    return Unknown((Statistic("crosstab", call.site, tables[0].rows, reads, ranks_columns=True),))


@function("sksurv", "from_arrays")
def survival_labels(call: Call) -> Value:
    return Rows(some_table(call.get(1, "time"), call.site))


@function("surprise", "rmse mse mae fcp")
def rating_error(call: Call) -> Value:
    return score_predictions(call, some_table(call.first(), call.site), None, call.short_name)


@function("sklearn", "make_scorer get_scorer")
def make_scorer(call: Call) -> Value:
    given = call.first()
    name = METRICS.get(table_key(given.name)) if isinstance(given, External) else constant(given)
    return Handle("scorer", call.site, metric=NONE if "average" in call.keywords else Const(name))


@function("sklearn", "from_estimator plot_confusion_matrix plot_roc_curve")
def plot_from_estimator(call: Call) -> Value:
    state, site = call.state, call.site
    if len(call.args) >= 3:
        predicted = state.invoke(
            state.attribute(call.args[0], "predict", site), site, [call.args[1]]
        )
        score_predictions(call, some_table(predicted, site), as_table(call.args[2], site), "plot")
    return Unknown()
