"""What the library tables know about an estimator, and about a metric by its name as a scorer."""

from enum import Flag, auto
from functools import cache
from typing import TYPE_CHECKING

# The names of the metrics of a classification start like this.
CLASS_METRICS = (
    "accuracy", "balanced_accuracy", "f1", "precision", "recall", "roc_", "log_loss",
    "confusion_matrix", "classification_report", "average_precision", "matthews",
)  # fmt: skip
NEEDS_SEVERAL_ROWS = frozenset(
    {"r2", "explained_variance", "roc_auc", "roc_auc_ovr", "roc_auc_ovo", "log_loss"}
    | {"matthews_corrcoef", "f1", "precision", "recall", "average_precision"}
)
# They need scores and not classes. "_of_labels" after one marks a scorer that gives it classes.
RANKING_METRICS = {
    "roc_auc": "ROC AUC",
    "roc_curve": "the ROC curve",
    "det_curve": "the DET curve",
    "average_precision": "average precision",
    "precision_recall_curve": "the precision-recall curve",
}
# Scorers that need no more than `predict`, and no choice of an average.
PLAIN_SCORERS = {
    "accuracy": None,
    "r2": None,
    "balanced_accuracy": "balanced_accuracy",
    "mean_absolute_error": "neg_mean_absolute_error",
    "mean_squared_error": "neg_mean_squared_error",
    "root_mean_squared_error": "neg_root_mean_squared_error",
}


class Trait(Flag):
    # `Flag` does these in Python, and handlers ask for traits all the time.
    __hash__ = object.__hash__
    if not TYPE_CHECKING:
        __and__, __or__ = cache(Flag.__and__), cache(Flag.__or__)
        __bool__, __contains__ = cache(Flag.__bool__), cache(Flag.__contains__)

    NONE = 0
    CLASSIFIER = auto()
    REGRESSOR = auto()
    UNSUPERVISED = auto()
    UNTAGGED = auto()  # a classifier that scikit-learn's `is_classifier` does not recognise
    SAMPLER = auto()
    PIPELINE = auto()
    COLUMNS = auto()  # its members work side by side, each on some columns
    SEARCH = auto()
    WRAPPER = auto()  # takes its task from the estimator that it is given
    OWN_CV = auto()
    TREES = auto()
    LEAST_SQUARES = auto()
    KEEPS_WEIGHTS = auto()
    WARM_START_LEAKS = auto()
    BASELINE = auto()
    FROZEN = auto()  # keeps its fit when it is cloned
    FORECASTS = auto()  # a time-series model, fitted on the target series itself
    LOOKS_BACK = auto()  # its `predict` takes any dates, also those that it was fitted on
    FITS_INSIDE = auto()  # its own `fit` fits many models
    FITS_ONLY_ONCE = auto()  # a transformer that cannot be applied to new rows
    EXPLAINS = auto()  # mostly used for inference, not for prediction
    KEEPS_BEST_ROUND = auto()  # by default, according to its evaluation set
    STOPS_ON_ANY_SET = auto()  # every evaluation set but the training one can end its training
    SORTS_ROWS = auto()  # a sampler that returns its rows sorted by class
    EVENS_CLASSES = auto()  # a sampler that by default makes all classes exactly as large
    KEEPS_COLUMNS = auto()  # a transformer that leaves each column where it is
    ONE_HOT = auto()
    BINARIZES = auto()  # a one-hot encoder that gives two classes a single column
    CROSS_FITS = auto()  # its `fit_transform` encodes each row from other folds
    VECTORIZER = auto()
    NUMBERS_CATEGORIES = auto()  # integer codes, which a refit on other categories silently shifts
    LEARNS_LITTLE = auto()  # its leak is minor, unless an option limits its vocabulary
