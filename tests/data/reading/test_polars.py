"""The counts that are replayed for polars code are those of polars itself, or unknown."""

from collections import Counter

import numpy as np
import polars as pl
import pytest

from cvlint import Session
from cvlint.domain.counts import counts_of, rows_in
from cvlint.source.document import Document

EVALUATION = """
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC
cross_val_score(SVC(), df, y)
"""
# Each leaves a table in `df`, and may leave other labels than its `label` column in `y`.
KNOWN = [
    "df = plain",
    "df = plain.drop_nulls()",
    "df = plain.drop_nulls('a')",
    "df = plain.drop_nulls(['a', 'b'])",
    "df = plain.drop_nulls(subset='b')",
    "df = plain.drop('a', 'text').drop_nulls()",
    "df = plain.head(-7)",
    "df = plain.to_pandas().dropna()",
    "df = plain.drop_nulls('a'); y = df['a'] > 0",
    "df = odd",
    "df = odd.drop_nulls('b')",
    "df = odd.drop_nulls('label'); y = df['label'] == 1",
]
MAY_BE_UNKNOWN = [
    "df = odd.drop_nulls()",
    "df = odd.drop_nulls('a')",
    "df = odd.drop_nulls('text')",
    "df = odd.drop_nans()",
    "df = odd.drop_nans('a').drop_nulls('b')",
    "df = odd.fill_nan(None).drop_nulls('a')",
    "df = odd.fill_null(0).drop_nulls('a')",
    "df = odd.to_pandas().dropna(subset=['a'])",
    "df = odd.drop_nulls('a'); y = df['a'] > 0",
    "df = odd; y = df['code'] == 1",
    "df = odd; y = df['code'] > 0",
    "df = odd.to_pandas(); y = df['code'] == 1",
    "df = plain; y = df['a'] > 0",
    "df = plain; y = df['text'] != 'p'",
    "df = plain; y = df['text'].is_in(['p'])",
    "df = plain.drop_nulls(pl.col('a'))",
    "df = plain.drop_nulls(['a', *sorted({'b'} | set())])",
    "df = plain.drop_nulls([])",
    "df = plain.drop_nulls('^a.*$')",
    "df = plain.filter(pl.col('a') > 0)",
    "df = plain.filter(plain['a'] != 0)",
    "df = plain.filter([True, False] * 40)",
    "df = plain.filter(text='p')",
    "df = plain.remove(pl.col('a') > 0)",
    "df = plain.unique('text', maintain_order=True)",
    "df = plain.slice(10, 30)",
    "df = plain.gather_every(2)",
    "df = plain.sort('a').head(30)",
    "df = plain.reverse().head(30)",
    "df = plain.shift(3).drop_nulls()",
    "df = plain.select(pl.col('label').head(30))",
    "df = plain.select('label', c=pl.col('a')).drop_nulls()",
    "df = plain.with_columns(pl.col('a').fill_null(0)).drop_nulls()",
    "df = plain.with_columns(pl.col('a', 'b').fill_null(0)).drop_nulls()",
    "df = plain.with_columns(pl.col(pl.Float64).fill_null(0)).drop_nulls()",
    "df = plain.with_columns(pl.col('*').fill_null(strategy='zero')).drop_nulls()",
    "df = plain.with_columns(pl.all().forward_fill()).drop_nulls()",
    "df = plain.with_columns(pl.col('a').is_null()).drop_nulls()",
    "df = plain.with_columns(pl.col('a').shift(2)).drop_nulls()",
    "df = plain.with_columns(pl.col('label').max().over('text'))",
    "df = plain.with_columns(pl.col('label').replace(1, None)).drop_nulls()",
    "df = plain.with_columns(pl.col('label').replace_strict({0: 0}, default=1))",
    "df = plain.with_columns(pl.col('label').cast(pl.Boolean))",
    "df = plain.with_columns(pl.col('text').cast(pl.Int64, strict=False)).drop_nulls()",
    "df = plain.with_columns((pl.col('label') > 1).alias('label'))",
    "df = plain.with_columns(pl.lit(1).alias('label'))",
    "df = plain.with_columns(label=pl.when(pl.col('a') > 0).then(1).otherwise(0))",
    "df = plain.cast({'label': pl.Boolean})",
    "df = plain; y = df['label'].cast(pl.Boolean)",
]


@pytest.fixture(scope="module", params=["csv", "parquet"])
def reading(request, tmp_path_factory):
    """A folder, and code that reads `plain`, with nulls, and `odd`, with NaN and "" too."""
    folder, rng = tmp_path_factory.mktemp("polars"), np.random.default_rng(0)
    (folder / ".git").mkdir()
    code = "import polars as pl\n"

    def drawn(*values):
        return [values[index] for index in rng.integers(len(values), size=80)]

    for name, number, text in (("plain", 2.5, "r"), ("odd", float("nan"), "")):
        columns = {
            "a": drawn(-1.5, 0.0, 1.5, None, number),
            "b": drawn(1, 2, 3, None),
            "code": drawn(0.0, 1.0, number),
            "text": drawn("p", "q", None, text),
            "label": drawn(0, 0, 0, 1, 1, 2),
        }
        path = folder / f"{name}.{request.param}"
        getattr(pl.DataFrame(columns), f"write_{request.param}")(path)
        code += f"{name} = pl.read_{request.param}({str(path)!r})\n"
    return folder, code


@pytest.mark.parametrize("steps", KNOWN + MAY_BE_UNKNOWN)
def test_counts_agree_with_polars(reading, steps):
    folder, code = reading
    code += steps if "; y = " in steps else f"{steps}; y = df['label']"
    exec(code, real := {})
    sizes = tuple(sorted(Counter(real["y"].to_list()).values(), reverse=True))

    trace = Session().analyze(Document.script(folder / "a.py", code + EVALUATION)).trace
    labels = next((each.labels for each in trace.evaluations), None)
    counts = labels and counts_of(trace, labels)
    rows = labels and rows_in(trace, labels)
    assert (counts and counts.counts) in ([sizes] if steps in KNOWN else [sizes, None])
    assert rows in (sum(sizes), None)
