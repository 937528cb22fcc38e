"""What is common to moving any step: the splits that take its rows, and what it leaves behind."""

from __future__ import annotations

from cvlint.fix.arguments import positional
from cvlint.fix.cuts import Cut, cut_made_by
from cvlint.fix.names import binder, readers, variables
from cvlint.fix.patch import Patch
from cvlint.fix.pipelines import validation_of
from cvlint.fix.preparations import Preparation, Product, is_learned_from
from cvlint.fix.syntax import callee, holds, known, place, receiver, require
from cvlint.fix.usage import (
    is_name,
    passed_to,
)
from cvlint.source.site import Site
from cvlint.trace.events import Score, Split, Via
from cvlint.trace.leaks import leaks
from cvlint.trace.marks import Step, StepKind
from cvlint.trace.rowsets import Part
from cvlint.trace.table import Form
from cvlint.trace.trace import Trace


def spoiled_by(trace: Trace, step: Step) -> list[Score]:
    """Every score that the code of this step spoils."""
    if step.kind is not StepKind.RESAMPLE:
        return [leak.score for leak in leaks(trace) if leak.step.call == step.call]
    return [
        score
        for score in trace.held_out
        if any(each.call == step.call for each in score.test.steps(StepKind.RESAMPLE))
    ]


class Move:
    def __init__(self, trace: Trace, found: Preparation, patch: Patch, form: Form) -> None:
        self.trace, self.found, self.patch, self.form = trace, found, patch, form
        self.validations: dict[Site, Split] = {}
        self.cuts: dict[Site, Cut] = {}

    def note_consumer(self, use: Site) -> None:
        call = passed_to(use)
        if split := validation_of(self.trace, use):
            self.validations[use] = split
        elif call and any(
            s.call == call and s.via in (Via.HOLD_OUT, Via.LOOP) for s in self.trace.splits
        ):
            is_argument = any(holds(split.call, call) for split in self.trace.splits if split.model)
            if not is_argument and use in positional(call):
                self.cuts[use] = cut_made_by(call)

    def is_part_of_split(self, use: Site) -> bool:
        call = passed_to(use)
        makes_folds = call and callee(call) == "split" and not self.found.resamples
        return any(cut.reads(use) for cut in self.cuts.values()) or bool(
            makes_folds and any(holds(split.call, use) for split in self.validations.values())
        )

    def require_all_cured(self) -> None:
        validated = {split.call for split in self.validations.values()}
        for score in spoiled_by(self.trace, self.found.step):
            calls = {split.call for split in score.splits}
            cuts = [cut for cut in self.cuts.values() if cut.call in calls]
            require(cuts or calls & validated)
            # What is left inside the training rows must be in reach of the next fix.
            nodes = [node for node in score.test.rows.lineage() if isinstance(node, Part)]
            for cut in cuts:
                if any(node.split.call == cut.call and not node.is_test for node in nodes):
                    later = (use for piece in cut.pieces for use in readers(piece.train))
                    require(known(score.split).call in map(passed_to, later))

    def insert_after_cut(self, cut: Cut, lines: list[str]) -> None:
        require(self.found.is_named_at(cut.last))
        # A transformer that has since learned something else must not forget it.
        own = self.found.step.fit
        others = [
            f.call for f in self.trace.fits if own and f.model is own.model and f.call != own.call
        ]
        require(not any(place(self.found.learning) < place(c) < place(cut.last) for c in others))
        self.patch.insert_after(cut.last, "\n".join(lines))

    def remove_leftovers(self, unused: list[Product]) -> None:
        found = self.found
        gone = {p.value.statement: p.value for p in unused if p.target}
        is_fit_needed = len(unused) < len(found.products) or bool(found.inspections)
        if self.cuts:
            kept = (p for p in found.products if p not in unused)
            is_fit_needed = any(is_learned_from(found, product) for product in kept)
        for helper in found.helpers:
            names = (each for each in variables(helper) if binder(each))
            removed = [*gone, *(product.value for product in unused)]
            reads = (use for name in names for use in readers(name))
            if all(any(holds(each, use) for each in removed) for use in reads):
                gone[helper] = helper
            else:
                is_fit_needed = True
        call = found.step.call
        if is_fit_needed and found.learning in gone and found.step.fit:
            require(found.name and callee(call) == "fit_transform")
            del gone[found.learning]
            self.patch.replace(found.learning, call.text.replace(".fit_transform", ".fit", 1))
        elif not is_fit_needed and callee(call) == "fit" and found.learning not in gone:
            self._forget_fit(call)
        for statement in gone:
            self.patch.delete(statement)

    def _forget_fit(self, call: Site) -> None:
        source = known(receiver(call))
        if self.found.name and binder(self.found.name) and not is_name(source):
            self.patch.replace(call, source.text)
        elif not any(holds(product.value, call) for product in self.found.products):
            self.patch.delete(call)
