"""Counts fits as a sum of products: loops × folds × settings × inner folds, and the refits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from math import prod
from typing import TYPE_CHECKING, NamedTuple

import libcst as cst

from cvlint.domain.events import Fit, Iteration, Loop, Split, Via
from cvlint.domain.models import GRID_PARAMETERS
from cvlint.domain.traits import Trait
from cvlint.domain.values import Dict, Seq, truth
from cvlint.plan.folds import Folds
from cvlint.plan.skipping import may_skip

if TYPE_CHECKING:
    from cvlint.domain.trace import Trace
    from cvlint.source.site import Site

# No real run finishes more fits, so a larger count is treated as unknown.
MOST_FITS = 10**15


class Factor(NamedTuple):
    number: int | None
    # In the plural.
    noun: str
    # For a loop: "of the loop on line 12".
    detail: str = ""
    is_bound: bool = False

    def __str__(self) -> str:
        noun = self.noun
        if self.number == 1:
            noun = "pass" if noun == "passes" else noun.removesuffix("s")
        number = "?" if self.number is None else f"{self.number:,}"
        return f"{number} {noun} {self.detail}".rstrip()


class Term(NamedTuple):
    """The fits of one call."""

    # The call that runs the folds, or else the fit itself.
    site: Site
    factors: tuple[Factor, ...]
    # The outermost split scores these models, and no inner one.
    is_outermost: bool
    is_bound: bool

    @property
    def fits(self) -> int | None:
        numbers = [factor.number for factor in self.factors if factor.number is not None]
        is_known = len(numbers) == len(self.factors) and prod(numbers) <= MOST_FITS
        return prod(numbers) if is_known else None

    def __str__(self) -> str:
        return " × ".join(map(str, self.factors)) or "1 fit"


def total(terms: Iterable[Term]) -> int | None:
    counts = [term.fits for term in terms]
    return None if None in counts else sum(count or 0 for count in counts)


class Training(NamedTuple):
    """A fit, with what repeats it."""

    fit: Fit
    # Leaves out epoch and batch loops, which continue one fit and start no new one.
    iterations: tuple[Iteration, ...]
    # The splits whose folds the library runs, outermost first.
    library_splits: tuple[Split, ...]

    @property
    def loop_splits(self) -> list[Split]:
        return [each.loop.split for each in self.iterations if each.loop.split]

    @property
    def splits(self) -> list[Split]:
        return [*self.loop_splits, *self.library_splits]

    @property
    def key(self) -> Hashable:
        """The same for every loop iteration of one call."""
        return self.fit.call.call_path, len(self.library_splits)


def where(site: Site, trace: Trace) -> str:
    path, cell, (row, _), _ = site.span
    if path != trace.document.path:
        return f"line {row} of {path.name}"
    return f"line {row} of cell {cell}" if cell else f"line {row}"


class FitCounter:
    """Turns the fits of one evaluation into terms."""

    def __init__(self, trace: Trace, trainings: Sequence[Training], is_hold_out: bool) -> None:
        self.trace = trace
        self.trainings = trainings
        self.is_hold_out = is_hold_out
        self.is_nested = any(len(each.splits) > 1 for each in trainings)
        self.candidates = {
            choice.scores[0].split: choice for choice in trace.choices if choice.search
        }

    def terms(self) -> list[Term]:
        calls: dict[Hashable, list[Training]] = {}
        for training in self.trainings:
            calls.setdefault(training.key, []).append(training)
        terms: list[Term] = []
        for same in calls.values():
            first = same[0]
            splits = first.splits
            site = splits[0].call if splits else first.fit.call
            skips = may_skip(first.fit.call, [each.loop for each in first.iterations])
            is_outermost = self.is_hold_out or len(splits) == 1
            for factors in self._products(same, 0):
                is_bound = skips or any(factor.is_bound for factor in factors)
                terms.append(Term(site, factors, is_outermost, is_bound))
        return [term for term in terms if term.fits != 0]

    def _products(self, same: Sequence[Training], depth: int) -> list[tuple[Factor, ...]]:
        """The fits of one call, within one pass of the `depth` outermost loops."""
        inside = [each for each in same if len(each.iterations) > depth]
        if not inside:
            # Several fits here are one call on a model that may be any of several.
            options = list(dict.fromkeys(map(self._library_factors, same)))
            return options if len(options) == 1 else [(Factor(None, "fits"),)]
        loops: dict[Loop, dict[int, list[Training]]] = {}
        for each in inside:
            loop, number = each.iterations[depth]
            loops.setdefault(loop, {}).setdefault(number, []).append(each)
        level = sum(bool(each.loop.split) for each in inside[0].iterations[:depth])
        products = []
        for loop, iterations in loops.items():
            seen = Counter(
                f for each in iterations.values() for f in self._products(each, depth + 1)
            )
            for rest, times in seen.items():
                products.append(self._loop_factors(loop, times, len(iterations), level) + rest)
        return products

    def _loop_factors(self, loop: Loop, times: int, out_of: int, level: int) -> tuple[Factor, ...]:
        """The loop's factors, for a fit that ran in `times` of `out_of` analysed iterations."""
        is_alike = times == out_of
        if loop.split and is_alike:
            folds = self._fold_factors(loop.split, level)
            known = prod(factor.number or 0 for factor in folds)
            if loop.count in (None, known) and (loop.count or not loop.split.splitter.n_splits):
                return folds
        count = times if loop.unrolled else loop.count if is_alike else None
        if count == 1:
            return ()
        if isinstance(loop.site.node, cst.Call):
            return (Factor(count, "trials"),)
        return (Factor(count, "passes", f"of the loop on {where(loop.site, self.trace)}"),)

    def _fold_factors(self, split: Split, level: int) -> tuple[Factor, ...]:
        prefix = "" if not self.is_nested else "inner " if level else "outer "
        folds = Factor(Folds(self.trace, split).count, f"{prefix}folds")
        repeats = split.splitter.n_repeats
        is_repeated = split.splitter.name.startswith("Repeated")
        return (Factor(repeats, f"{prefix}repeats"), folds) if is_repeated else (folds,)

    def _library_factors(self, training: Training) -> tuple[Factor, ...]:
        factors: list[Factor] = []
        for level, split in enumerate(training.library_splits, len(training.loop_splits)):
            if split.via is Via.SEARCH:
                factors.append(self._settings(split))
            elif split.runs != 1:
                factors.append(Factor(split.runs, "runs"))
            factors += self._fold_factors(split, level)
        choice = training.fit.choice
        if choice and choice.search:
            refit = choice.search.params.get("refit")
            refits = truth(refit) if refit else None if choice.search.has_unknown_params else True
            factors.append(Factor(0 if refits is False else 1, "refits", is_bound=refits is None))
            # The trace does not follow a refit that is itself a search.
            inner = choice.search.parts()[1:]
            if refits is not False and any(part.traits & Trait.SEARCH for part in inner):
                factors.append(Factor(None, "fits"))
        return tuple(factors)

    def _settings(self, split: Split) -> Factor:
        choice = self.candidates[split]
        assert choice.search and choice.search.traits & Trait.SEARCH
        grids = (choice.search.params.get(name) for name in GRID_PARAMETERS)
        # A random search draws no more settings than an unknown grid may have.
        is_seen = any(isinstance(grid, Dict | Seq) for grid in grids)
        return Factor(choice.candidates, "settings", is_bound=not is_seen)
