"""Questions about a trace that several rules or fixes share.

The names here are part of the rule API, which docs/writing-a-rule.md describes.
"""

from cvlint.data.facts import SharedColumn
from cvlint.data.outputs import saved_numbers
from cvlint.queries.captions import (
    HELD_OUT_WORDS,
    captioned_as_final,
    captioned_as_training,
    captioned_as_tuning,
    captioned_as_validation,
)
from cvlint.queries.impossible_splits import Refusal, impossible_splits_in
from cvlint.queries.leaks import Leak, feature_steps, fills_nothing, leaks_in, reads_labels
from cvlint.queries.malformed_folds import Defect, defects_in
from cvlint.queries.suitability import (
    Disorder,
    Grouping,
    Imbalance,
    Reason,
    disorder_of,
    forecast_of,
    grouping_of,
    imbalance_of,
)
from cvlint.queries.time_order import against_time, is_in_time_order
from cvlint.queries.winners import (
    ChoiceOutcome,
    is_scored_independently,
    later_results,
    leaves_test_rows,
    mean_is_shown,
    repeats_winning_settings,
)

__all__ = [
    "HELD_OUT_WORDS",
    "ChoiceOutcome",
    "Defect",
    "Disorder",
    "Grouping",
    "Imbalance",
    "Leak",
    "Reason",
    "Refusal",
    "SharedColumn",
    "against_time",
    "captioned_as_final",
    "captioned_as_training",
    "captioned_as_tuning",
    "captioned_as_validation",
    "defects_in",
    "disorder_of",
    "feature_steps",
    "fills_nothing",
    "forecast_of",
    "grouping_of",
    "imbalance_of",
    "impossible_splits_in",
    "is_in_time_order",
    "is_scored_independently",
    "later_results",
    "leaks_in",
    "leaves_test_rows",
    "mean_is_shown",
    "reads_labels",
    "repeats_winning_settings",
    "saved_numbers",
]
