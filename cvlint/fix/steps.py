"""Keeps a step away from the test rows: in a Pipeline, or behind the split."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

import libcst as cst

from cvlint.findings import Fix
from cvlint.fix.arguments import keywords, positional
from cvlint.fix.columns import columns_of, onward_uses
from cvlint.fix.cuts import Cut, cut_made_by
from cvlint.fix.formulas import by_formula, by_ranking
from cvlint.fix.names import binder, origin, readers, variables
from cvlint.fix.patch import Patch, offer
from cvlint.fix.pipelines import labels_of, prepend, validation_of
from cvlint.fix.preparations import Preparation, Product, by_transformer, is_learned_from
from cvlint.fix.syntax import callee, holds, known, place, receiver, require, walk
from cvlint.fix.training import refit_on_training_part
from cvlint.fix.usage import (
    extended,
    indices,
    is_name,
    is_shown,
    is_unchanged,
    member,
    passed_to,
    sees_only,
    squeezed,
)
from cvlint.source.site import Site
from cvlint.trace.counts import counts_of
from cvlint.trace.events import Score, Split, Via
from cvlint.trace.leaks import leaks
from cvlint.trace.marks import Step, StepKind
from cvlint.trace.rowsets import Part
from cvlint.trace.table import Form
from cvlint.trace.trace import Trace
from cvlint.trace.values import Trait

# SMOTE and its kin need six rare rows among the training rows of every fold.
_FEWEST_TO_RESAMPLE = 12


def move_into_training(trace: Trace, step: Step, score: Score) -> Iterator[Fix]:
    for build in (_move, _fit_on_training_part, _leave_test_rows):
        for fix in offer(trace.document, partial(build, trace, step, score)):
            yield fix
            return


def _touched(trace: Trace, step: Step) -> list[Score]:
    """Every score that the code of this step spoils."""
    if step.kind is not StepKind.RESAMPLE:
        return [leak.score for leak in leaks(trace) if leak.step.call == step.call]
    return [
        score
        for score in trace.held_out
        if any(each.call == step.call for each in score.test.steps(StepKind.RESAMPLE))
    ]


def _fit_on_training_part(trace: Trace, step: Step, score: Score, patch: Patch) -> str:
    split = known(score.split)
    require(step.fit and callee(step.call) == "fit")
    require(all(each.split and each.split.call == split.call for each in _touched(trace, step)))
    found = by_transformer(step)
    require(not any(is_learned_from(found, product) for product in found.products))
    return f"Fit {step.name} on {refit_on_training_part(patch, step.call, split)}"


def _leave_test_rows(trace: Trace, step: Step, score: Score, patch: Patch) -> str:
    seen = step.seen
    require(step.kind is StepKind.RESAMPLE and isinstance(seen, Part) and seen.is_test)
    found = by_transformer(step)
    require(all(s.fit and step not in s.fit.features.marks for s in _touched(trace, step)))
    require(not found.inspections)
    for product in found.products:
        for use in readers(target := known(product.target)):
            require(sees_only(use, target) and is_unchanged(product.raw, use, [target]))
            patch.replace(use, product.raw.text)
    patch.delete(found.learning)
    return "Leave the test rows as they are"


def _move(trace: Trace, step: Step, score: Score, patch: Patch) -> str:
    require(step.call.chunk.document is trace.document)
    fit = next((each for each in trace.fits if each.call == step.call), None)
    if not step.fit and fit and [each.kind for each in fit.steps] == [StepKind.SELECT]:
        # The code picks columns by a selector's mask.
        [step] = fit.steps
    if step.fit:
        found = by_transformer(step)
    elif step.name.endswith("feature_importances_"):
        found = by_ranking(step)
    else:
        found = by_formula(step, known(score.fit).features)
    move = _Move(trace, found, patch, known(fit or score.fit).features.form)
    require(found.products)
    if all(each.target is None or is_name(each.target) for each in found.products):
        move.whole_table()
    else:
        move.some_columns()
    move.require_all_cured()
    if move.validations:
        return (
            f"Move {found.title} into a Pipeline"
            if step.fit
            else f"Use {found.title} in a Pipeline"
        )
    if found.resamples:
        return "Resample only the training rows, after the split"
    return f"Fit {found.title} on the training rows, after the split"


class _Move:
    def __init__(self, trace: Trace, found: Preparation, patch: Patch, form: Form) -> None:
        self.trace, self.found, self.patch, self.form = trace, found, patch, form
        self.validations: dict[Site, Split] = {}
        self.cuts: dict[Site, Cut] = {}

    def _note_consumer(self, use: Site) -> None:
        call = passed_to(use)
        if split := validation_of(self.trace, use):
            self.validations[use] = split
        elif call and any(
            s.call == call and s.via in (Via.HOLD_OUT, Via.LOOP) for s in self.trace.splits
        ):
            is_argument = any(holds(split.call, call) for split in self.trace.splits if split.model)
            if not is_argument and use in positional(call):
                self.cuts[use] = cut_made_by(call)

    def _is_part_of_split(self, use: Site) -> bool:
        call = passed_to(use)
        makes_folds = call and callee(call) == "split" and not self.found.resamples
        return any(cut.reads(use) for cut in self.cuts.values()) or bool(
            makes_folds and any(holds(split.call, use) for split in self.validations.values())
        )

    def require_all_cured(self) -> None:
        validated = {split.call for split in self.validations.values()}
        for score in _touched(self.trace, self.found.step):
            calls = {split.call for split in score.splits}
            cuts = [cut for cut in self.cuts.values() if cut.call in calls]
            require(cuts or calls & validated)
            # What is left inside the training rows must be in reach of the next fix.
            nodes = [node for node in score.test.rows.lineage() if isinstance(node, Part)]
            for cut in cuts:
                if any(node.split.call == cut.call and not node.is_test for node in nodes):
                    later = (use for piece in cut.pieces for use in readers(piece.train))
                    require(known(score.split).call in map(passed_to, later))

    # A step on all columns.

    def whole_table(self) -> None:
        found = self.found
        uses = {product: _uses_of(product) for product in found.products}
        for product in found.products[: 1 if found.resamples else None]:
            for use in uses[product] if is_learned_from(found, product) else ():
                self._note_consumer(use)
        require(self.validations or self.cuts)
        name = found.declare(self.patch)
        given = [*self.validations, *self._add_to_pipelines(name, uses)]
        left: dict[Product, list[Site]] = {}
        for product, every in uses.items():
            rewired = [use for use in every if use in given or self._is_part_of_split(use)]
            left[product] = [use for use in every if use not in rewired]
            uses[product] = rewired
        needed = self._still_needed(left)
        for product, rewired in uses.items():
            self._give_raw_rows(product, rewired, is_kept=product in needed)
        for use, cut in self.cuts.items():
            self._redo_after(cut, use, name, next(p for p in uses if use in uses[p]))
        self._remove_leftovers([product for product in uses if product not in needed])

    def _add_to_pipelines(self, name: str, uses: dict[Product, list[Site]]) -> list[Site]:
        """Returns the other arguments that must now be raw too."""
        found, given = self.found, []
        for split in self.validations.values():
            if found.picks_columns or any("DataFrame" in p.finish for p in found.products):
                require(not any(p.traits & Trait.COLUMNS for p in known(split.model).parts()))
            require(not any("toarray" in product.finish for product in found.products))
            questions, labels = prepend(self.patch, found, name, split), labels_of(split)
            if found.resamples:
                require(labels in uses[found.products[1]] and split.groups is None)
                require(split.splitter.implicit or not _has_made_folds(split))
                given.append(known(labels))
            else:
                require(all(any(q in each for each in uses.values()) for q in questions))
                given += questions
                if found.step.kind is StepKind.SELECT:
                    require(squeezed(known(labels)) == squeezed(known(found.labels)))
        if found.resamples and found.step.fit and found.step.fit.labels:
            counts = counts_of(self.trace, found.step.fit.labels)
            require(not counts or counts.rarest >= _FEWEST_TO_RESAMPLE or "Random" in found.title)
        return given

    def _still_needed(self, left: dict[Product, list[Site]]) -> list[Product]:
        """The products that other code goes on using."""
        found, needed = self.found, []
        for product, uses in left.items():
            looks = all(_is_look(found, use) for use in uses)
            if self.cuts:
                require(looks or not is_learned_from(found, product))
            elif found.resamples:
                require(all(_is_look(found, u) or callee(passed_to(u) or u) == "fit" for u in uses))
            shows_raw = looks and product.overwrites and found.keeps_columns
            if uses and not (shows_raw and self.form is not Form.LIST):
                needed.append(product)
        if self.cuts:
            first = min(place(cut.last) for cut in self.cuts.values())
            others = (p.value for p in found.products if not is_learned_from(found, p))
            require(all(place(each) > first for each in (*others, *found.inspections)))
            require(not any(product.overwrites for product in needed))
        return found.products if needed and found.resamples else needed

    def _give_raw_rows(self, product: Product, uses: Sequence[Site], is_kept: bool) -> None:
        raw, target = product.raw, product.target
        text = raw.text
        if is_kept and target and uses and target.text in (name.text for name in variables(raw)):
            text = self.patch.free_name(f"{target.text}_raw")
            self.patch.insert_before(product.value, f"{text} = {raw.text}")
        else:
            dropped = [] if is_kept else [p.target for p in self.found.products if p.target]
            require(all(use == product.value or is_unchanged(raw, use, dropped) for use in uses))
        for use in uses:
            by_position = ""
            if indices(known(use.parent)) and product.finish == "{call}" and self.found.step.fit:
                require(self.form in (Form.FRAME, Form.ARRAY) and not self.found.resamples)
                by_position = ".iloc" * (self.form is Form.FRAME)
            self.patch.replace(use, text + by_position)

    def _redo_after(self, cut: Cut, use: Site, name: str, product: Product) -> None:
        found, piece = self.found, cut.piece(use)
        require(not found.picks_columns)
        train, test = piece.train.text, piece.test.text
        if found.resamples:
            labels = found.products[1]
            both = f"{train}, {cut.piece(known(labels.target)).train.text}"
            require(len(cut.pieces) == 2)
            cut.stratify(self.patch, labels.raw.text)
            self._insert(cut, [f"{both} = {name}.fit_resample({both})"])
            return
        calls = {
            train: f"{name}.fit_transform({train}{self._labels(cut)})",
            test: f"{name}.transform({test})",
        }
        self._insert(
            cut,
            [
                f"{rows} = {product.finish.format(call=call, rows=rows)}"
                for rows, call in calls.items()
            ],
        )

    def _labels(self, cut: Cut) -> str:
        found = self.found
        if not found.labels or found.keeps_columns:
            return ""
        return f", {cut.piece(found.labels).train.text}"

    def _insert(self, cut: Cut, lines: list[str]) -> None:
        require(self.found.is_named_at(cut.last))
        self.patch.insert_after(cut.last, "\n".join(lines))

    def _remove_leftovers(self, unused: list[Product]) -> None:
        found = self.found
        gone = {p.value.statement: p.value for p in unused if p.target}
        is_fit_needed = len(unused) < len(found.products) or bool(found.inspections)
        if self.cuts:
            kept = (p for p in found.products if p not in unused)
            is_fit_needed = any(is_learned_from(found, product) for product in kept)
        for helper in found.helpers:
            names = (each for each in variables(helper) if binder(each))
            if all(use.statement in gone for name in names for use in readers(name)):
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

    # A step on some columns.

    def some_columns(self) -> None:
        found, patch = self.found, self.patch
        columns = columns_of(found)
        uses = list(onward_uses(columns))
        for use in uses:
            self._note_consumer(use)
        require(all(use in self.validations or self._is_part_of_split(use) for use in uses))
        require(found.step.kind is not StepKind.SELECT)
        if columns.statement != found.products[0].value.statement:
            found.learning = columns.statement
        name, listed = found.declare(patch), columns.spell(patch)
        for use, cut in self.cuts.items():
            piece = cut.piece(use)
            require(not columns.source or is_unchanged(columns.source, cut.last))
            require(all(place(each) > place(cut.last) for each in found.inspections))
            train, test = (f"{part.text}[{listed}]" for part in (piece.train, piece.test))
            self._insert(
                cut,
                [f"{train} = {name}.fit_transform({train})", f"{test} = {name}.transform({test})"],
            )
        if self.validations:
            by_column = self._declare_by_column(name, listed, columns.statement)
            for split in self.validations.values():
                require(not _selects_by_position(split))
                require(not prepend(patch, found, by_column, split))
        if isinstance(columns.statement.node, cst.For):
            require("#" not in columns.statement.text)
            patch.delete(columns.statement)
        else:
            self._remove_leftovers(found.products)

    def _declare_by_column(self, transformer: str, listed: str, at: Site) -> str:
        patch = self.patch
        name = patch.free_name(f"column_{transformer}")
        maker = patch.spell("sklearn.compose.make_column_transformer", at)
        options = f"remainder={patch.quoted('passthrough')}, verbose_feature_names_out=False"
        as_frame = f"set_output(transform={patch.quoted('pandas')})"
        patch.insert_before(
            at, f"{name} = {maker}(\n    ({transformer}, {listed}), {options}\n).{as_frame}"
        )
        return name


def _uses_of(product: Product) -> list[Site]:
    target = product.target
    if target is None:
        return [product.value]
    require(binder(target))
    uses = readers(target)
    require(all(sees_only(use, target) for use in uses))
    return uses


def _is_look(found: Preparation, use: Site) -> bool:
    """Whether a use would run just as well on the rows as they were before the step."""
    outer = extended(use)
    if found.keeps_columns and (
        member(use) in ("shape", "columns") or callee(passed_to(use) or use) == "len"
    ):
        return True
    is_slice = outer and [type(each.node) for each in indices(outer)] == [cst.Slice]
    if outer and (is_slice or member(use) in ("shape", "head", "describe", "value_counts")):
        return is_shown(outer)
    return not outer and is_shown(use)


def _has_made_folds(split: Split) -> bool:
    """Whether `cv` is a list of row numbers, and not a splitter."""
    tuner = known(split.model).site if split.via is Via.SEARCH else split.call
    cv = keywords(known(tuner)).get("cv")
    return cv is not None and callee(origin(cv)) in ("split", "list")


def _selects_by_position(split: Split) -> bool:
    """A column transformer puts its own columns first."""
    parts = (part for part in known(split.model).parts() if part.traits & Trait.COLUMNS)
    return any(
        isinstance(each.node, cst.Integer) for part in parts for each in walk(known(part.site))
    )
