"""The fixes for CV208 assume that the oldest row comes first."""

import pytest

from fix_proof import offered, save

PROGRAM = """\
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import TimeSeriesSplit, cross_val_score

days = pd.read_csv("absent.csv").sort_values("date", ascending={ascending})
days["smooth"] = days["heat"].rolling(5, center=True).mean()
days = days.dropna().sort_values("date")
print(cross_val_score(Ridge(), days[["smooth"]], days["sales"], cv=TimeSeriesSplit()))
"""


@pytest.mark.parametrize("ascending", [True, False])
def test_a_window_is_made_trailing_only_with_the_oldest_row_first(tmp_path, ascending):
    path = save(tmp_path, PROGRAM.format(ascending=ascending), {})
    assert bool(offered(path, "CV208")) is ascending
