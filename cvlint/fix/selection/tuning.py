"""Scores the winner of a search on rows that were not used to choose it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import libcst as cst

from cvlint.domain.events import Among, Choice, Score, Via
from cvlint.domain.models import Model
from cvlint.domain.taint import StepKind, Winner, having
from cvlint.domain.trace import Trace
from cvlint.domain.traits import Trait
from cvlint.domain.values import Const, constant, key_of, marks_of
from cvlint.findings import Fix
from cvlint.fix.editing.patch import Patch, offer
from cvlint.fix.leakage.training import is_prepared_alike, refit_on_training_part
from cvlint.fix.reading.names import (
    bound_in,
    origin,
    reaching,
    readers,
    scope_of,
    value_of,
    variables,
)
from cvlint.fix.reading.syntax import (
    argument,
    assigned_to,
    callee,
    enclosing,
    holds,
    is_name,
    keywords,
    known,
    node_of,
    passes_only,
    receiver,
    require,
    walk,
)
from cvlint.fix.reading.usage import (
    binding_of,
    is_unchanged,
    member,
    passed_to,
    sees_only,
    stands_alone,
)
from cvlint.fix.selection.nesting import fold_options, report_nested
from cvlint.fix.selection.sweeps import nest_sweep
from cvlint.fix.selection.validation import carve
from cvlint.fix.splits.split_inputs import groups_as_params
from cvlint.queries.captions import FINAL
from cvlint.queries.leaks import feature_steps, reads_labels
from cvlint.queries.winners import tried_settings
from cvlint.source.site import Site


def nest_search(trace: Trace, choice: Choice) -> Iterator[Fix]:
    def build(patch: Patch) -> str:
        if choice.search is None:
            return nest_sweep(trace, choice, patch)
        fit, name = choice.site, _name_of_search(choice)
        require(passes_only(fit, {"X", "y", "groups"}) and scope_of(fit) == scope_of(fit.statement))
        rows = [known(argument(fit, "X", 0)).text, known(argument(fit, "y", 1)).text]
        cv = argument(known(choice.search.site), "cv")
        require(not cv or is_unchanged(cv, fit))
        options = fold_options(choice, cv)
        if groups := keywords(fit).get("groups"):
            options += _groups(trace, patch, groups)
        # A search that starts from an earlier winner has seen these rows through it.
        require(not any(having(part.marks, Winner) for part in choice.search.parts()))
        bests = [best.at for _, best in trace.best_reports(choice)]
        require(all(member(known(receiver(best))) == "best_score_" for best in bests))
        # The same line must not report another search too.
        rivals = (c for c in trace.choices if c.site != fit)
        require(not any(best.at in bests for c in rivals for _, best in trace.best_reports(c)))
        title, line = report_nested(trace, choice, patch, fit, [name.text, *rows, *options], bests)
        patch.insert_after(fit, line)
        return title

    return offer(trace.document, build)


def _name_of_search(choice: Choice) -> Site:
    """The variable that holds a search that cross-validation can run again."""
    search, source = known(choice.search), known(receiver(choice.site))
    require(search.traits & Trait.SEARCH and not search.has_unknown_params)
    require(origin(source) == search.site and callee(choice.site) == "fit")
    require(constant(search.params.get("refit", Const(True))) is True)
    name = source if is_name(source) else known(assigned_to(choice.site))
    require(is_name(name))
    return name


def _groups(trace: Trace, patch: Patch, groups: Site) -> list[str]:
    inner = f"params={groups_as_params(patch, groups.text)}"
    return [inner] if trace.routes_metadata else [f"groups={groups.text}", inner]


def cross_validate_search(trace: Trace, choice: Choice, score: Score) -> Iterator[Fix]:
    def build(patch: Patch) -> str:
        name, search, split = _name_of_search(choice), known(choice.search), known(score.split)
        call, fit = split.call, choice.site
        require(split.via in (Via.CROSS_VALIDATION, Via.CROSS_PREDICTION))
        require(
            callee(call).startswith("cross_val")
            and not {"params", "fit_params"} & keywords(call).keys()
        )
        held = assigned_to(fit)
        is_held = held and held.text == name.text
        require(sees_only(call, known(held) if is_held else binding_of(name)))
        require(_is_candidate(score.model, search) and passes_only(fit, {"X", "y", "groups"}))
        fold_options(choice, argument(known(search.site), "cv"))
        if groups := keywords(fit).get("groups"):
            require(is_unchanged(groups, call))
            patch.set_argument(call, "params", groups_as_params(patch, groups.text))
        # A search defaults to its own `scoring`, so name the metric that the winner used.
        if (
            "scoring" in search.params
            and split.via is Via.CROSS_VALIDATION
            and not argument(call, "scoring")
        ):
            patch.set_argument(call, "scoring", patch.quoted(known(score.metric)))
        winner = known(argument(call, "estimator", 0))
        patch.replace(winner, name.text)
        bound = binding_of(winner) if is_name(winner) else None
        is_idle = bound and stands_alone(bound) and readers(bound) == [winner]
        if bound and is_idle and bound.statement != fit.statement:
            patch.delete(bound)
        return f"cross-validate {name.text} itself"

    return offer(trace.document, build)


def _is_candidate(model: Model, search: Model) -> bool:
    """Whether a model differs from the search's estimator only in what the search tries."""
    ours, theirs = model.parts(), [part for each in search.members for part in each.parts()]
    tried = tried_settings(search, None)
    return [part.name for part in ours] == [part.name for part in theirs] and all(
        key in tried
        or having(marks_of(value), Winner)
        or (key in other.params and key_of(value) == key_of(other.params[key]))
        for part, other in zip(ours, theirs, strict=True)
        for key, value in part.params.items()
    )


