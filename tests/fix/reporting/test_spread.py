"""The sample standard deviation, in the spelling of the library that holds the scores."""

import numpy as np
import pytest

from structural_programs import ARRAYS, fixed

SCORES = "import statistics\nscores = cross_val_score(SVC(), X, y)\n"


def sample_std(fix):
    return pytest.approx(np.std(fix.variables["scores"], ddof=1))


@pytest.mark.parametrize(
    ("held", "mean"),
    [
        ("scores", "held.mean()"),
        ("pd.Series(scores)", "held.mean()"),
        ("pl.Series(scores)", "held.mean()"),
        ("list(scores)", "np.mean(held)"),
        ("list(scores)", "statistics.mean(held)"),
    ],
)
def test_the_spread_beside_a_mean(tmp_path, held, mean):
    code = f'import polars as pl\nheld = {held}\nprint(f"{{{mean}}}")\n'
    fix = fixed(tmp_path, "CV402", ARRAYS, SCORES, code)
    assert float(fix.output.partition("±")[2]) == sample_std(fix)


@pytest.mark.parametrize(
    "spread",
    [
        "pd.Series(scores).std(ddof=0)",
        "pl.Series(scores).std(ddof=0)",
        "np.std(pd.Series(scores))",
        "statistics.pstdev(scores)",
    ],
)
def test_a_population_spread_becomes_a_samples(tmp_path, spread):
    fix = fixed(tmp_path, "CV403", ARRAYS, SCORES, f"import polars as pl\nprint({spread})\n")
    assert float(fix.output) == sample_std(fix)


@pytest.mark.parametrize(
    ("code", "old", "new"),
    [
        ("CV402", "held.mean()", '"±", held.std())'),
        ("CV402", "torch.mean(held)", '"±", held.std())'),
        ("CV403", "held.std(unbiased=False)", "held.std(unbiased=True)"),
        ("CV403", "torch.std(held, correction=0)", "torch.std(held, correction=1)"),
        ("CV403", "held.numpy().std()", "held.numpy().std(ddof=1)"),
    ],
)
def test_a_tensor_gets_no_ddof(tmp_path, code, old, new):
    source = f'import torch\nheld = torch.tensor(scores)\nprint("accuracy", {old})\n'
    assert new in fixed(tmp_path, code, ARRAYS, SCORES, source, runs=False).text
