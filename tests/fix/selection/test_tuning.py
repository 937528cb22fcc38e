import pytest
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.svm import SVC

from structural_programs import ARRAYS, HOLD_OUT, cured, fixed, has_no_fix

X, y = make_classification(n_samples=120, flip_y=0.2, random_state=0)
NESTED = cross_val_score(GridSearchCV(SVC(), {"C": [0.1, 1, 10]}, cv=3), X, y, cv=3).mean()
SEARCH = 'search = GridSearchCV(SVC(), {"C": [0.1, 1, 10]}, cv=3)\n'
FIT = "search.fit(X, y)\n"
REPORT = 'print("accuracy", search.best_score_)\n'
SWEEPS = [
    """
    means = []
    for c in [0.1, 1, 10]:
        means.append(np.mean(cross_val_score(SVC(C=c), X, y, cv=3)))
    print("accuracy", max(means))
    """,
    """
    means = {c: cross_val_score(SVC(C=c), X, y, cv=3).mean() for c in (0.1, 1, 10)}
    print("accuracy", max(means.values()))
    """,
    """
    top = 0
    for c in np.logspace(-1, 1, 3):
        model = SVC(C=c)
        scores = cross_val_score(model, X, y, cv=3)
        if scores.mean() > top:
            top = scores.mean()
    print("accuracy", top)
    """,
]


@pytest.mark.parametrize(
    "source", [SEARCH + FIT + REPORT, SEARCH + FIT + "# ---\n" + REPORT, *SWEEPS]
)
def test_the_nested_score_is_reported(tmp_path, source):
    fix = fixed(tmp_path, "CV301", ARRAYS, source)
    assert fix.output == f"accuracy {NESTED}\n"
    assert "for c" not in fix.text


def test_a_sweep_that_is_read_elsewhere_stays(tmp_path):
    fix = fixed(tmp_path, "CV301", ARRAYS, SWEEPS[0], "count = len(means)\n")
    assert fix.variables["count"] == 3


def test_a_score_that_is_called_the_best_stays_beside_the_nested_one(tmp_path):
    report = REPORT.replace("accuracy", "Best score")
    best, nested = fixed(tmp_path, "CV301", ARRAYS, SEARCH, FIT, report).output.splitlines()
    assert best.startswith("Best score")
    assert nested.startswith(f"Nested CV score: {NESTED:.3f} +/- ")


def test_a_table_of_best_scores_gets_a_column(tmp_path):
    table = """
        rows = [{"model": "svm", "best_score": search.best_score_}]
        table = pd.DataFrame(rows, columns=["model", "best_score"])
        print(table)
        """
    fix = fixed(tmp_path, "CV301", ARRAYS, SEARCH, FIT, table)
    assert fix.variables["table"]["nested_score"][0] == NESTED


GROUPED = """
    groups = np.arange(120) % 12
    search = GridSearchCV(SVC(), {"C": [1, 10]}, cv=GroupKFold(3))
    search.fit(X, y, groups=groups)
    """


def test_groups_reach_both_levels(tmp_path):
    fix = fixed(tmp_path, "CV301", ARRAYS, GROUPED, REPORT)
    assert 'groups=groups, params={"groups": groups}' in fix.text


def test_a_scaler_and_a_best_score_converge(tmp_path):
    step = "scaler = StandardScaler()\nscaled = scaler.fit_transform(X)\n"
    text, _ = cured(tmp_path, ARRAYS, step, SEARCH, "search.fit(scaled, y)\n", REPORT)
    assert "cross_val_score(search, X, y, cv=3)" in text


def test_folds_are_mended_before_they_are_nested(tmp_path):
    iris = "X, y = load_iris(return_X_y=True)\n"
    _, variables = cured(tmp_path, iris, SEARCH.replace("cv=3", "cv=KFold(3)"), FIT, REPORT)
    assert variables["nested_scores"].min() > 0.8


@pytest.mark.parametrize(
    "source",
    [
        SEARCH.replace("cv=3", "refit=False") + FIT + REPORT,
        SEARCH.replace("cv=3", "cv=list(StratifiedKFold(3).split(X, y))") + FIT + REPORT,
        SEARCH + "search.fit(X, y, sample_weight=y + 1)\n" + REPORT,
        SWEEPS[1].replace(".mean()", ".mean() * 100"),
        SWEEPS[1].replace("C=c", "C=10**c"),
    ],
    ids=["no refit", "folds as row numbers", "weights", "in percent", "a computed setting"],
)
def test_no_nesting_where_it_would_fail_or_say_something_else(tmp_path, source):
    assert has_no_fix(tmp_path, "CV301", ARRAYS, source)


