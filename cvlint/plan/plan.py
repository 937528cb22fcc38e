"""One evaluation, with everything that runs inside it."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import libcst as cst

from cvlint.plan import wording
from cvlint.plan.arithmetic import FitCounter, Term, Training, total, where
from cvlint.plan.folds import Folds
from cvlint.trace.events import Split, Via
from cvlint.trace.traits import Trait

if TYPE_CHECKING:
    from cvlint.source.site import Site
    from cvlint.source.span import Span
    from cvlint.trace.trace import Trace


class Plan:
    """What an evaluation will do. Numbers that cannot be known are None."""

    def __init__(self, trace: Trace, split: Split) -> None:
        self.trace = trace
        # The outermost split. In a loop, that of the first pass.
        self.split = split
        self._trainings: list[Training] = []
        self._depths: dict[Split, int] = {}

    def add(self, training: Training, splits: list[Split]) -> None:
        self._trainings.append(training)
        for depth, split in enumerate(splits):
            self._depths.setdefault(split, depth)

    @cached_property
    def sites(self) -> list[Site]:
        """The calls of the checked file that take part, the evaluating one first."""
        sites = list(self.split.call.call_path)
        for split in self._depths:
            sites += [split.call, split.splitter.site]
            if split.via is Via.SEARCH and split.model and split.model.site:
                sites.append(split.model.site)
        path = self.trace.document.path
        return [site for site in dict.fromkeys(sites) if site.chunk.document.path == path]

    @property
    def spans(self) -> tuple[Span, ...]:
        return tuple(site.span for site in self.sites)

    @property
    def title(self) -> str:
        split = self.split
        name = split.splitter.name
        if split.via is Via.SEARCH and split.model:
            name = split.model.short_name
        elif split.via in (Via.CROSS_VALIDATION, Via.CROSS_PREDICTION):
            name = _function_name(split.call) or name
        elif split.via is Via.LOOP:
            name += ".split"
        if split.call != self.sites[0]:
            return f"{name} on {where(split.call, self.trace)}"
        caller = split.call.caller
        return f"{name}, called from {where(caller, self.trace)}" if caller else name

    @cached_property
    def terms(self) -> list[Term]:
        """The terms whose sum is the number of fits, in execution order."""
        is_hold_out = self.split.is_hold_out and self.split.via is not Via.SEARCH
        return FitCounter(self.trace, self._trainings, is_hold_out).terms()

    @property
    def fits(self) -> int | None:
        """None also where only an upper bound is known."""
        return None if any(term.is_bound for term in self.terms) else total(self.terms)

    @property
    def scored_terms(self) -> list[Term]:
        """The fits of the models that the outermost split scores."""
        return [term for term in self.terms if term.is_outermost]

    @property
    def headline(self) -> str | None:
        """Such as "63 fits" or "at most 50 fits"."""
        count = total(self.terms)
        if count is None:
            return None
        return f"{wording.amount(self.terms)} {'fit' if count == 1 else 'fits'}"

    @property
    def uncounted(self) -> list[str]:
        """The estimators that fit more models inside each fit."""
        searches = {each.fit.choice.search for each in self._trainings if each.fit.choice}
        parts = (part for each in self._trainings for part in each.fit.model.parts())
        names = (
            part.short_name
            for part in parts
            if Trait.FITS_INSIDE in part.traits
            and not (part.traits & Trait.SEARCH and part in searches)
        )
        return list(dict.fromkeys(names))

    @cached_property
    def levels(self) -> list[tuple[int, Folds]]:
        """The splits that differ in their numbers, each with how deep it is nested."""
        evaluations = {each.split: each for each in self.trace.evaluations}
        distinct: dict[object, tuple[int, Folds]] = {}
        for split, depth in sorted(self._depths.items(), key=lambda pair: pair[1]):
            folds = Folds(self.trace, split, evaluations.get(split))
            distinct.setdefault((depth, *wording.fold_lines(folds)), (depth, folds))
        return list(distinct.values())

    def markdown(self) -> str:
        # Indented, so that no column name can end the block.
        block = "".join(f"    {line}\n" for line in wording.lines(self))
        return f"```text\n{self.title}\n{block}```\n"


def _function_name(call: Site) -> str:
    function = getattr(call.node, "func", None)
    name = function.attr if isinstance(function, cst.Attribute) else function
    return name.value if isinstance(name, cst.Name) else ""
