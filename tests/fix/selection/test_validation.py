import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.utils.validation import has_fit_parameter

from structural_programs import ARRAYS, HOLD_OUT, cured, fixed, has_no_fix

SCORE = 'print("test accuracy", model.score(X_test, y_test))\n'
BOOSTER = "import xgboost\nmodel = xgboost.XGBClassifier(early_stopping_rounds=2, n_jobs=1)\n"
FIT = "model.fit(X_train, y_train, eval_set=[(X_test, y_test)], verbose=False)\n"


@pytest.mark.parametrize(
    "training",
    [
        BOOSTER + FIT,
        BOOSTER + FIT.replace("[(", "[(X_train, y_train), ("),
        pytest.param(
            "model = HistGradientBoostingClassifier(early_stopping=True, max_iter=3)\n"
            "model.fit(X_train, y_train, X_val=X_test, y_val=y_test)\n",
            marks=pytest.mark.skipif(
                not has_fit_parameter(HistGradientBoostingClassifier, "X_val"),
                reason="this scikit-learn cannot run the program before the fix either",
            ),
        ),
    ],
)
def test_stopping_watches_a_fifth_of_the_training_rows(tmp_path, training):
    fix = fixed(tmp_path, "CV304", ARRAYS, HOLD_OUT, training, SCORE)
    assert [len(fix.variables[name]) for name in ("X_fit", "X_val", "X_test")] == [72, 18, 30]
    assert fix.text.count("X_test") == 2


def test_rows_that_were_held_out_in_order_are_carved_in_order(tmp_path):
    split = HOLD_OUT.replace("random_state=0", "shuffle=False")
    variables = fixed(tmp_path, "CV304", ARRAYS, split, BOOSTER, FIT, SCORE).variables
    assert (variables["X_val"] == variables["X"][72:90]).all()


def test_two_models_share_one_validation_split(tmp_path):
    text, _ = cured(tmp_path, ARRAYS, HOLD_OUT, BOOSTER, FIT, SCORE, BOOSTER, FIT, SCORE)
    assert text.count("train_test_split(") == 2


@pytest.mark.parametrize(
    "training",
    [
        FIT.replace("verbose=False", "sample_weight=y_train + 1"),
        "X_train, y_train = SMOTE().fit_resample(X_train, y_train)\n" + FIT,
    ],
    ids=["a weight for each row", "resampled rows"],
)
def test_no_fix_where_the_training_rows_cannot_simply_be_cut(tmp_path, training):
    assert has_no_fix(tmp_path, "CV304", ARRAYS, HOLD_OUT, BOOSTER, training, SCORE)
