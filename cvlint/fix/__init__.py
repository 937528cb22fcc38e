"""Edits that cure findings. Each is imported when it is first called, which many runs never do."""

from typing import TYPE_CHECKING

from cvlint import lazy_exports

if TYPE_CHECKING:
    from cvlint.fix.comparisons import share_folds as share_folds
    from cvlint.fix.comparisons import use_paired_test as use_paired_test
    from cvlint.fix.consistency import add_missing_step as add_missing_step
    from cvlint.fix.consistency import reuse_training_step as reuse_training_step
    from cvlint.fix.copies import split_before_copying as split_before_copying
    from cvlint.fix.defects import mend_folds as mend_folds
    from cvlint.fix.every_fold import report_mean_of_folds as report_mean_of_folds
    from cvlint.fix.every_fold import score_every_fold as score_every_fold
    from cvlint.fix.features import drop_target as drop_target
    from cvlint.fix.features import use_earlier_rows as use_earlier_rows
    from cvlint.fix.leave_one_out import replace_leave_one_out as replace_leave_one_out
    from cvlint.fix.networks import rebuild_in_loop as rebuild_in_loop
    from cvlint.fix.refusals import make_split_possible as make_split_possible
    from cvlint.fix.reports import cross_validate_instead as cross_validate_instead
    from cvlint.fix.reports import use_balanced_accuracy as use_balanced_accuracy
    from cvlint.fix.seeds import average_over_seeds as average_over_seeds
    from cvlint.fix.splitters import fit_splitter_to_rows as fit_splitter_to_rows
    from cvlint.fix.splitters import seed_splitter as seed_splitter
    from cvlint.fix.spread import add_spread as add_spread
    from cvlint.fix.spread import use_sample_std as use_sample_std
    from cvlint.fix.steps import move_into_training as move_into_training
    from cvlint.fix.training import fit_on_training_rows as fit_on_training_rows
    from cvlint.fix.tuning import cross_validate_search as cross_validate_search
    from cvlint.fix.tuning import nest_search as nest_search
    from cvlint.fix.tuning import tune_on_training_rows as tune_on_training_rows
    from cvlint.fix.validation import carve_validation_split as carve_validation_split

_EXPORTS = {
    "comparisons": ["share_folds", "use_paired_test"],
    "consistency": ["add_missing_step", "reuse_training_step"],
    "copies": ["split_before_copying"],
    "defects": ["mend_folds"],
    "every_fold": ["report_mean_of_folds", "score_every_fold"],
    "features": ["drop_target", "use_earlier_rows"],
    "leave_one_out": ["replace_leave_one_out"],
    "networks": ["rebuild_in_loop"],
    "refusals": ["make_split_possible"],
    "reports": ["cross_validate_instead", "use_balanced_accuracy"],
    "seeds": ["average_over_seeds"],
    "spread": ["add_spread", "use_sample_std"],
    "splitters": ["fit_splitter_to_rows", "seed_splitter"],
    "steps": ["move_into_training"],
    "training": ["fit_on_training_rows"],
    "tuning": ["cross_validate_search", "nest_search", "tune_on_training_rows"],
    "validation": ["carve_validation_split"],
}

if not TYPE_CHECKING:
    _load = lazy_exports(__name__, _EXPORTS)

    def __getattr__(name: str) -> object:
        if not any(name in names for names in _EXPORTS.values()):
            return _load(name)
        return lambda *args: _load(name)(*args)
