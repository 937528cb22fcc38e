"""Questions about a trace that several rules or fixes share.

The names here are part of the rule API, which docs/writing-a-rule.md describes.
"""

from cvlint.data.facts import SharedColumn
from cvlint.data.outputs import saved_numbers
from cvlint.queries.backtests import Timing, declared_for, entity_of, timing_of
from cvlint.queries.branches import are_exclusive
from cvlint.queries.captions import (
    HELD_OUT_WORDS,
    calls_rows_test,
    calls_rows_validation,
    captioned_as_final,
    captioned_as_test,
    captioned_as_training,
    captioned_as_tuning,
    captioned_as_validation,
)
from cvlint.queries.excuses import unless_excused
from cvlint.queries.impossible_splits import Refusal, impossible_splits_in
from cvlint.queries.leaks import Leak, feature_steps, fills_nothing, leaks_in, reads_labels
from cvlint.queries.malformed_folds import Defect, defects_in
from cvlint.queries.remade_rows import is_made_again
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
from cvlint.queries.two_files import two_files_of
from cvlint.queries.winners import (
    ChoiceOutcome,
    mean_is_shown,
    retyped_winner_scores,
    winner_scores,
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
    "Timing",
    "against_time",
    "are_exclusive",
    "calls_rows_test",
    "calls_rows_validation",
    "captioned_as_final",
    "captioned_as_test",
    "captioned_as_training",
    "captioned_as_tuning",
    "captioned_as_validation",
    "declared_for",
    "defects_in",
    "disorder_of",
    "entity_of",
    "feature_steps",
    "fills_nothing",
    "forecast_of",
    "grouping_of",
    "imbalance_of",
    "impossible_splits_in",
    "is_in_time_order",
    "is_made_again",
    "leaks_in",
    "mean_is_shown",
    "reads_labels",
    "retyped_winner_scores",
    "saved_numbers",
    "timing_of",
    "two_files_of",
    "unless_excused",
    "winner_scores",
]
