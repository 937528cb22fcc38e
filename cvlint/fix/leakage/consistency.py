"""Prepares the test rows as the training rows were prepared."""

from __future__ import annotations

from collections.abc import Iterator

from cvlint.domain.events import Fit, Score
from cvlint.domain.models import Model
from cvlint.domain.taint import Step, StepKind, having
from cvlint.domain.trace import Trace
from cvlint.domain.traits import Trait
from cvlint.domain.values import Object, OneOf, contents
from cvlint.findings import Fix
from cvlint.fix.editing.patch import Patch, offer
from cvlint.fix.leakage.preparations import role_of
from cvlint.fix.reading.names import origin, reaching, readers, scope_of, surely_precedes, variables
from cvlint.fix.reading.paths import has_surely_run
from cvlint.fix.reading.syntax import (
    argument,
    assigned_to,
    callee,
    is_name,
    known,
    passes_only,
    receiver,
    require,
)
from cvlint.fix.reading.usage import (
    binding_of,
    is_statement,
    is_unchanged,
    sees_only,
    squeezed,
    stands_alone,
)
from cvlint.libraries.sklearn.estimators import is_standard, step_of
from cvlint.source.site import Site

_FOR_NEW_CATEGORIES: dict[str, dict[str, object]] = {
    "sklearn.OneHotEncoder": {"handle_unknown": "ignore"},
    "sklearn.OrdinalEncoder": {"handle_unknown": "use_encoded_value", "unknown_value": -1},
}


def reuse_training_step(trace: Trace, step: Step, score: Score) -> Iterator[Fix]:
    twins = [
        each
        for each in (score.fit.features.steps(step.kind) if score.fit else ())
        if each.name == step.name and each.call != step.call and _reads_the_same(each, step)
    ]
    if len(twins) != 1:
        return
    [twin] = twins
    if not (step.fit and twin.fit):
        yield from offer(trace.document, lambda patch: _reuse_statistic(patch, step, twin))
        return
    is_one = step.fit.model is twin.fit.model
    # Parts that differ in kind, such as two sessions, may be normalised apart on purpose.
    splitter = score.split and score.split.splitter
    is_drawn = bool(splitter and splitter.shuffle and not splitter.grouped)
    is_plain = callee(step.call) == "fit_transform" and _takes_any_row(step.fit.model)
    safe = is_one and is_drawn and is_plain
    yield from offer(trace.document, lambda patch: _reuse_fit(trace, patch, step, twin), safe)


def _takes_any_row(model: Model) -> bool:
    """An encoder, or a part that cvlint does not know, may refuse a category that is new to it."""
    if not is_standard(model) or step_of(model.entry) is StepKind.ENCODE:
        return False
    # A column transformer's `members` leave out those that are unknown, and its `remainder`.
    given = (each for value in model.params.values() for each in contents(value))
    parts = [each for each in given if isinstance(each, Model | Object | OneOf)]
    return all(isinstance(part, Model) and _takes_any_row(part) for part in parts)


def _allow_new_categories(patch: Patch, model: Model) -> None:
    """Fitted on the training rows alone, an encoder would raise on a category that they lack."""
    options = _FOR_NEW_CATEGORIES.get(model.name, {})
    if not {"handle_unknown", "categories"} & model.params.keys():
        for name, value in options.items():
            patch.set_argument(known(model.site), name, patch.quoted(value))
    for value in model.params.values():
        for part in contents(value):
            if isinstance(part, Model):
                _allow_new_categories(patch, part)


def _reads_the_same(ours: Step, theirs: Step) -> bool:
    if not (ours.fit and theirs.fit):
        return _subject(ours.call) == _subject(theirs.call)
    one, other = ours.fit.features, theirs.fit.features
    # A transformer refuses a frame whose columns may have been renamed or chosen on one side only.
    if len({all(each.certain for each in table.every_column) for table in (one, other)}) > 1:
        return False
    return bool(one.rest and other.rest) or list(one.columns) == list(other.columns)


def _subject(statistic: Site) -> str:
    """`["age"].mean()` for `train["age"].mean()`."""
    return squeezed(statistic).removeprefix(next((n.text for n in variables(statistic)), ""))


