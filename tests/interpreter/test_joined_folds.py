"""Out-of-fold predictions, joined in each way, and compared with the labels in each order."""

from itertools import product

import pytest

from projects import diagnostics_of, write_project

SCRIPT = """\
import numpy as np
import pandas as pd
from sklearn.metrics import accuracy_score
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.svm import SVC

X, y = np.load("X.npy"), np.load("y.npy")
guesses, truth, places = [], [], []
for train, test in {splitter}.split(X, y):
    guess = SVC().fit(X[train], y[train]).predict(X[test])
    {add}
    truth.extend(y[test])
    places.append(test)
guesses, places = {join}, np.concatenate(places)
print(accuracy_score({compared}))
"""
SPLITTERS = {"KFold(5, shuffle=True)": True, "StratifiedKFold(5)": True, "KFold(5)": False}
JOINS = {
    "guesses.extend(guess)": "np.array(guesses)",
    "guesses += list(guess)": "np.array(guesses)",
    "guesses.append(guess)": "np.concatenate(guesses)",
    "guesses.append(guess.ravel())": "np.hstack(guesses)",
    "guesses = np.append(guesses, guess)": "guesses",
}
COMPARED = {
    "y, guesses": True,
    "truth, guesses": False,
    "y[places], guesses": False,
    "y, guesses[np.argsort(places)]": False,
    "y, pd.Series(guesses, index=places).sort_index()": False,
}


@pytest.mark.parametrize(("splitter", "add", "compared"), list(product(SPLITTERS, JOINS, COMPARED)))
def test_only_labels_in_their_own_order_are_out_of_step(splitter, add, compared, tmp_path):
    script = SCRIPT.format(splitter=splitter, add=add, join=JOINS[add], compared=compared)
    write_project(tmp_path, {"train.py": script})
    codes = [each.code for each in diagnostics_of(tmp_path / "train.py")]
    assert codes == ["CV109"] * (SPLITTERS[splitter] and COMPARED[compared])
