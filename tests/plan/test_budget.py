import pytest

from cvlint.plan.budget import cheaper

NESTED = "cross_val_score(GridSearchCV(Model(), grid, cv={inner}), X, y, cv={outer})"


def test_each_option_is_the_largest_that_a_run_keeps_within_the_budget(engines):
    [plan] = engines.plans(NESTED.format(outer=5, inner=5))
    assert list(cheaper(plan.terms, 70)) == [
        "3 inner folds (65 fits)",
        "3 outer folds (63 fits)",
        "2 settings (55 fits)",
    ]
    engines.plans(NESTED.format(outer=5, inner=3))
    assert len(engines.run().trained) == 65


@pytest.mark.parametrize(
    ("budget", "options"), [(40, ["3 outer and 3 inner folds (39 fits)"]), (17, [])]
)
def test_where_no_single_change_is_enough(engines, budget, options):
    [plan] = engines.plans(NESTED.format(outer=10, inner=10))
    assert list(cheaper(plan.terms, budget)) == options


def test_a_count_beyond_any_run_is_unknown(engines):
    [plan] = engines.plans(NESTED.format(outer=10**9, inner=10**9))
    assert plan.fits is None
