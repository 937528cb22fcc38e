import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.decomposition import PCA
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from structural_programs import ARRAYS, FRAME, HOLD_OUT, RARE, cured, fixed, has_no_fix

X, y = make_classification(n_samples=120, flip_y=0.2, random_state=0)
VALIDATE = "scores = cross_val_score(SVC(), X, y)\nprint(scores.mean(), scores.std())\n"
TEST = "print(SVC().fit(X_train, y_train).score(X_test, y_test))\n"
NAMED = FRAME + 'X, y = df[["height"]], df["label"]\n'


@pytest.mark.parametrize(
    "step",
    [
        "X = StandardScaler().fit_transform(X)  # to unit size\n",
        "scaler = StandardScaler()\nX = scaler.fit_transform(X)\n",
        "scaler = StandardScaler().fit(X)\nX = scaler.transform(X)\n",
        "scaler = StandardScaler()\nscaler.fit(X)\nX = scaler.transform(X)\nprint(X[:2])\n",
        "X = StandardScaler().fit(X).transform(X)\n# ---\n",
        "X = (X - X.mean(axis=0)) / X.std(axis=0)\n",
        "middle = X.mean(axis=0)\nwidth = X.std(axis=0)\nX = (X - middle) / width\n",
    ],
)
def test_every_spelling_gives_the_scores_of_a_pipeline(tmp_path, step):
    fix = fixed(tmp_path, "CV201", ARRAYS, step, VALIDATE)
    expected = cross_val_score(make_pipeline(StandardScaler(), SVC()), X, y)
    assert np.array_equal(fix.variables["scores"], expected)
    assert np.array_equal(fix.variables["X"], X)
    assert not fix.safe


def test_a_chain_of_steps_keeps_its_order(tmp_path):
    steps = "X = StandardScaler().fit_transform(X)\nX = PCA(3).fit_transform(X)\n"
    text, variables = cured(tmp_path, ARRAYS, steps, VALIDATE)
    assert "make_pipeline(scaler, pca, SVC())" in text
    expected = cross_val_score(make_pipeline(StandardScaler(), PCA(3), SVC()), X, y)
    assert np.array_equal(variables["scores"], expected)


def test_a_sampler_and_a_scaler_need_two_kinds_of_pipeline(tmp_path):
    steps = "X, y = SMOTE(random_state=0).fit_resample(X, y)\nX = MinMaxScaler().fit_transform(X)\n"
    scoring = 'print(cross_val_score(SVC(), X, y, scoring="f1").mean())\n'
    text, variables = cured(tmp_path, RARE, steps, scoring)
    assert "make_imblearn_pipeline(smote, make_pipeline(scaler, SVC()))" in text
    assert len(variables["y"]) == 300


def test_a_final_model_still_gets_prepared_rows(tmp_path):
    step = "scaler = StandardScaler()\nX = scaler.fit_transform(X)\n"
    fix = fixed(tmp_path, "CV201", ARRAYS, step, VALIDATE, "final = SVC().fit(X, y)\n")
    assert "cross_val_score(make_pipeline(scaler, SVC()), X_raw, y)" in fix.text
    assert np.allclose(fix.variables["X"].std(axis=0), 1)


def test_a_transformer_that_is_inspected_stays_fitted(tmp_path):
    step = "pca = PCA(3)\nX = pca.fit_transform(X)\nprint(pca.explained_variance_ratio_)\n"
    assert "\npca.fit(X)\n" in fixed(tmp_path, "CV201", ARRAYS, step, VALIDATE).text


def test_inside_a_function(tmp_path):
    function = """
        def evaluate(rows, labels, k):
            best = SelectKBest(k=k).fit_transform(rows, labels)
            return cross_val_score(SVC(), best, labels).mean()

        print(evaluate(X, y, 3))
        """
    fix = fixed(tmp_path, "CV202", ARRAYS, function)
    assert "    selector = SelectKBest(k=k)\n" in fix.text


