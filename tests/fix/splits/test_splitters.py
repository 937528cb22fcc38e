"""CV101 to CV104 and CV107: the splitter that fits the rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context

from cvlint import Session, read_document
from fix_proof import offered, prove, run, save
from structural_programs import FRAME, fixed

HEAD = """\
import numpy as np
import pandas as pd
from sklearn.datasets import load_iris, make_classification, make_regression
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, RepeatedKFold, ShuffleSplit
from sklearn.model_selection import cross_val_predict, cross_val_score, train_test_split
from sklearn.naive_bayes import GaussianNB
"""
IRIS = "X, y = load_iris(return_X_y=True)\n"
RARE = "X, y = make_classification(n_samples=600, weights=[0.95], flip_y=0, random_state=0)\n"
VISITS = 'visits = pd.read_csv("visits.csv")\nX, y = visits[["pulse"]], visits["weight"]\n'
SALES = 'sales = pd.read_csv("sales.csv").sort_values("date")\n'
FORECAST = SALES + (
    'sales["before"] = sales["units"].shift(1)\nsales = sales.dropna()\n'
    'X, y = sales[["before"]], sales["units"]\n'
)
SHUFFLED = "KFold(5, shuffle=True, random_state=1)"
HOLD_OUT = "X_train, X_test, y_train, y_test = train_test_split(X, y{})\n"
FIT = "print({}().fit(X_train, y_train).score(X_test, y_test))\n"


def data():
    rng = np.random.default_rng(0)
    patient = rng.integers(0, 60, size=600)
    visits = pd.DataFrame(rng.normal(size=(600, 2)), columns=["pulse", "weight"])
    visits = visits.assign(patient_id=patient, ill=(rng.random(600) < 0.05).astype(int))
    sales = pd.DataFrame(rng.normal(size=(200, 2)), columns=["price", "units"])
    sales["date"] = pd.date_range("2020-01-01", periods=200)
    sales["returned"] = (np.arange(200) % 17 == 3).astype(int)
    return {"visits.csv": visits.to_csv(index=False), "sales.csv": sales.to_csv(index=False)}


@pytest.fixture
def program(tmp_path):
    return lambda *parts: save(tmp_path, HEAD + "".join(parts), data())


def test_shuffling_a_bundled_data_set_is_safe_and_mends_the_score(program):
    score = "score = cross_val_score(GaussianNB(), X, y, cv=KFold(3)).mean()\nprint(score)\n"
    [fix] = prove(program(IRIS, score), "CV101")
    assert "KFold(3, shuffle=True, random_state=0)" in fix.text
    assert fix.safe
    assert fix.variables["score"] > 0.9


def test_rows_sorted_by_date_get_both_cures_and_neither_is_safe(program):
    score = 'print(cross_val_score(Ridge(), sales[["price"]], sales["units"], cv=4))\n'
    shuffled, timed = prove(program(SALES, score), "CV101")
    assert "KFold(n_splits=4, shuffle=True, random_state=0)" in shuffled.text
    assert "TimeSeriesSplit(n_splits=4)" in timed.text
    assert not (shuffled.safe or timed.safe)


def test_the_number_of_splits_becomes_the_splitter_that_was_meant(program):
    code = (
        f"folds = {SHUFFLED}.get_n_splits(sales)\n"
        'print(cross_val_score(Ridge(), sales[["price"]], sales["units"], cv=folds))\n'
    )
    fix = prove(program(SALES.replace("date", "units"), code), "CV101")[0]
    assert f"folds = {SHUFFLED}\n" in fix.text


def test_a_hold_out_in_file_order_is_shuffled(program):
    path = program(IRIS, HOLD_OUT.format(", shuffle=False"), FIT.format("GaussianNB"))
    [fix] = prove(path, "CV101")
    assert "(X, y, shuffle=True, random_state=0)" in fix.text


def test_rows_are_shuffled_before_they_are_sliced(program):
    cut = "# Cut.\nX_train, y_train = X[:100], y[:100]\nX_test, y_test = X[100:], y[100:]\n"
    [fix] = prove(program(IRIS, cut, FIT.format("GaussianNB")), "CV101")
    assert "X, y = shuffle(X, y, random_state=0)\n# Cut." in fix.text
    assert float(fix.output) > 0.9


def test_rows_are_shuffled_before_keras_takes_the_last_ones(program):
    code = """
