"""Smaller evaluations that stay within a budget of fits."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence

from cvlint.plan.fit_counts import Factor, Term, total

FOLDS = ("inner folds", "outer folds", "folds")
# The factors that can be reduced, least harmful first.
NOUNS = ("inner repeats", "outer repeats", "repeats", *FOLDS, "trials", "settings")


def cheaper(terms: Sequence[Term], budget: int) -> Iterator[str]:
    """Each change that is enough by itself, such as "3 inner folds (95 fits)"."""
    is_enough = False
    for noun in NOUNS:
        if change := _largest(terms, [noun], budget):
            is_enough |= noun in FOLDS
            yield f"{Factor(change[0], noun)} ({change[1]:,} fits)"
    if not is_enough and (change := _largest(terms, FOLDS, budget)):
        yield f"{change[0]} outer and {change[0]} inner folds ({change[1]:,} fits)"


def _largest(terms: Sequence[Term], nouns: Collection[str], budget: int) -> tuple[int, int] | None:
    """The highest cap on these factors that meets the budget, and the fits under it."""

    def fits_under(cap: int) -> int:
        return total(_capped(term, nouns, cap) for term in terms) or 0

    least = 1 if all(noun.endswith("repeats") for noun in nouns) else 2
    caps = range(least, budget + 1)
    index = bisect_right(caps, budget, key=fits_under)
    return (caps[index - 1], fits_under(caps[index - 1])) if index else None


def _capped(term: Term, nouns: Collection[str], cap: int) -> Term:
    factors = (
        factor._replace(number=min(factor.number or 0, cap)) if factor.noun in nouns else factor
        for factor in term.factors
    )
    return term._replace(factors=tuple(factors))
