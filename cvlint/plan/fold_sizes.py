"""How scikit-learn's splitters divide a number of rows, labels or groups."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import ceil, floor
from typing import Any, NamedTuple

from cvlint.domain.models import Splitter
from cvlint.domain.values import Const


class Amount(NamedTuple):
    """A count that may differ between folds: its bounds, or failing those its mean."""

    least: int | None = None
    most: int | None = None
    mean: float | None = None

    @staticmethod
    def of(count: int | None) -> Amount:
        return Amount(count, count, count)

    @property
    def exact(self) -> int | None:
        return self.least if self.least == self.most else None

    def __str__(self) -> str:
        if self.exact is not None:
            return f"{self.exact:,}"
        if self.least is not None:
            return f"{self.least:,} to {self.most:,}"
        if self.mean is None:
            return "unknown"
        return f"{self.mean:,.2f}".rstrip("0").rstrip(".") + " on average"


UNKNOWN = Amount()


class Division(NamedTuple):
    whole: Amount = UNKNOWN
    train: Amount = UNKNOWN
    test: Amount = UNKNOWN


# From a count to the training and test counts of its folds.
Sizes = Callable[[int], Iterator[tuple[int, int]]]


def divide(whole: Amount, sizes: Sizes, period: int = 1) -> Division:
    """Sizes grow with the whole, apart from a remainder that repeats every `period`."""
    if whole.least is None or whole.most is None:
        return Division(whole)
    wholes = {*range(whole.least, whole.most)[:period], whole.most}
    trains, tests = zip(*(pair for count in wholes for pair in sizes(count)), strict=True)
    if min(trains + tests) < 0:
        return Division(whole)
    return Division(whole, _between(trains), _between(tests))


def _between(counts: tuple[int, ...]) -> Amount:
    least, most = min(counts), max(counts)
    return Amount.of(least) if least == most else Amount(least, most)


def on_average(whole: Amount, train: float, test: float) -> Division:
    if whole.mean is None:
        return Division(whole)
    return Division(whole, Amount(mean=whole.mean * train), Amount(mean=whole.mean * test))


def evenly(whole: Amount, tested: int, out_of: int) -> Division:
    """Each fold tests its share, rounded one way or the other."""

    def sizes(count: int) -> Iterator[tuple[int, int]]:
        for test in (count * tested // out_of, -(-count * tested // out_of)):
            yield count - test, test

    mean = on_average(whole, 1 - tested / out_of, tested / out_of)
    _, train, test = divide(whole, sizes)
    train, test = train._replace(mean=mean.train.mean), test._replace(mean=mean.test.mean)
    return Division(whole, train, test)


def one_out(whole: Amount) -> Division:
    return divide(whole, lambda count: iter([(count - 1, 1)]))._replace(test=Amount.of(1))


def by_size(whole: Amount, train_size: float | None, test_size: float | None) -> Division:
    """A float is a share and an integer a count. A side with no size gets the rest."""

    def sizes(count: int) -> Iterator[tuple[int, int]]:
        train = floor(train_size * count) if isinstance(train_size, float) else train_size
        test = ceil(test_size * count) if isinstance(test_size, float) else test_size
        train = count - (test or 0) if train is None else train
        yield train, count - train if test is None else test

    return divide(whole, sizes) if train_size or test_size else Division(whole)


def in_time_order(whole: Amount, folds: int, gap: int, size: int, longest: int) -> Division:
    def sizes(count: int) -> Iterator[tuple[int, int]]:
        test = size or count // (folds + 1)
        for later in (folds, 1):
            train = count - later * test - gap
            yield min(train, longest or train), test

    return divide(whole, sizes, period=folds + 1)


def numbers(splitter: Splitter, *names: str) -> list[Any] | None:
    """These arguments of a splitter, with None for an absent one; None if any is unknown."""
    # Unknown `**` arguments leave the repeats unknown too.
    if splitter.n_repeats is None or any(name.startswith("?") for name in splitter.arguments):
        return None
    found = []
    for name in names:
        given = splitter.arguments.get(name, Const(None))
        if not (isinstance(given, Const) and isinstance(given.value, int | float | None)):
            return None
        if given.is_sample or not 0 <= (given.value or 0) < 2**53:
            return None
        found.append(given.value)
    return found
