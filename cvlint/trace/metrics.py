"""What is known about a metric, by scikit-learn's name for it as a scorer."""

# The names of the metrics of a classification start like this.
CLASS_METRICS = (
    "accuracy", "balanced_accuracy", "f1", "precision", "recall", "roc_", "log_loss",
    "confusion_matrix", "classification_report", "average_precision", "matthews",
)  # fmt: skip
NEEDS_SEVERAL_ROWS = frozenset(
    {"r2", "explained_variance", "roc_auc", "roc_auc_ovr", "roc_auc_ovo", "log_loss"}
    | {"matthews_corrcoef", "f1", "precision", "recall", "average_precision"}
)
# Scorers that need no more than `predict`, and no choice of an average.
PLAIN_SCORERS = {
    "accuracy": None,
    "r2": None,
    "balanced_accuracy": "balanced_accuracy",
    "mean_absolute_error": "neg_mean_absolute_error",
    "mean_squared_error": "neg_mean_squared_error",
    "root_mean_squared_error": "neg_root_mean_squared_error",
}