@pytest.mark.parametrize("winner", ["search.best_estimator_", "SVC(**search.best_params_)"])
def test_the_search_is_cross_validated_in_place_of_its_winner(tmp_path, winner):
    again = f"model = {winner}\nprint(cross_val_score(model, X, y, cv=3).mean())\n"
    assert fixed(tmp_path, "CV302", ARRAYS, SEARCH, FIT, again).output == f"{NESTED}\n"


def test_the_metric_of_the_winner_is_kept(tmp_path):
    search = SEARCH.replace("cv=3", 'scoring="roc_auc"')
    again = "print(cross_val_score(search.best_estimator_, X, y).mean())\n"
    assert 'scoring="accuracy"' in fixed(tmp_path, "CV302", ARRAYS, search, FIT, again).text


def test_the_inner_search_gets_its_groups(tmp_path):
    again = (
        "print(cross_val_score(search.best_estimator_, X, y, cv=GroupKFold(3), groups=groups))\n"
    )
    assert 'params={"groups": groups}' in fixed(tmp_path, "CV302", ARRAYS, GROUPED, again).text


def test_a_winner_with_other_settings_is_not_the_search(tmp_path):
    again = 'print(cross_val_score(SVC(kernel="poly", **search.best_params_), X, y).mean())\n'
    assert has_no_fix(tmp_path, "CV302", ARRAYS, SEARCH, FIT, again)


@pytest.mark.parametrize("pieces", [(HOLD_OUT, SEARCH, FIT), (SEARCH, FIT, HOLD_OUT)])
def test_a_search_is_kept_from_the_test_rows(tmp_path, pieces):
    scoring = "print(SVC(**search.best_params_).fit(X_train, y_train).score(X_test, y_test))\n"
    fix = fixed(tmp_path, "CV303", ARRAYS, *pieces, scoring)
    assert fix.variables["search"].best_estimator_.shape_fit_ == (90, 20)


@pytest.mark.parametrize(
    "choosing",
    [
        """
        scores = {}
        for c in (0.1, 1, 10, 100):
            guesses = SVC(C=c).fit(X_train, y_train).predict(X_test)
            scores[c] = accuracy_score(y_test, guesses)
        c = max(scores, key=scores.get)
        """,
        """
        import optuna

        def objective(trial):
            model = SVC(C=trial.suggest_float("c", 0.1, 10)).fit(X_train, y_train)
            return model.score(X_test, y_test)

        study = optuna.create_study(direction="maximize")
        study.optimize(objective, n_trials=3)
        c = study.best_params["c"]
        """,
    ],
    ids=["a loop", "an objective"],
)
def test_a_setting_is_chosen_on_a_validation_split(tmp_path, choosing):
    scoring = "print(SVC(C=c).fit(X_train, y_train).score(X_test, y_test))\n"
    fix = fixed(tmp_path, "CV303", ARRAYS, HOLD_OUT, choosing, scoring)
    assert fix.text.count("X_test") == 2
    assert len(fix.variables["X_val"]) == 18


def test_no_validation_split_of_rows_whose_labels_a_selector_has_seen(tmp_path):
    source = """
        selector = SelectKBest(k=3).fit(X_train, y_train)
        X_train, X_test = selector.transform(X_train), selector.transform(X_test)
        scores = {}
        for c in (0.1, 1, 10, 100):
            scores[c] = SVC(C=c).fit(X_train, y_train).score(X_test, y_test)
        c = max(scores, key=scores.get)
        print(SVC(C=c).fit(X_train, y_train).score(X_test, y_test))
        """
    assert has_no_fix(tmp_path, "CV303", ARRAYS, HOLD_OUT, source)


def test_the_values_of_a_bare_tuple_stay_together(tmp_path):
    source = """
        scores = []
        for c in 1, 2, 3:
            scores.append(cross_val_score(SVC(C=c), X, y).mean())
        print("Accuracy", max(scores))
        """
    assert '{"C": (1, 2, 3)}' in fixed(tmp_path, "CV301", ARRAYS, source).text
