import pandas as pd
import pytest

from fix_proof import offered
from structural_programs import ARRAYS, HOLD_OUT, fixed, has_no_fix, people, program

TEST = "print(SVC().fit(X_train, y_train).score(X_test, y_test))\n"
LABELS = "y = np.concatenate([y, y])\n"
AUGMENT = """
def augment(rows, labels):
    return np.vstack([rows, rows * 0.9]), np.concatenate([labels, labels])

X, y = augment(X, y)
"""


@pytest.mark.parametrize(
    "copying",
    [
        "noisy = X + np.random.normal(0, 0.1, X.shape)\nX = np.vstack([X, noisy])\n" + LABELS,
        "X, y = np.repeat(X, 2, axis=0), np.repeat(y, 2)  # twice\n",
        AUGMENT,
    ],
)
def test_only_the_training_rows_are_copied(tmp_path, copying):
    variables = fixed(tmp_path, "CV108", ARRAYS, copying, HOLD_OUT, TEST).variables
    assert [len(variables[name]) for name in ("X_train", "y_train", "X_test")] == [180, 180, 30]


@pytest.mark.parametrize(
    "copying",
    [
        "X = np.vstack([X, X + np.random.normal(size=(120, 20))])\n" + LABELS,
        "X = np.vstack([X / 9, X / 10])\n" + LABELS,
        AUGMENT.replace("    return", "    rows = rows / 9\n    return"),
        "X = np.vstack([X, X])\n" + LABELS + "final = SVC().fit(X, y)\n",
    ],
    ids=["a written row count", "no originals", "changes the originals", "used elsewhere"],
)
def test_no_fix_where_the_copying_cannot_move(tmp_path, copying):
    assert has_no_fix(tmp_path, "CV108", ARRAYS, copying, HOLD_OUT, TEST)


def test_copies_in_a_file_are_dropped(tmp_path):
    rows = people().dropna()
    files = {
        "twice.csv": pd.concat([rows, rows]).sample(frac=1, random_state=0).to_csv(index=False)
    }
    reading = 'df = pd.read_csv("twice.csv")\nX, y = df.drop(columns="label"), df["label"]\n'
    fix = fixed(tmp_path, "CV108", reading, HOLD_OUT, TEST, files=files)
    assert len(fix.variables["X"]) == len(rows)


@pytest.mark.parametrize(
    "reading",
    [
        'df = pd.read_csv("all.csv", index_col="day")\n'
        'X, y = df.drop(columns="label"), df["label"]\n',
        'X = pd.read_csv("features.csv")\ny = pd.read_csv("all.csv")["label"]\n',
    ],
    ids=["an index from the file", "labels from another file"],
)
def test_no_copies_are_dropped_where_more_would_be_lost(tmp_path, reading):
    table = people().fillna(0).assign(day=pd.date_range("2020", periods=120))
    table = table.iloc[[*range(120), *range(60)]]
    files = {
        "all.csv": table.to_csv(index=False),
        "features.csv": table.drop(columns=["label", "day"]).to_csv(index=False),
    }
    test = "print(RandomForestClassifier().fit(X_train, y_train).score(X_test, y_test))\n"
    assert offered(program(tmp_path, reading, HOLD_OUT, test, files=files), "CV108") == []


@pytest.mark.parametrize(
    "writing",
    ['df.to_csv("twice.csv")\n', 'def keep(rows):\n    rows.to_parquet("out")\n\nkeep(df)\n'],
)
def test_a_table_that_is_written_out_keeps_its_copies(tmp_path, writing):
    files = {"twice.csv": pd.concat([people().dropna()] * 2).to_csv(index=False)}
    reading = 'df = pd.read_csv("twice.csv")\nX, y = df.drop(columns="label"), df["label"]\n'
    assert offered(program(tmp_path, reading, HOLD_OUT, TEST, writing, files=files), "CV108") == []