def test_one_import_serves_all_cells(tmp_path):
    again = "# ---\nfrom sklearn.svm import NuSVC\nprint(cross_val_score(NuSVC(), X, y))\n"
    fix = fixed(tmp_path, "CV201", ARRAYS, "X = PCA(3).fit_transform(X)\n", VALIDATE, again)
    assert fix.text.count("import make_pipeline") == 1


@pytest.mark.parametrize(
    "search",
    [
        'search = GridSearchCV(SVC(), {"C": [1, 10]})\n',
        "grid = dict(C=[1, 10])\nsearch = GridSearchCV(estimator=SVC(), param_grid=grid)\n",
        'search = GridSearchCV(SVC(), [{"C": [1]}, {"C": [10], "kernel": ["linear"]}])\n',
        'grids = {"svm": {"C": [1, 10]}}\nsearch = GridSearchCV(SVC(), grids["svm"])\n',
    ],
)
def test_a_search_gets_its_keys_renamed_and_raw_rows(tmp_path, search):
    steps = """
        scaler = StandardScaler()
        X_train = scaler.fit_transform(X_train)
        X_test = scaler.transform(X_test)
        """
    uses = """
        search.fit(X_train, y_train)
        best_c = search.best_params_["C"]
        model = search.best_estimator_
        print(accuracy_score(y_test, model.predict(X_test)))
        """
    fix = fixed(tmp_path, "CV201", ARRAYS, HOLD_OUT, steps, search, uses)
    assert fix.variables["best_c"] in (1, 10)
    assert "transform" not in fix.text


def test_behind_a_hold_out_the_scaler_sees_only_training_rows(tmp_path):
    fix = fixed(tmp_path, "CV201", ARRAYS, "X = MinMaxScaler().fit_transform(X)\n", HOLD_OUT, TEST)
    assert fix.variables["scaler"].n_samples_seen_ == 90


def test_a_frame_stays_a_frame_in_step_with_its_labels(tmp_path):
    step = "X = pd.DataFrame(MinMaxScaler().fit_transform(X), columns=X.columns)\n"
    variables = fixed(tmp_path, "CV201", NAMED, step, HOLD_OUT, TEST).variables
    assert variables["X_test"]["height"].index.equals(variables["y_test"].index)


def test_a_selector_gets_the_training_labels(tmp_path):
    step = "X = SelectKBest(k=3).fit_transform(X, y)\n"
    fix = fixed(tmp_path, "CV202", ARRAYS, step, HOLD_OUT, TEST)
    assert "X_train = selector.fit_transform(X_train, y_train)\n" in fix.text


def test_a_sampler_behind_a_hold_out_leaves_the_test_rows_rare(tmp_path):
    source = """
        X_more, y_more = SMOTE(random_state=0).fit_resample(X, y)
        X_train, X_test, y_train, y_test = train_test_split(X_more, y_more, stratify=y_more)
        print(f1_score(y_test, SVC().fit(X_train, y_train).predict(X_test)))
        """
    variables = fixed(tmp_path, "CV203", RARE, source).variables
    assert variables["y_train"].mean() == 0.5
    assert variables["y_test"].mean() < 0.25


@pytest.mark.parametrize(("rows", "taken"), [(ARRAYS, "X[train]"), (NAMED, "X.iloc[train]")])
def test_a_fold_loop_fits_the_step_in_each_fold(tmp_path, rows, taken):
    loop = """
        X = StandardScaler().fit_transform(X)
        for train, test in StratifiedKFold(4, shuffle=True, random_state=0).split(X, y):
            X_train, X_test = X[train], X[test]
            y_train, y_test = y[train], y[test]
            print(SVC().fit(X_train, y_train).score(X_test, y_test))
        """
    fix = fixed(tmp_path, "CV201", rows, loop)
    assert taken in fix.text
    assert fix.variables["scaler"].n_samples_seen_ == 90


