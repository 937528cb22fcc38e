"""Gives a ranking metric a model's scores in place of its predicted classes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import libcst as cst

from cvlint.domain.events import Score
from cvlint.domain.models import Model
from cvlint.domain.rowsets import Subset
from cvlint.domain.trace import Trace
from cvlint.findings import Fix
from cvlint.fix.editing.patch import Patch, offer
from cvlint.fix.reading.names import occurrences_between, origin, readers, variables
from cvlint.fix.reading.syntax import (
    argument,
    assigned_to,
    callee,
    elements,
    is_name,
    keywords,
    known,
    positional,
    receiver,
    require,
)
from cvlint.fix.reading.usage import (
    binding_of,
    destinations,
    is_changed_by,
    is_shown,
    is_unchanged,
    member,
    repeatable,
    taken_by,
)
from cvlint.libraries.names import MODELLING_LIBRARIES, words
from cvlint.libraries.sklearn.estimators import is_standard
from cvlint.patterns import Pattern
from cvlint.project.index import code_of
from cvlint.source.site import Site

PROBABILITIES, MARGINS = "predict_proba({})[:, 1]", "decision_function({})"
# These have `predict_proba` only with certain settings, if at all.
GIVE_MARGINS = words(
    "SVC NuSVC LinearSVC RidgeClassifier RidgeClassifierCV SGDClassifier Perceptron "
    "PassiveAggressiveClassifier"
)
# What these give depends on their settings, their members or the version.
UNSURE = words(
    "VotingClassifier StackingClassifier OneVsRestClassifier OneVsOneClassifier NearestCentroid "
    "OutputCodeClassifier MultiOutputClassifier ClassifierChain FixedThresholdClassifier "
    "TunedThresholdClassifierCV"
)
GIVE_TENSORS = ("torch.", "lightning.", "transformers.")
TAKE_CURVES = words("auc interp trapz trapezoid plot step fill_between RocCurveDisplay Scatter")
# A search's grid, too, may put another model in the place of a pipeline's step.
REPLACES_A_STEP = Pattern(r"\.(set_params|steps)\b")
REFITS = words("fit partial_fit set_params")


def rank_by_scores(trace: Trace, score: Score) -> Iterator[Fix]:
    # With several columns of labels, the scores would need another shape.
    is_one_label = bool(score.truth and score.truth.single)
    # A higher score may pick another model, or pass a test that it used to fail.
    is_safe = is_one_label and all(map(is_shown, destinations(score.call)))
    for fix in offer(trace.document, partial(_rank, trace, score, _is_written_out), safe=is_safe):
        yield fix
        return
    yield from offer(trace.document, partial(_rank, trace, score, _all_give_probabilities))


def _rank(trace: Trace, score: Score, is_sure: Callable[[Site, Model], bool], patch: Patch) -> str:
    """`is_sure` tells whether the model has the new method in runs other than the traced one."""
    call, labels = score.call, known(score.truth)
    require(keywords(call).keys() <= {"y_true", "y_score", "sample_weight"})
    require(not labels.column.one_hot and len(labels.columns) <= 1)
    # `y == 2` has two classes, but the model may have more.
    require(not isinstance(origin(known(argument(call, "y_true", 0))).node, cst.Comparison))
    # So may rows that a filter has left.
    require(not isinstance(score.test.rows, Subset))
    require(not known(score.metric).endswith("_curve") or _is_only_drawn(call))
    given = known(argument(call, "y_score", 1))
    made = _unedited_origin(given)
    while callee(made) == "astype":
        made = _unedited_origin(known(receiver(made)))
    # A helper or a loop may bring several models' predictions to the same call.
    scores = [each for each in trace.scores if each.call.span == call.span]
    places = (known(known(each.predicted).column.decided_at) for each in scores)
    require(all(place.span == made.span for place in places))
    if isinstance(made.node, cst.Comparison):
        comparison = made.node.comparisons[0]
        require(isinstance(comparison.operator, cst.GreaterThan | cst.GreaterThanEqual))
        require(isinstance(origin(made.at(comparison.comparator)).node, cst.Float | cst.Integer))
        left = made.at(made.node.left)
        # scikit-learn can read a tensor of booleans, but not one that carries gradients.
        cores = (each.model.core for each in scores)
        is_tensor = any(core.definition or core.name.startswith(GIVE_TENSORS) for core in cores)
        require(not is_tensor or ".numpy()" in origin(left).text)
        patch.replace(given, _again(left, given))
        return "use the scores from before the threshold"
    require(callee(made) == "predict" and len(positional(made)) == 1 and not keywords(made))
    method, *others = {scoring_method(each.model) for each in scores}
    model = known(receiver(made))
    require(not others and is_sure(model, score.model))
    rows = _again(positional(made)[0], given)
    require(isinstance(model.node, cst.Name | cst.Attribute | cst.Subscript | cst.Call))
    patch.replace(given, f"{_again(model, given)}.{known(method).format(rows)}")
    return f"use {known(method).partition('(')[0]}"


def _is_only_drawn(curve: Site) -> bool:
    """Other code may count on the three points of a curve of classes, as `tpr[1]` does."""
    targets = elements(assigned_to(curve))
    if not (targets and all(map(is_name, targets))):
        return all(map(is_shown, destinations(curve)))
    reads = (use for target in targets for use in readers(target))
    return all(is_shown(use) or taken_by(use) in TAKE_CURVES for use in reads)


def _unedited_origin(classes: Site) -> Site:
    reads = readers(binding_of(classes)) if is_name(classes) else []
    require(not any(map(is_changed_by, reads)))
    return origin(classes)


def _is_written_out(expression: Site, model: Model) -> bool:
    """Whether the expression leads to the model's constructor, past no branch or parameter."""
    passed: dict[Site, str] = {}
    while (made := origin(expression)) not in passed:
        passed[made] = name = callee(made)
        if name == "fit" or made.text.endswith(".best_estimator_"):
            expression = known(receiver(made))
        elif name.endswith("SearchCV"):
            expression = known(argument(made, "estimator", 0))
        elif name in ("Pipeline", "make_pipeline"):
            is_searched = any(each.endswith("SearchCV") for each in passed.values())
            if is_searched or REPLACES_A_STEP.search(code_of(made.chunk.document)):
                return False
            expression = _last_step(made)
        else:
            return name == model.core.short_name
    return False


