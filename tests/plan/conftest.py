import runpy
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

from cvlint import Session, plans, read_document
from projects import write_project

PREAMBLE = """\
import numpy as np
import pandas as pd
from scipy.stats import randint
from sklearn.dummy import DummyClassifier as Model
from sklearn.metrics import accuracy_score
from sklearn.model_selection import (
    GridSearchCV, GroupKFold, GroupShuffleSplit, KFold, LeaveOneGroupOut, LeaveOneOut,
    RandomizedSearchCV, RepeatedStratifiedKFold, ShuffleSplit, StratifiedGroupKFold,
    StratifiedKFold, StratifiedShuffleSplit, TimeSeriesSplit, cross_val_predict, cross_val_score,
    cross_validate, learning_curve, permutation_test_score, train_test_split, validation_curve,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
table = pd.read_csv("engines.csv")
X, y, g = table[["unit", "heat"]].to_numpy(), table["failed"].to_numpy(), table["unit"].to_numpy()
grid = {"random_state": [1, 2, 3, 4]}
"""


class Seen(NamedTuple):
    rows: int
    rare_rows: int
    groups: int


class Run(NamedTuple):
    trained: list[Seen]
    tested: list[Seen]


class Engines:
    """A table of 103 rows, of which 17 failed, from 11 units of uneven sizes."""

    def __init__(self, folder, monkeypatch):
        rng = np.random.default_rng(0)
        self.failed = rng.permutation(103) < 17
        units = np.r_[np.arange(11), rng.integers(0, 11, 92)]
        table = pd.DataFrame({"unit": units, "heat": range(103), "failed": self.failed * 1})
        write_project(folder, {"engines.csv": table.to_csv(index=False)})
        self.script = folder / "train.py"
        self.monkeypatch = monkeypatch
        monkeypatch.chdir(folder)

    def plans(self, code):
        self.script.write_text(PREAMBLE + code, encoding="utf-8")
        return plans(Session().analyze(read_document(self.script)).trace)

    def run(self):
        """Runs the script, and notes the rows of every fit and every prediction."""
        run = Run([], [])
        self._record("fit", run.trained)
        self._record("predict", run.tested)
        runpy.run_path(str(self.script))
        return run

    def _record(self, name, seen):
        method = getattr(DummyClassifier, name)

        def recording(model, X, *others):
            if np.array_equal(X, np.round(X)):
                rare = int(self.failed[X[:, 1].astype(int)].sum())
                seen.append(Seen(len(X), rare, len(set(X[:, 0]))))
            else:
                seen.append(Seen(len(X), -1, -1))
            return method(model, X, *others)

        self.monkeypatch.setattr(DummyClassifier, name, recording)


@pytest.fixture
def engines(tmp_path, monkeypatch):
    return Engines(tmp_path, monkeypatch)