import keras
net = keras.Sequential([keras.layers.Dense(3)])
print(net.fit(X, y, validation_split=0.2).history["val_loss"][-1])
"""
    [fix] = prove(program(IRIS, code), "CV101", runs=False)
    assert "X, y = shuffle(X, y, random_state=0)\nprint(net.fit(" in fix.text


def test_safe_fixes_that_drop_and_need_one_import_converge(program):
    code = f"""
print(cross_val_score(GaussianNB(), X, y, cv={SHUFFLED}, scoring="f1"))
{IRIS}
print(cross_val_score(Ridge(), X, y, cv=3))
"""
    assert len(run(Session().fix(read_document(program(RARE, code))))[0].splitlines()) == 2


def test_the_last_of_several_safe_fixes_drops_the_import(program):
    code = f"""
print(cross_val_score(GaussianNB(), X, y, cv={SHUFFLED}))
{RARE}
print(cross_val_score(GaussianNB(), X, y, cv={SHUFFLED}))
"""
    assert " KFold" not in Session().fix(read_document(program(RARE, code))).cells[0].text


def test_no_shuffle_leaves_another_array_out_of_step(program):
    cut = "X_train, y_train = X[:100], y[:100]\nX_test, y_test = X[100:], y[100:]\n"
    path = program(IRIS, "sizes = X[:, 0]\n", cut, FIT.format("GaussianNB"), "print(sizes[100:])\n")
    assert offered(path, "CV101") == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (SHUFFLED, f"Stratified{SHUFFLED}"),
        ("ShuffleSplit(3, random_state=0)", "StratifiedShuffleSplit(3, random_state=0)"),
        ("RepeatedKFold(n_repeats=2)", "RepeatedStratifiedKFold(n_repeats=2)"),
    ],
)
def test_the_stratified_twin_is_safe(program, old, new):
    [fix] = prove(program(RARE, f"print(cross_val_score(GaussianNB(), X, y, cv={old}))\n"), "CV102")
    assert f"cv={new}" in fix.text
    assert fix.safe


def test_a_fold_loop_in_a_function_gets_its_labels(program):
    code = f"""
def rare_rows(features, labels):
    for train, test in {SHUFFLED}.split(features):
        model = GaussianNB().fit(features[train], labels[train])
        print(model.score(features[test], labels[test]))
        yield labels[test].sum()

counts = list(rare_rows(X, y))
"""
    [fix] = prove(program(RARE, code), "CV102")
    assert ".split(features, labels)" in fix.text
    assert fix.variables["counts"] == [6] * 5


def test_labels_that_are_no_variable_are_taken_from_the_fit(program):
    code = f"""
rows = {{"X": X, "y": y}}
del X, y
for train, test in {SHUFFLED}.split(rows["X"]):
    model = GaussianNB().fit(rows["X"][train], rows["y"][train])
    print(model.score(rows["X"][test], rows["y"][test]))
"""
    [fix] = prove(program(RARE, code), "CV102")
    assert '.split(rows["X"], rows["y"])' in fix.text


def test_a_frame_that_is_split_whole_is_stratified_by_its_column(program):
    code = """
sales = pd.read_csv("sales.csv")
train, test = train_test_split(sales, random_state=0)
model = GaussianNB().fit(train[["price"]], train["returned"])
print(model.score(test[["price"]], test["returned"]))
"""
    [fix] = prove(program(code), "CV102")
    assert 'stratify=sales["returned"]' in fix.text


def test_two_calls_with_one_seed_stay_in_step(program):
    code = """
X_train, X_test = train_test_split(X, random_state=3)
y_train, y_test = train_test_split(y, random_state=3)
"""
    [fix] = prove(program(RARE, code, FIT.format("GaussianNB")), "CV102")
    assert fix.text.count("stratify=y") == 2


def test_a_splitter_shared_with_a_regression_stays_as_it_is(program):
    code = f"""
