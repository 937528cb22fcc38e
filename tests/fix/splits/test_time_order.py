"""A split by time is offered only for rows that are known to be in time order."""

import numpy as np
import pandas as pd
import pytest

from fix_proof import offered
from structural_programs import fixed, program

SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)\n"
HOLD_OUT = SPLIT + "print(Ridge().fit(X_train, y_train).score(X_test, y_test))\n"
FOLDS = "print(cross_val_score(Ridge(), X, y, cv=KFold(4, shuffle=True, random_state=0)))\n"
LAG = 'df["before"] = df["units"].shift(1)\n'
LAG_BY_STORE = 'df["before"] = df.groupby("store")["units"].shift(1)\n'
ROWS = 'df = df.dropna()\nX, y = df[["before"]], df["units"]\n'


def files():
    rng = np.random.default_rng(0)
    days = pd.date_range("2024-01-01", periods=60)
    sales = pd.DataFrame({"date": days.repeat(3), "store": np.tile([1, 2, 3], 60)})
    sales["units"] = rng.normal(size=180)
    tables = {
        "by_day.csv": sales,
        "day_first.csv": sales.assign(date=sales["date"].dt.strftime("%d/%m/%Y")),
        "by_store.csv": sales.sort_values(["store", "date"]),
        "latest_first.csv": sales[::-1],
        "undated.csv": sales.drop(columns="date"),
    }
    return {name: table.to_csv(index=False) for name, table in tables.items()}


def reading(name, then=""):
    return f'df = pd.read_csv("{name}.csv"){then}\n'


@pytest.mark.parametrize(
    "rows",
    [
        reading("by_day") + LAG_BY_STORE,
        reading("day_first") + LAG_BY_STORE,
        reading("by_store") + LAG_BY_STORE + 'df = df.sort_values("date")\n',
        reading("latest_first", '.sort_values("date")') + LAG + 'df = df[df["units"] < 2]\n',
        reading("undated") + LAG,
    ],
)
def test_the_latest_rows_are_held_out(tmp_path, rows):
    found = fixed(tmp_path, "CV103", rows, ROWS, HOLD_OUT, files=files()).variables
    when = found["df"].index.to_series()
    if "date" in found["df"]:
        when = pd.to_datetime(found["df"]["date"], dayfirst="day_first" in rows)
    assert when[found["X_train"].index].max() <= when[found["X_test"].index].min()


@pytest.mark.parametrize("split", [HOLD_OUT, FOLDS], ids=["hold-out", "folds"])
@pytest.mark.parametrize(
    "rows",
    [
        reading("by_store") + LAG_BY_STORE,
        reading("by_store") + LAG,
        reading("latest_first") + LAG.replace("shift(1)", "shift(-1)"),
        reading("undated") + LAG_BY_STORE,
        reading("by_day", '.sort_values(["store", "date"])') + LAG_BY_STORE,
        reading("by_day") + LAG + 'df = df.sort_values("date", ascending=False)\n',
        reading("by_day") + LAG + 'df = df.sort_values("before")\n',
        reading("by_day") + LAG + 'df = df.sort_values("before")\ndf = df[df["units"] < 2]\n',
        reading("by_day") + LAG + 'df = df.set_index("store").sort_index()\n',
        reading("by_day")
        + 'parts = [g.assign(before=g["units"].shift(1)) for _, g in df.groupby("store")]\n'
        + "df = pd.concat(parts)\n",
    ],
)
def test_rows_in_another_order_get_no_split_by_time(tmp_path, rows, split):
    assert offered(program(tmp_path, rows, ROWS, split, files=files()), "CV103") == []


def test_windows_on_one_series_are_in_its_order(tmp_path):
    windows = """
        series = df["units"].values
        X, y = [], []
        for end in range(5, len(series)):
            X.append(series[end - 5 : end])
            y.append(series[end])
        X, y = np.array(X), np.array(y)
        """
    found = fixed(tmp_path, "CV103", reading("undated"), windows, HOLD_OUT, files=files()).variables
    assert list(found["y_test"]) == list(found["series"][-len(found["y_test"]) :])