def _reuse_statistic(patch: Patch, step: Step, twin: Step) -> str:
    # Filling gaps leaves a mean or a median as it was, where scaling would not.
    require(step.kind is StepKind.IMPUTE and scope_of(step.call) == scope_of(twin.call))
    # These give a value for each training row, not one that the test rows could share.
    require(callee(twin.call) not in ("apply", "fill_null", "fillna", "transform"))
    require(surely_precedes(twin.call, step.call) or is_unchanged(twin.call, step.call))
    held = assigned_to(twin.call)
    if held and is_name(held) and sees_only(step.call, held) and surely_precedes(held, step.call):
        patch.replace(step.call, held.text)
    else:
        for name in variables(twin.call):
            now = reaching(name.text, step.call)
            is_refilled = all(each.statement == twin.call.statement for each in now)
            require(now == reaching(name.text, name) or (now and is_refilled))
        patch.replace(step.call, twin.call.text)
    statistic = step.name.partition("filling with ")[2] or "the statistics"
    return f"fill with {statistic} of the training rows"


def _reuse_fit(trace: Trace, patch: Patch, step: Step, twin: Step) -> str:
    call, ours, theirs = step.call, known(step.fit), known(twin.fit)
    require(callee(call) in ("fit", "fit_transform") and Trait.FITS_ONLY_ONCE not in step.traits)
    _require_still_fitted(trace, theirs, ours)
    _allow_new_categories(patch, theirs.model)
    source = known(receiver(call))
    if callee(call) == "fit":
        require(ours.model is theirs.model and is_statement(call))
        patch.delete(call)
        return f"keep {source.text} as the training rows fitted it"
    name = source.text if ours.model is theirs.model else _name_of(patch, twin, call)
    if ours.model is not theirs.model:
        require(squeezed(known(ours.model.site)) == squeezed(known(theirs.model.site)))
        patch.replace(source, name)
        if is_name(source):
            require(stands_alone(binding_of(source)) and readers(binding_of(source)) == [source])
            patch.delete(binding_of(source))
    patch.call_instead(call, "transform")
    if argument(call, "X", 0):
        patch.remove_argument(call, "y", 1)
    require(passes_only(call, {"X", "y"}))
    return f"call {name}.transform on the test rows"


def _require_still_fitted(trace: Trace, training: Fit, test: Fit) -> None:
    """Whenever the test rows get here, the transformer was last fitted on their training rows."""
    require(has_surely_run(training.call, test.call))
    since = trace.fits[trace.fits.index(training) : trace.fits.index(test)]
    require(since and not any(each.model is training.model for each in since[1:]))
    runs = [each for each in trace.fits if each.call == test.call]
    require(len(runs) == sum(each.call == training.call for each in trace.fits))


def _name_of(patch: Patch, step: Step, at: Site) -> str:
    """What the fitted transformer of a step is called at a later place."""
    call, source = step.call, known(receiver(step.call))
    require(has_surely_run(call, at) and surely_precedes(call, at))
    require(scope_of(call) == scope_of(call.statement))
    if is_name(source):
        require(is_unchanged(source, at))
        return source.text
    if callee(call) == "fit":
        held = known(assigned_to(call))
        require(is_name(held) and sees_only(at, held))
        return held.text
    require(source == known(step.fit).model.site)
    name = patch.free_name(role_of(step))
    patch.insert_before(call, f"{name} = {source.text}")
    patch.replace(source, name)
    return name


def add_missing_step(trace: Trace, step: Step, score: Score) -> Iterator[Fix]:
    def build(patch: Patch) -> str:
        fit, learned, asked = known(score.fit), known(step.fit), score.prediction.call
        # The step must be the only difference between the training and the test rows.
        require(
            set(having(fit.features.marks, Step)) - set(having(score.test.marks, Step)) == {step}
        )
        require(callee(origin(known(argument(fit.call, "X", 0)))) in ("transform", "fit_transform"))
        # An earlier stage may have fitted it, and then it has no name here.
        require(learned in trace.fits)
        later = trace.fits[trace.fits.index(learned) + 1 :]
        require(all(each.call == learned.call for each in later if each.model is learned.model))
        name = _name_of(patch, step, asked)
        alike = [
            each.prediction.call
            for each in trace.scores
            if each.fit is fit and each.test == score.test
        ]
        for call in dict.fromkeys(alike):
            if call != asked:
                require(surely_precedes(step.call, call))
                require(is_unchanged(known(receiver(step.call)), call))
            patch.wrap(known(argument(call, "X", 0)), f"{name}.transform(", ")")
        return f"scale the test rows with {name}"

    return offer(trace.document, build)
