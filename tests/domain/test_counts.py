import pytest

from cvlint.domain.counts import Counts


@pytest.mark.parametrize(
    ("counts", "labels", "summary"),
    [
        ((1950, 50), ("0", "1"), "1,950 in class 0, 50 in class 1"),
        ((950, 50), None, "classes of 950, 50 rows"),
        ((*[100] * 24, 3), None, "25 classes, from 100 rows down to 3"),
    ],
)
def test_a_summary_shows_the_rarest_class(counts, labels, summary):
    assert Counts(counts, None, "runs.csv", labels).summary == f"runs.csv: {summary}"