folds = {SHUFFLED}
print(cross_val_score(GaussianNB(), X, y, cv=folds))
A, b = make_regression(random_state=0)
print(cross_val_score(Ridge(), A, b, cv=folds))
"""
    [fix] = prove(program(RARE, code), "CV102")
    assert f"folds = {SHUFFLED}" in fix.text
    assert "StratifiedKFold(n_splits=5, shuffle=True, random_state=1)" in fix.text


def test_a_function_shared_with_a_regression_has_no_fix(program):
    code = f"""
def judge(model, X, y):
    print(cross_val_score(model, X, y, cv={SHUFFLED}))

judge(GaussianNB(), X, y)
judge(Ridge(), *make_regression(random_state=0))
"""
    assert offered(program(RARE, code), "CV102") == []


def test_a_splitter_that_goes_to_unseen_code_keeps_its_class(program):
    code = f"""
from elsewhere import draw
folds = {SHUFFLED}
print(cross_val_score(GaussianNB(), X, y, cv=folds))
draw(folds)
"""
    [fix] = prove(program(RARE, code), "CV102", runs=False)
    assert f"folds = {SHUFFLED}" in fix.text


def test_models_that_shared_their_folds_go_on_sharing_them(program):
    code = """
from sklearn.svm import SVR
X, y = sales[["price"]], sales["units"]
print(cross_val_score(Ridge(), X, y, cv=5), cross_val_score(SVR(), X, y, cv=5))
"""
    [fix] = prove(program(SALES.replace("date", "units"), code), "CV101")
    assert "cv=5" not in fix.text


def test_a_forecast_gets_folds_in_time(program):
    [fix] = prove(
        program(FORECAST, f"print(cross_val_score(Ridge(), X, y, cv={SHUFFLED}))\n"), "CV103"
    )
    assert "cv=TimeSeriesSplit(5))" in fix.text
    assert not fix.safe


def test_a_forecast_holds_out_its_last_rows(program):
    path = program(FORECAST, HOLD_OUT.format(", random_state=0"), FIT.format("Ridge"))
    [fix] = prove(path, "CV103")
    assert fix.variables["X_train"].index.max() < fix.variables["X_test"].index.min()


@pytest.mark.parametrize(
    "code",
    [
        "from sklearn.metrics import r2_score\n"
        "print(r2_score(y, cross_val_predict(Ridge(), X, y)))",
        "sales = sales.sample(frac=1)\n"
        'print(cross_val_score(Ridge(), sales[["before"]], sales["units"]))',
    ],
    ids=["every row needs a prediction", "the order is lost"],
)
def test_where_time_series_split_would_be_wrong_there_is_no_fix(program, code):
    assert offered(program(FORECAST, code), "CV103") == []


def test_groups_are_taken_from_the_frame(program):
    [fix] = prove(
        program(VISITS, f"print(cross_val_score(Ridge(), X, y, cv={SHUFFLED}))\n"), "CV104"
    )
    assert 'cv=GroupKFold(5), groups=visits["patient_id"])' in fix.text
    assert (fix.title, fix.safe) == ("use GroupKFold, grouped by patient_id", False)


def test_groups_and_rare_labels_get_one_splitter(program):
    code = f'print(cross_val_score(GaussianNB(), X, visits["ill"], cv={SHUFFLED}))\n'
    [fix] = prove(program(VISITS, code), "CV104")
    assert "StratifiedGroupKFold(5)" in fix.text


@pytest.mark.parametrize("routing", [False, True])
def test_groups_reach_the_inner_search(program, routing):
    code = f"""
