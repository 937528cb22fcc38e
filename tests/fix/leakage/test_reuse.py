"""`transform` takes the place of a second fit only where it is sure to run."""

import pytest

from structural_programs import ARRAYS, HOLD_OUT, fixed, has_no_fix

CODES = """
    from sklearn.compose import make_column_transformer
    from sklearn.preprocessing import OrdinalEncoder
    df = pd.read_csv("people.csv").dropna()
    df["town"] = [f"town {number % 70}" for number in range(len(df))]
    X, y = df[["age", "town"]], df["height"]
    """
REFIT = """
    X_train = prepare.fit_transform(X_train)
    X_test = prepare.fit_transform(X_test)
    print(Ridge().fit(X_train, y_train).score(X_test, y_test))
    """
SCORE = "print(model.score(scaler.fit_transform(X_test), y_test))\n"
START = "import os\nimport joblib\nscaler = StandardScaler()\n"
TRAIN = "SVC().fit(scaler.fit_transform(X_train), y_train)"


@pytest.mark.parametrize(
    "prepare",
    [
        'make_column_transformer((StandardScaler(), ["age"]), (OrdinalEncoder(), ["town"]))',
        'make_column_transformer((StandardScaler(), ["age"]), (OneHotEncoder(), ["town"]))',
        'make_column_transformer((StandardScaler(), ["age"]), remainder=OrdinalEncoder())',
        "make_pipeline(OrdinalEncoder(), StandardScaler())",
        "OrdinalEncoder()",
    ],
)
def test_an_encoder_is_unsafe_and_learns_to_take_new_categories(tmp_path, prepare):
    fix = fixed(tmp_path, "CV204", CODES, HOLD_OUT, f"prepare = {prepare}\n", REFIT)
    assert not fix.safe
    assert fix.variables["X_test"].shape[1] == fix.variables["X_train"].shape[1]


def test_a_transformer_without_an_encoder_is_safe(tmp_path):
    prepare = 'prepare = make_column_transformer((StandardScaler(), ["age"]))\n'
    assert fixed(tmp_path, "CV204", CODES, HOLD_OUT, prepare, REFIT).safe


@pytest.mark.parametrize(
    "training",
    [
        f'if os.path.exists("m"):\n    model = joblib.load("m")\nelse:\n    model = {TRAIN}\n',
        f'model = joblib.load("m") if os.path.exists("m") else {TRAIN}\n',
        f'try:\n    model = joblib.load("m")\nexcept OSError:\n    model = {TRAIN}\n',
        f'def get():\n    if os.path.exists("m"):\n        return joblib.load("m")\n'
        f"    return {TRAIN}\n\nmodel = get()\n",
    ],
    ids=["a branch", "an expression", "a handler", "an early return"],
)
def test_no_transform_where_a_cached_model_skips_the_fit(tmp_path, training):
    assert has_no_fix(tmp_path, "CV204", ARRAYS, HOLD_OUT, START, training, SCORE)


def test_a_helper_that_always_fits_is_enough(tmp_path):
    training = f"def get():\n    return {TRAIN}\n\nmodel = get()\n"
    found = fixed(tmp_path, "CV204", ARRAYS, HOLD_OUT, START, training, SCORE).variables
    assert found["scaler"].n_samples_seen_ == len(found["X_train"])
