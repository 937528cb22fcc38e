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
