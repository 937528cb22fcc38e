import pytest

from structural_programs import ARRAYS, FRAME, HOLD_OUT, fixed, has_no_fix

SCORE = "print(model.score(X_test, y_test))\n"
FIT = "model = SVC().fit(X, y)\n"


@pytest.mark.parametrize(
    "pieces",
    [
        (HOLD_OUT, FIT),
        (HOLD_OUT, "model = SVC()\nmodel.fit(X_test, y_test)\n"),
        (FIT, "# ---\n# Hold some rows out.\n", HOLD_OUT),
    ],
    ids=["all rows", "test rows", "split later"],
)
def test_a_hold_out(tmp_path, pieces):
    fix = fixed(tmp_path, "CV205", ARRAYS, *pieces, SCORE)
    assert fix.variables["model"].shape_fit_ == (90, 20)


@pytest.mark.parametrize("taking", ["", "X_train = X.iloc[train]\n    "])
def test_a_fold_loop(tmp_path, taking):
    loop = f"""X, y = df[["height"]], df["label"]
for number, (train, test) in enumerate(StratifiedKFold(4, shuffle=True).split(X, y)):
    {taking}model = SVC().fit(X, y)
    print(model.score(X.iloc[test], y.iloc[test]))
"""
    assert fixed(tmp_path, "CV205", FRAME, loop).variables["model"].shape_fit_ == (90, 1)


@pytest.mark.parametrize(
    "pieces",
    [
        (FIT, SCORE, "answers = model.predict(np.load('new.npy'))\n"),
        ("model = SVC().fit(X_train, y_train)\nmodel.fit(X, y)\n", SCORE),
        ("model = SVC().fit(X, y, sample_weight=y + 1)\n", SCORE),
    ],
    ids=["asked about new rows", "refitted on purpose", "a weight for each row"],
)
def test_no_fix_for_a_model_that_needs_all_rows(tmp_path, pieces):
    assert has_no_fix(tmp_path, "CV205", ARRAYS, HOLD_OUT, *pieces)


@pytest.mark.parametrize("weights", ["np.ones(120)", '**{"sample_weight": np.ones(120)}'])
def test_no_fix_leaves_weights_for_all_rows(tmp_path, weights):
    source = f"print(SVC().fit(X, y, {weights}).score(X_test, y_test))\n"
    assert has_no_fix(tmp_path, "CV205", ARRAYS, HOLD_OUT, source)
