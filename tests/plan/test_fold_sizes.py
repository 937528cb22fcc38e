import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.model_selection import ShuffleSplit, StratifiedKFold, TimeSeriesSplit

from cvlint.plan.fold_sizes import Amount, by_size, evenly, in_time_order

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
sizes = st.none() | st.integers(1, 20) | st.integers(5, 45).map(lambda percent: percent / 100)


def bounds(splitter, *labelings):
    lengths = [(len(train), len(test)) for y in labelings for train, test in splitter.split(y, y)]
    return [(min(side), max(side)) for side in zip(*lengths, strict=True)]


def planned(division):
    return [division.train[:2], division.test[:2]]


@quick
@given(st.integers(10, 90), st.integers(10, 90), st.integers(2, 10))
def test_stratified_folds_are_as_even_as_plain_ones(zeros, ones, folds):
    labels = np.repeat([0, 1], [zeros, ones])
    division = evenly(Amount.of(len(labels)), 1, folds)
    assert planned(division) == bounds(StratifiedKFold(folds), labels)


@quick
@given(st.integers(50, 500), sizes, sizes)
def test_shares_are_rounded_as_the_library_rounds_them(rows, train, test):
    assume(train or test)
    splitter = ShuffleSplit(1, train_size=train, test_size=test)
    assert planned(by_size(Amount.of(rows), train, test)) == bounds(splitter, np.zeros(rows))


@quick
@given(st.integers(60, 200), st.integers(0, 20), st.integers(2, 8), st.integers(0, 3))
def test_time_ordered_folds_over_a_range_of_sizes(least, more, folds, gap):
    division = in_time_order(Amount(least, least + more), folds, gap, 0, 0)
    series = [np.zeros(rows) for rows in range(least, least + more + 1)]
    assert planned(division) == bounds(TimeSeriesSplit(folds, gap=gap), *series)
