"""CV207 and CV208: the target and the future among the features."""

import numpy as np
import pandas as pd
import pytest

from fix_proof import offered, prove, save
from structural_programs import FRAME, HOLD_OUT, has_no_fix

HEAD = """\
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import TimeSeriesSplit, cross_val_score, train_test_split

cars = pd.read_csv("cars.csv")
y = cars["price"]
"""
SCORE = "score = cross_val_score(Ridge(), X, y).mean()\nprint(score)\n"
FORECAST = """
cars = cars.dropna()
print(cross_val_score(Ridge(), cars[["lag", "made"]], cars["price"], cv=TimeSeriesSplit()))
"""


@pytest.fixture
def program(tmp_path):
    values = np.random.default_rng(0).normal(size=(120, 3))
    cars = pd.DataFrame(values, columns=["age", "power", "price"]).assign(make=np.arange(120) % 2)
    return lambda source: save(tmp_path, HEAD + source, {"cars.csv": cars.to_csv(index=False)})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("X = cars", 'X = cars.drop(columns="price")'),
        ("X = cars.values", 'X = cars.drop(columns="price").values'),
        ('X = cars[["age", "price", "power"]]', 'X = cars[["age", "power"]]'),
        ('X = cars.drop("age", axis=1)', 'X = cars.drop(["age", "price"], axis=1)'),
        ('X = cars.drop(columns=["age"])', 'X = cars.drop(columns=["age", "price"])'),
        ('used = ["age", "price"]\nX = cars[used + ["power"]]', 'used = ["age"]\n'),
        (
            'used = ["age", "price"]\nprint(used)\nX = cars[used]',
            'cars[used].drop(columns="price")',
        ),
    ],
)
def test_the_target_is_dropped_where_the_features_are_chosen(program, old, new):
    [fix] = prove(program(f"{old}\n{SCORE}"), "CV207")
    assert new in fix.text
    assert fix.variables["score"] < 0.1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('["age", "price"]', '["age"]'),
        ('[c for c in cars.columns if c not in ["make"]]', 'not in ["make", "price"]]'),
        ('[c for c in cars.columns if c != "make"]', 'c != "make" and c != "price"]'),
    ],
)
def test_a_list_that_serves_both_parts_loses_the_target(program, old, new):
    code = f"""
used = {old}
train, test = train_test_split(cars, random_state=0)
print(Ridge().fit(train[used], train["price"]).score(test[used], test["price"]))
"""
    [fix] = prove(program(code), "CV207")
    assert new in fix.text
    assert float(fix.output) < 0.1


def test_other_rows_that_would_keep_the_column_forbid_the_fix(program):
    code = """
X_train, X_test, y_train, y_test = train_test_split(cars, y)
model = Ridge().fit(X_train, y_train)
print(model.score(X_test, y_test), model.predict(pd.read_csv("new.csv")))
"""
    assert offered(program(code), "CV207") == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('["price"].shift(-2)', '["price"].shift(2)'),
        ('["age"].diff(-1)', '["age"].diff(1)'),
        ('["age"].bfill()', '["age"].ffill()'),
        ('["age"].rolling(5, center=True).mean()', '["age"].rolling(5).mean()'),
        ('["price"].rolling(5, center=True).mean()', '["price"].shift(1).rolling(5).mean()'),
        ('["price"].rolling(5).mean()', '["price"].shift(1).rolling(5).mean()'),
    ],
)
def test_a_feature_reads_earlier_rows(program, old, new):
    source = f'cars["lag"] = cars["price"].shift(1)\ncars["made"] = cars{old}{FORECAST}'
    [fix] = prove(program(source), "CV208")
    assert f'cars["made"] = cars{new}\n' in fix.text


def test_a_backward_fill_stays_where_nothing_drops_the_first_rows(program):
    source = 'cars["lag"] = cars["price"].shift(1).bfill()\ncars["made"] = 1'
    assert offered(program(source + FORECAST.replace("cars.dropna()", "cars")), "CV208") == []


def test_no_column_is_dropped_from_an_array(tmp_path):
    rows = 'df = df.dropna()\nX = df.values[:80]\ny = df["label"].values[:80]\n'
    test = "print(SVC().fit(X_train, y_train).score(X_test, y_test))\n"
    assert has_no_fix(tmp_path, "CV207", FRAME, rows, HOLD_OUT, test)