def test_a_step_before_a_hold_out_and_a_search_takes_two_fixes(tmp_path):
    search = """
        search = GridSearchCV(SVC(), {"C": [1, 10]}).fit(X_train, y_train)
        print(search.score(X_test, y_test))
        """
    text, _ = cured(tmp_path, ARRAYS, "X = MinMaxScaler().fit_transform(X)\n", HOLD_OUT, search)
    assert '"model__C"' in text
    assert "transform" not in text


@pytest.mark.parametrize(
    "ranking",
    [
        "X = X[:, np.argsort(forest.feature_importances_)[-4:]]\n",
        "order = forest.feature_importances_.argsort()[::-1]\nX = X[:, order[:4]]\n",
    ],
)
def test_a_ranking_becomes_a_selector_of_as_many_columns(tmp_path, ranking):
    forest = "forest = RandomForestClassifier(5, random_state=0).fit(X, y)\n"
    fix = fixed(tmp_path, "CV202", ARRAYS, forest, ranking, VALIDATE)
    assert fix.variables["selector"].fit_transform(X, y).shape == (120, 4)
    assert "argsort" not in fix.text


def test_the_mask_of_a_selector(tmp_path):
    step = "rfe = RFE(LogisticRegression(), step=5).fit(X, y)\nX = X[:, rfe.support_]\n"
    assert "make_pipeline(rfe, SVC())" in fixed(tmp_path, "CV202", ARRAYS, step, VALIDATE).text


def test_a_step_that_is_fitted_on_all_rows_after_the_split(tmp_path):
    source = """
        scaler = MinMaxScaler().fit(X)
        model = SVC().fit(scaler.transform(X_train), y_train)
        print(model.score(scaler.transform(X_test), y_test))
        """
    fix = fixed(tmp_path, "CV201", ARRAYS, HOLD_OUT, source)
    assert fix.variables["scaler"].n_samples_seen_ == 90


def test_resampled_test_rows_are_left_alone(tmp_path):
    step = "X_even, y_even = SMOTE().fit_resample(X_test, y_test)\n"
    scoring = "print(f1_score(y_even, SVC().fit(X_train, y_train).predict(X_even)))\n"
    assert "SMOTE" not in fixed(tmp_path, "CV203", RARE, HOLD_OUT, step, scoring).text


SCALE = "scaler = StandardScaler()\nX = scaler.fit_transform(X)\n"
SEARCH = 'search = GridSearchCV(SVC(), {"C": [1, 10]}).fit(X, y)\n'
REFUSED = {
    "no transform method": ("X = TSNE().fit_transform(X)\n", VALIDATE),
    "changed afterwards": (SCALE, "X[X > 3] = 3\n", VALIDATE),
    "only sometimes done": ("if input():\n    X = PCA(3).fit_transform(X)\n", VALIDATE),
    "refitted on the labels": (SCALE, "scaler.fit(y.reshape(-1, 1))\n", HOLD_OUT, TEST),
    "all rows used after a hold-out": (SCALE, HOLD_OUT, TEST, "SVC().fit(X, y)\n"),
    "settings reused": (SCALE, SEARCH, "print(SVC(**search.best_params_))\n"),
    "winner looked into": (SCALE, SEARCH, "print(search.best_estimator_.support_)\n"),
    "fit arguments": (SCALE, 'print(cross_val_score(SVC(), X, y, params={"sample_weight": y}))\n'),
    "alone under a cell magic": (
        "scaler = StandardScaler()\n# ---\n%%time\nX = scaler.fit_transform(X)\n# ---\n",
        VALIDATE,
    ),
    "one mean of all columns": ("X = (X - X.mean()) / X.std()\n", VALIDATE),
}


@pytest.mark.parametrize("pieces", REFUSED.values(), ids=REFUSED)
def test_no_fix_where_the_meaning_would_change(tmp_path, pieces):
    assert has_no_fix(tmp_path, "CV201", ARRAYS, *pieces)


def test_no_pipeline_where_a_fold_has_too_few_rare_rows_for_smote(tmp_path):
    source = """
        X, y = make_classification(n_samples=140, weights=[0.95], flip_y=0, random_state=0)
        X, y = SMOTE().fit_resample(X, y)
        """
    assert has_no_fix(tmp_path, "CV203", source, VALIDATE)


