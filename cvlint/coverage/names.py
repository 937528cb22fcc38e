"""The names that show, without any analysis, that code scores a model."""

from __future__ import annotations

from functools import lru_cache

from cvlint.libraries.models.index import trigger_words
from cvlint.libraries.names import words
from cvlint.libraries.signs import called_names
from cvlint.patterns import Pattern

_MODELLING_LIBRARIES = words(
    "pyspark.mllib synapse.ml sparknlp snowflake.ml bigframes.ml dask_ml "
    "autosklearn autokeras evalml supervised.automl ludwig "
    "neuralprophet aeon gluonts neuralforecast "
    "skforecast tsai river creme vowpalwabbit flax haiku equinox mxnet paddle mindspore chainer "
    "caffe theano lasagne tflearn cntk deepchem chemprop fasttext flair simpletransformers "
    "ultralytics detectron2 mmdet recbole lightfm turicreate Orange pygam ngboost ydf "
    "tensorflow_decision_forests lifelines pycox tabpfn ignite sagemaker.estimator"
)
UNMODELLED_LIBRARIES = _MODELLING_LIBRARIES - trigger_words()

_METRICS = (
    "(?:(?:balanced_|top_k_)?accuracy|f1|fbeta|precision|recall|roc_auc|average_precision|r2"
    "|explained_variance|cohen_kappa|jaccard|geometric_mean|cross_val|permutation_test)_score"
    "|(?:root_)?(?:mean|median)_(?:squared|absolute)(?:_log|_percentage)?_error|log_loss"
    "|brier_score_loss|matthews_corrcoef|confusion_matrix|classification_report|roc_curve"
    "|precision_recall_curve|precision_recall_fscore_support|concordance_index"
    "|(?:get|calc|calculate|compute)_(?:rms+l?e|s?mape|mae|accuracy|auc|metrics)"
    "|cross_validate|cross_validation|backtest|model_performance|leaderboard"
)
_METHODS = "score|evaluate|evaluate_generator"
_SCORING_NAME = Pattern(rf"\.?(?:{_METRICS})|\.(?:{_METHODS})")

_TRAINS = Pattern(r"\.(?:fit|train)\(")
_PREDICTS = Pattern(r"\.(?:predict|forecast)\w*\(")


def scores_a_model(text: str) -> bool:
    """Whether it does two of training, predicting and scoring, with whatever library."""
    signs = sum(bool(pattern.search(text)) for pattern in (_TRAINS, _PREDICTS))
    return signs == 2 or (signs == 1 and count_scoring_calls(text) > 0)


@lru_cache(maxsize=1024)
def is_scoring_name(called: str) -> bool:
    return bool(_SCORING_NAME.fullmatch(called))


def count_scoring_calls(text: str) -> int:
    return sum(map(is_scoring_name, called_names(text)))


def unmodelled_library(dotted: str) -> str | None:
    first, *rest = dotted.split(".", 2)
    names = (first, ".".join([first, *rest[:1]]))
    return next((name for name in names if name in UNMODELLED_LIBRARIES), None)
