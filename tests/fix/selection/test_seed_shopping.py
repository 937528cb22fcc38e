import numpy as np
import pytest

from structural_programs import ARRAYS, fixed

LOOP = """
for seed in range(6):
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=seed)
    score = SVC().fit(X_train, y_train).score(X_test, y_test)
    every.append(score)
"""
START = ARRAYS + "every = []\n"


@pytest.mark.parametrize(
    ("start", "keeping", "result"),
    [
        ("", "", "max(every)"),
        ("by_seed = {}\n", "    by_seed[seed] = score\n", "max(by_seed.values())"),
        ("top = 0\n", "    top = max(top, score)\n", "top"),
        ("top = 0\n", "    if top < score:\n        top = score\n", "top"),
    ],
)
def test_the_mean_stands_in_for_the_best(tmp_path, start, keeping, result):
    fix = fixed(tmp_path, "CV305", START, start, LOOP + keeping, f'print("accuracy", {result})\n')
    assert fix.output == f"accuracy {np.mean(fix.variables['every'])}\n"


def test_a_best_seed_that_is_shown_gets_the_mean_beside_it(tmp_path):
    keeping = "    if score > top:\n        top, lucky = score, seed\n"
    fix = fixed(tmp_path, "CV305", START, "top = 0\n", LOOP + keeping, "print(lucky, top)\n")
    every = fix.variables["every"]
    assert fix.output.endswith(f"seeds: {np.mean(every):.3f} +/- {np.std(every, ddof=1):.3f}\n")