def test_a_step_waits_for_the_validation_split_too(tmp_path):
    source = """
        X = SelectKBest(k=3).fit_transform(X, y)
        X_rest, X_test, y_rest, y_test = train_test_split(X, y, random_state=0)
        X_train, X_val, y_train, y_val = train_test_split(X_rest, y_rest, random_state=0)
        print(SVC().fit(X_train, y_train).score(X_val, y_val))
        """
    fix = fixed(tmp_path, "CV202", ARRAYS, source, TEST)
    assert "X_train = selector.fit_transform(X_train, y_train)\n" in fix.text
    assert fix.variables["X_val"].shape[1] == fix.variables["X_test"].shape[1] == 3


def test_a_model_with_unpacked_options_is_wrapped(tmp_path):
    source = """
        options = {"C": 2}
        X = StandardScaler().fit_transform(X)
        print(cross_val_score(SVC(**options), X, y))
        """
    assert "make_pipeline(scaler, SVC(**options))" in fixed(tmp_path, "CV201", ARRAYS, source).text


def test_only_a_pipeline_of_a_library_takes_one_more_step(tmp_path):
    source = """
        from app.pipeline import Pipeline
        X = StandardScaler().fit_transform(X)
        print(cross_val_score(Pipeline([1]), X, y))
        """
    own = "from sklearn.svm import SVC\ndef Pipeline(sizes):\n    return SVC(C=sum(sizes))\n"
    fix = fixed(tmp_path, "CV201", ARRAYS, source, files={"app/pipeline.py": own}, runs=False)
    assert "make_pipeline(scaler, Pipeline([1]))" in fix.text


@pytest.mark.parametrize(
    "source",
    [
        """
        Z = StandardScaler().fit_transform(X * 2)
        for train, test in KFold(5, shuffle=True, random_state=0).split(Z):
            X_train, X_test = Z[train], Z[test]
            print(SVC().fit(X_train, y[train]).score(X_test, y[test]))
        """,
        """
        X = StandardScaler().fit_transform(X
                                           .astype(float))
        print(cross_val_score(SVC(), X, y))
        SVC().fit(X, y)
        """,
    ],
    ids=["a product", "two rows"],
)
def test_raw_rows_that_leave_their_call_get_parentheses(tmp_path, source):
    text = fixed(tmp_path, "CV201", ARRAYS, source).text
    assert "(X * 2)[train]" in text or "X_raw = (X\n" in text


@pytest.mark.parametrize(
    "source",
    [
        """
        X = StandardScaler().fit_transform(df[["height"]])
        search = GridSearchCV(SVC(), {"C": [1, 2]}).fit(X, df["label"])
        key = "C"
        print(search.best_params_[key])
        """,
        """
        df = df.assign(port="a")
        df = df.fillna(df.mean(numeric_only=True))
        train, test = train_test_split(df, random_state=0)
        print(SVC().fit(train[["age"]], train["label"]).score(test[["age"]], test["label"]))
        """,
        """
        X = StandardScaler().fit_transform(df.pop("height").to_frame())
        print(cross_val_score(SVC(), X, df["label"]), cross_val_score(Ridge(), X, df["label"]))
        """,
    ],
    ids=["a setting looked up by a variable", "a frame that holds text", "rows that are popped"],
)
def test_no_fix_that_would_raise(tmp_path, source):
    assert has_no_fix(tmp_path, "CV201", FRAME, source)


def test_a_searched_step_of_the_same_class_keeps_its_name(tmp_path):
    source = """
        X = StandardScaler().fit_transform(X)
        grid = {"standardscaler__with_mean": [True, False]}
        GridSearchCV(make_pipeline(StandardScaler(), SVC()), grid).fit(X, y)
        """
    assert '"model__standardscaler__with_mean"' in fixed(tmp_path, "CV201", ARRAYS, source).text