def _last_step(pipeline: Site) -> Site:
    if callee(pipeline) == "make_pipeline":
        return _last(positional(pipeline))
    return _last(elements(_last(elements(known(argument(pipeline, "steps", 0))))))


def _last(items: Sequence[Site]) -> Site:
    require(items)
    return items[-1]


def _all_give_probabilities(expression: Site, model: Model) -> bool:
    """Whether the files that make and use the model name no classifier that may lack them."""
    documents = {site.chunk.document for site in (expression, model.core.site) if site}
    is_named = (name in code_of(each) for each in documents for name in GIVE_MARGINS | UNSURE)
    return scoring_method(model) == PROBABILITIES and not any(is_named)


def _again(expression: Site, at: Site) -> str:
    """The text of an expression, if it has the same value at a later place."""
    if expression.statement == at.statement:
        return expression.text
    require(is_unchanged(expression, at))
    for name in variables(expression):
        require(REFITS.isdisjoint(map(member, occurrences_between(name.text, name, at))))
    return repeatable(expression)


def scoring_method(model: Model) -> str | None:
    """The call that gives one score for each row, where that is certain."""
    core = model.core
    library = core.name.partition(".")[0]
    if not is_standard(core) or library not in MODELLING_LIBRARIES or core.short_name in UNSURE:
        return None
    return MARGINS if core.short_name in GIVE_MARGINS else PROBABILITIES