from sklearn import set_config
set_config(enable_metadata_routing={routing})
search = GridSearchCV(Ridge(), {{"alpha": [1, 10]}}, cv=3)
print(cross_val_score(search, X, y, cv={SHUFFLED}))
"""
    with config_context():
        [fix] = prove(program(VISITS, code), "CV104")
    assert fix.text.count("GroupKFold(") == 2
    assert 'params={"groups": groups}' in fix.text


@pytest.mark.parametrize("arrays", ["X, y", "X.values, y.values"])
def test_a_hold_out_keeps_each_group_on_one_side(program, arrays):
    split = HOLD_OUT.format(", test_size=0.3").replace("(X, y", f"({arrays}")
    [fix] = prove(program(VISITS, split, FIT.format("Ridge")), "CV104")
    patients = fix.variables["visits"]["patient_id"]
    train, test = (set(patients[fix.variables[rows]]) for rows in ("train_rows", "test_rows"))
    assert (len(train), len(test), train & test) == (42, 18, set())


def test_a_search_in_a_fold_loop_gets_that_folds_groups(program):
    code = """
for train, test in GroupKFold(3).split(X, y, visits["patient_id"]):
    search = GridSearchCV(Ridge(), {"alpha": [1, 10]}, cv=3)
    search.fit(X.iloc[train], y.iloc[train])
    print(search.score(X.iloc[test], y.iloc[test]))
"""
    [fix] = prove(program(VISITS, code), "CV104")
    assert 'groups=visits["patient_id"].iloc[train])' in fix.text


def test_groups_follow_rows_that_were_filtered(program):
    code = f"""
visits = pd.read_csv("visits.csv")
low = visits[visits["pulse"] < 1][["pulse", "weight"]]
X, y = low[["pulse"]], low["weight"]
print(cross_val_score(Ridge(), X, y, cv={SHUFFLED}))
"""
    [fix] = prove(program(code), "CV104")
    assert 'groups=visits.loc[X.index, "patient_id"]' in fix.text


def test_a_group_column_that_is_gone_gives_no_fix(program):
    code = f"""
visits = pd.read_csv("visits.csv").drop(columns="patient_id")
print(cross_val_score(Ridge(), visits[["pulse"]], visits["weight"], cv={SHUFFLED}))
"""
    assert offered(program(code), "CV104") == []


def test_a_fix_spans_cells(program):
    cells = f"# ---\n{VISITS}# ---\nfolds = {SHUFFLED}\n# ---\n"
    [fix] = prove(program(cells, "cross_val_score(Ridge(), X, y, cv=folds)\n"), "CV104")
    assert fix.text.split("# ---\n")[2:] == [
        "folds = GroupKFold(5)\n",
        'cross_val_score(Ridge(), X, y, cv=folds, groups=visits["patient_id"])\n',
    ]


def test_a_seed_is_safe(program):
    [fix] = prove(program(IRIS, HOLD_OUT.format(""), FIT.format("GaussianNB")), "CV107")
    assert "(X, y, random_state=0)" in fix.text
    assert fix.safe


def test_repeats_get_no_seed_that_would_make_them_equal(program):
    loop = f"for _ in range(5):\n    {HOLD_OUT.format('')}    {FIT.format('GaussianNB')}"
    assert offered(program(IRIS, loop), "CV107") == []


def test_one_random_draw_becomes_as_many_folds_as_time_order_needs(tmp_path):
    source = """
        from sklearn.model_selection import ShuffleSplit
        df["lag"] = df["height"].shift(1)
        df = df.dropna()
        draw = ShuffleSplit(n_splits=1, random_state=0)
        print(cross_val_score(Ridge(), df[["lag"]], df["height"], cv=draw))
        """
    assert "TimeSeriesSplit(n_splits=5)" in fixed(tmp_path, "CV103", FRAME, source).text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "ShuffleSplit(random_state=0)",
            "GroupShuffleSplit(random_state=0, n_splits=10, test_size=0.1)",
        ),
        ("RepeatedKFold(n_splits=4, n_repeats=2, random_state=0)", "GroupKFold(n_splits=4)"),
    ],
)
def test_a_grouped_splitter_keeps_the_sizes_of_the_old_one(program, old, new):
    [fix] = prove(program(VISITS, f"print(cross_val_score(Ridge(), X, y, cv={old}))\n"), "CV104")
    assert f"cv={new}" in fix.text
