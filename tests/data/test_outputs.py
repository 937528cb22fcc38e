from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cvlint.data.outputs import saved_class_counts, saved_numbers, saved_row_count
from cvlint.source.document import Cell, Document
from cvlint.source.site import Site

Y = pd.Series([0] * 950 + [1] * 50, name="failed")
NEW = repr(Y.value_counts())
OLD = "0    950\n1     50\nName: failed, dtype: int64"


def sites(*cells):
    document = Document.notebook(Path("a.ipynb"), cells)
    return [Site(chunk, chunk.statements[0].body[0].value) for chunk in document.chunks]


def saved(read, code, *outputs, counts=(1, 2)):
    first, second = counts
    trail, shown = sites(Cell(1, "y = df['failed']", first), Cell(2, code, second, outputs))
    return read(shown, [trail])


@pytest.mark.parametrize(
    "output",
    [
        NEW,
        OLD,
        repr(Y.value_counts(ascending=True)),
        repr(Y.astype(float).value_counts()),
        repr(Y.replace(0, -1).value_counts()),
        repr(Y.map({0: "no failure", 1: "worn"}).value_counts()),
        repr(Y.rename(None).value_counts()),
        repr(Y.to_frame().value_counts()),
        repr(Y.to_frame().groupby("failed").size()),
        repr(Y.groupby(Y).count()),
        repr(Y.astype(pd.CategoricalDtype([0, 1, 2])).value_counts()),
        repr(Counter(Y)),
        repr(Counter(Y.to_numpy())),
        repr(sorted(Counter(Y).items())),
        repr(np.bincount(Y)),
        str(np.bincount(Y * 2)),
        repr(np.unique(Y.astype("int8"), return_counts=True)),
        "(array(['a', 'b'], dtype=object),\n array([950,  50], dtype=int64))",
    ],
)
def test_forms_of_class_counts(output):
    for code, text in [
        ("counts", output),
        ("print(counts)", f"Loading\n{output}\ndone\n"),
        ("print('Classes:', counts)", f"Classes: {output}\n"),
        ("print(f'Classes:\\n{counts}')", f"Classes:\n{output}\nOthers:\n{OLD}\n"),
    ]:
        assert saved(saved_class_counts, code, text).counts == (950, 50), code


def test_labels_and_column():
    for output in (OLD, NEW):
        found = saved(saved_class_counts, "y.value_counts()", output, "<Figure size 640x480>")
        assert (found.labels, found.column) == (("0", "1"), "failed")
    assert saved(saved_class_counts, "c", OLD.replace("failed", "secret")).column is None
    assert saved(saved_class_counts, "c", OLD.replace("failed", "patient_id")).labels is None


@pytest.mark.parametrize(
    "output",
    [
        repr(Y.value_counts(normalize=True)),
        repr(pd.Series(range(100)).value_counts()),
        repr(Y.where(Y == 0).value_counts(dropna=False)),
        repr(pd.DataFrame({"a": [0, 0, 1], "b": [0, 1, 1]}).groupby(["a", "b"]).size()),
        str(np.arange(2000)),
        "Counter({0: 950, 1: 50, ...})",
        f"{OLD}\n{OLD}",
        f"Total rows    1000\n{OLD}",
        "0    950\n1     50",
        "[[950 0]\n [0 50]]",
        "[0.95 0.05]",
        "",
    ],
)
@pytest.mark.parametrize("code", ["counts", "print(counts)"])
def test_cut_or_ambiguous_counts_count_for_nothing(code, output):
    assert saved(saved_class_counts, code, output) is None


@pytest.mark.parametrize("counts", [(2, 1), (2, 2), (None, 2), (1, None)])
def test_cells_must_have_run_in_order(counts):
    assert saved(saved_class_counts, "counts", OLD, counts=counts) is None


def test_a_function_prints_in_the_cell_that_calls_it():
    body, call = sites(Cell(1, "print(scores)", 1, ("0.1\n",)), Cell(2, "run()", 2, ("0.9\n",)))
    assert saved_numbers(Site(body.chunk, body.node, call), []) == (0.9,)


@pytest.mark.parametrize(
    ("code", "outputs", "rows"),
    [
        ("df.shape", ["(3, 1)\n", "(1000, 5)"], 1000),
        ("y.shape", ["(1000,)"], 1000),
        ("t.shape", ["torch.Size([1000, 5])"], 1000),
        ("len(df)", ["1000"], 1000),
        ("print('Train:', X.shape)", ["Train: (800, 5)\nTest: (200, 5)\n"], 800),
        ("print('%d rows' % len(df))", ["1000 rows\n"], None),
        ("print('Rows: {:,}'.format(len(df)))", ["Rows: 1,000\n"], None),
        ("print(X.shape)", ["(800, 5)\n(200, 5)\n"], None),
        ("print('Train:', X.shape)", ["Train: (800, 5)\nTrain: (900, 5)\n"], None),
    ],
)
def test_row_counts(code, outputs, rows):
    found = saved(saved_row_count, code, *outputs)
    assert (found and found.rows) == rows


@pytest.mark.parametrize(
    ("code", "output", "expected"),
    [
        ("scores", "array([0.95, 1.  ,\n       0.9 ])", (0.95, 1.0, 0.9)),
        ("scores", "[np.float64(0.5), np.float64(-1e-05)]", (0.5, -1e-05)),
        ("print(scores)", "Fitting 5 folds\n[0.95 1.  ]\n", (0.95, 1.0)),
        ("scores.mean()", "np.float64(0.82)", (0.82,)),
        ("print('Mean: %.2f' % m)", "Mean: 0.82\nStd: 0.02\n", (0.82,)),
        ("print('Mean: ' + str(m))", "Mean: 0.82\n", (0.82,)),
        ("print(f'Mean: {m:.0%}')", "Mean: 82%\n", None),
        ("print(f'Mean: {m:.1%}')", "Mean: 82.5%\n", None),
        ("print(scores)", "[0.95 nan]\n0.5\n", None),
        ("print(f'Fold {k} {m}')", "Fold 3 0.82\n", None),
        ("print('Best of', 5, m)", "Best of 5 0.82\n", None),
        ("print('Mean %f std %f' % (m, s))", "Mean 0.82 std 0.02\n", None),
        ("print(m)", "0.82\n0.02\n", None),
        ("scores", "array([0.9, ..., 0.9])", None),
        ("scores", "__import__('os')", None),
    ],
)
def test_numbers(code, output, expected):
    assert saved(saved_numbers, code, output) == expected
