"""A step goes inside a search, so that the search's own folds are clean too."""

import pytest

from structural_programs import RARE, cured, has_no_fix

SEARCH = 'search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 9]}, scoring="f1")\n'
NESTED = 'print(cross_val_score(search, X, y, cv=3, scoring="f1"))\n'
SMOTE = "X, y = SMOTE(random_state=0).fit_resample(X, y)\n"
SELECT = "X = SelectKBest(k=3).fit_transform(X, y)\n"


@pytest.mark.parametrize("later", ["", "search.fit(X, y)\nprint(search.best_params_)\n"])
@pytest.mark.parametrize(
    ("step", "name"),
    [
        (SMOTE, "SMOTE"),
        (SELECT, "SelectKBest"),
        ("X = StandardScaler().fit_transform(X)\n", "StandardScaler"),
    ],
)
def test_the_step_goes_inside_a_search_that_is_cross_validated(tmp_path, step, name, later):
    text, found = cured(tmp_path, RARE, step, SEARCH, NESTED, later)
    steps = [type(each).__name__ for _, each in found["search"].estimator.steps]
    assert steps == [name, "KNeighborsClassifier"]
    assert found["X"].shape == (300, 20)
    assert "cross_val_score(search, X, y" in text


@pytest.mark.parametrize(
    "code",
    [
        SEARCH + "print(cross_val_score(make_pipeline(StandardScaler(), search), X, y))\n",
        SEARCH + NESTED + "search.fit(*load_iris(return_X_y=True))\n",
        "from sklearn.linear_model import LogisticRegressionCV\n"
        "print(cross_val_score(LogisticRegressionCV(), X, y))\n",
    ],
    ids=["behind another step", "also fitted on other rows", "folds of its own"],
)
def test_no_sampler_is_put_around_inner_folds(tmp_path, code):
    assert has_no_fix(tmp_path, "CV203", RARE, SMOTE, code)
