"""Dropping the target leaves each coefficient with its own name."""

import pytest

from structural_programs import fixed, has_no_fix

FIT = """
    df = pd.read_csv("people.csv").dropna()[["height", "age", "fare"]]
    X = df
    X_train, X_test, y_train, y_test = train_test_split(X, df["height"], random_state=0)
    model = Ridge().fit(X_train, y_train)
    print(model.score(X_test, y_test))
    """


@pytest.mark.parametrize(
    "pairing",
    [
        "named = dict(zip(df.columns, model.coef_))\n",
        "named = dict(zip(X.columns, model.coef_))\n",
        "named = pd.Series(model.coef_, index=df.columns).to_dict()\n",
        "names = df.columns.tolist()\nweights = model.coef_\nnamed = dict(zip(names, weights))\n",
        "named = {}\nfor i, name in enumerate(df.columns):\n    named[name] = model.coef_[i]\n",
        "named = {df.columns[i]: model.coef_[i] for i in np.argsort(model.coef_)}\n",
    ],
)
def test_names_go_on_matching_coefficients(tmp_path, pairing):
    found = fixed(tmp_path, "CV207", FIT, pairing).variables
    assert found["named"] == dict(zip(["age", "fare"], found["model"].coef_, strict=True))


@pytest.mark.parametrize(
    "code",
    [
        "print(model.coef_[1])\n",
        "weights = model.coef_\nprint(weights[1:])\n",
        "height, age, fare = model.coef_\n",
        "print(dict(zip(df.columns[:-1], model.coef_)))\n",
        "print(dict(zip(df, model.coef_)))\n",
        'names = ["height", "age", "fare"]\nprint(dict(zip(names, model.coef_)))\n',
        "names = df.columns\nprint(df[names], dict(zip(names, model.coef_)))\n",
        "print(X_test.iloc[:, 1].mean())\n",
    ],
)
def test_no_fix_where_a_position_would_mean_another_column(tmp_path, code):
    assert has_no_fix(tmp_path, "CV207", FIT, code)