def tune_on_training_rows(trace: Trace, choice: Choice, rescored: Sequence[Score]) -> Iterator[Fix]:
    def on_training_part(patch: Patch) -> str:
        require(choice.search and rescored)
        splits = {known(score.part).split.call: known(score.part).split for score in rescored}
        require(len(splits) == 1 and all(score.is_on_test_part for score in rescored))
        fit = known(next((each for each in trace.fits if each.choice is choice), None))
        require(all(is_prepared_alike(fit, score) for score in rescored))
        require(all(score.fit is fit or not score.is_in_sample for score in rescored))
        return f"search on {refit_on_training_part(patch, choice.site, *splits.values())} only"

    def on_validation_part(patch: Patch) -> str:
        require(choice.among is Among.SETTINGS and rescored)
        _choose_on_validation(trace, choice, rescored, patch)
        return "choose on a validation split of the training rows"

    return offer(
        trace.document, on_training_part if choice.is_cross_validated else on_validation_part
    )


def _choose_on_validation(
    trace: Trace, choice: Choice, rescored: Sequence[Score], patch: Patch
) -> None:
    tried = choice.scores[-1]
    fit = known(tried.fit).call
    # A step that learned from the training labels has seen those of any validation split too.
    steps = feature_steps(tried)
    require(not any(s.kind is StepKind.SELECT or reads_labels(s, tried) for s in steps))
    sweep = _sweep_of(choice, fit)
    require(all(holds(sweep, each) for each in (fit, tried.call, tried.prediction.call)))
    require(not any(holds(sweep, score.prediction.call) for score in rescored))
    require(
        not any(
            FINAL.search(report.caption)
            for report in trace.reports_of(tried)
            if holds(sweep, report.site)
        )
    )
    features, labels = known(argument(fit, "X", 0)), known(argument(fit, "y", 1))
    asked = known(argument(tried.prediction.call, "X", 0))
    truth = _truth(tried.call, asked, sweep)
    old = (features, asked, labels, truth)
    for name in old:
        held = reaching(name.text, sweep)
        require(is_name(name) and name.text not in bound_in(sweep) and len(held) == 1)
        require(isinstance(sweep.node, cst.For) or sees_only(choice.site, held[0]))
    # Predictions of the validation rows must not meet the test labels later.
    for name in variables(sweep):
        value = value_of(name)
        if value and any(callee(each).startswith(("predict", "decision")) for each in walk(value)):
            require(value == tried.call or all(holds(sweep, use) for use in readers(name)))
    carved = carve(patch, trace, tried, features, labels, sweep)
    renamed = dict(zip((name.text for name in old), carved, strict=True))
    require(len(renamed) == 4 and passes_only(fit, {"X", "y", "eval_set", "verbose", "callbacks"}))
    for name in variables(sweep):
        if name.text in renamed:
            patch.replace(name, renamed[name.text])


def _sweep_of(choice: Choice, fit: Site) -> Site:
    """The loop over the candidates, or the objective that a tuner calls for each."""
    if choice.loop and isinstance(choice.loop.site.node, cst.For):
        return choice.loop.site
    objective = known(enclosing(fit, cst.FunctionDef))
    name = objective.at(node_of(objective, cst.FunctionDef).name)
    require(all(holds(choice.site, use) for use in readers(name)))
    return objective


def _truth(scoring: Site, asked: Site, sweep: Site) -> Site:
    """The labels that a score is computed against."""
    if callee(scoring) == "score":
        return known(argument(scoring, "y", 1))
    given = filter(passed_to, variables(scoring))
    outer = {name.text: name for name in given if name.text not in {asked.text, *bound_in(sweep)}}
    require(len(outer) == 1)
    return next(iter(outer.values()))
