"""Drawing from the classes by hand is rebalancing only if it changes their shares."""

import pytest

from projects import describe, diagnostics_of, write_project

SCRIPT = """\
import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC
from sklearn.utils import resample
from vendor import SHARE

df = pd.read_csv("rows.csv")
rare, common = df[df.y == 1], df[df.y == 0]
{}
a, b, ya, yb = train_test_split(df.drop(columns="y"), df["y"], stratify=df["y"])
print(SVC().fit(a, ya).score(b, yb))
"""
EACH = "df = pd.concat([{} for _, g in df.groupby('y')])"
BY_LABEL = "df = pd.concat([{} for label in df.y.unique()])"
KEEP_SHARES = [
    "df = df.sample(1000)",
    "df = df.groupby('y').sample(frac=SHARE)",
    "df = df.groupby('y').apply(lambda g: g.sample(frac=0.1))",
    "df = df.groupby('y').apply(lambda g: g.sample(int(len(g) * 0.1)))",
    "df = df.groupby('y').apply(lambda g: g.sample(max(1, round(1000 * len(g) / len(df)))))",
    "df = pd.concat([rare.sample(frac=0.1), common.sample(frac=0.1)])",
    "df = pd.concat([rare.sample(frac=SHARE), common.sample(frac=SHARE)])",
    "df = pd.concat([rare.sample(len(rare) // 10), common.sample(int(len(common) * 0.1))])",
    "df = resample(df, n_samples=1000, replace=False, stratify=df.y)",
    EACH.format("g.sample(frac=SHARE)"),
    EACH.format("g.sample(int(np.ceil(len(g) * 0.1)))"),
    BY_LABEL.format("df[df.y == label].sample(frac=0.1)"),
    "df = pd.concat([df[df.y == label].sample(frac=SHARE) for label in (0, 1)])",
]
REBALANCE = [
    "df = pd.concat([common, resample(rare, n_samples=len(common))])",
    "df = pd.concat([common, rare.sample(len(common), replace=True)])",
    "df = pd.concat([common, rare.sample(len(rare) * 5, replace=True)])",
    "df = pd.concat([common, rare.sample(frac=5, replace=True)])",
    "df = pd.concat([rare, common.sample(int(len(common) * 0.1))])",
    "df = pd.concat([df, rare, rare])",
    "df = pd.concat([df] + [rare] * 20)",
    "df = pd.concat([common, pd.concat([rare] * 5)])",
    "df = pd.concat([common, rare.loc[rare.index.repeat(5)]])",
    "for _ in range(20):\n    df = pd.concat([df, rare])",
    "df = df.groupby('y').sample(500, replace=True)",
    "df = df.groupby('y').apply(lambda g: g.sample(500, replace=True))",
    "df = df.groupby('y').apply(lambda g: resample(g, n_samples=SHARE))",
    EACH.format("g.sample(len(common), replace=True)"),
    EACH.format("resample(g, n_samples=SHARE)"),
    BY_LABEL.format("resample(df[df.y == label], n_samples=df.y.value_counts().max())"),
    BY_LABEL.format("resample(df[df.y == label], n_samples=max(len(rare), len(common)))"),
]


@pytest.mark.parametrize(
    ("draw", "expected"), [(d, []) for d in KEEP_SHARES] + [(d, ["CV203"]) for d in REBALANCE]
)
def test_a_draw_from_the_classes(draw, expected, tmp_path):
    write_project(tmp_path, {"train.py": SCRIPT.format(draw)})
    found = diagnostics_of(tmp_path / "train.py")
    assert sorted({each.code for each in found}) == expected, list(map(describe, found))
