"""Fitting, predicting and scoring: the events behind every library's own calls."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import product, starmap, takewhile

from cvlint.domain.events import Among, Choice, Fit, Purpose, Score, Split, Via
from cvlint.domain.models import Model, Scheme, Splitter
from cvlint.domain.overlap import (
    REBUILT,
    Overlap,
    find_fork,
    find_rebuilt_cuts,
    is_earlier,
    opposite_parts,
    overlap_of,
    shares_rows,
)
from cvlint.domain.rowsets import Cutoff, Part, Range, RowSet, Side, Subset, Union
from cvlint.domain.table import Column, Form, Table
from cvlint.domain.taint import (
    Measured,
    Prediction,
    Step,
    StepKind,
    Summary,
    Varied,
    Winner,
    having,
    merge,
    merge_all,
    only,
)
from cvlint.domain.traits import Trait
from cvlint.domain.values import (
    NONE,
    Description,
    Dict,
    Handle,
    Seq,
    Unknown,
    Value,
    constant,
    truth,
)
from cvlint.libraries.call import Call
from cvlint.libraries.sklearn.estimators import step_of
from cvlint.libraries.sklearn.grids import count_candidates
from cvlint.libraries.sklearn.splitters import labelled_part, part_of, record_split, splitter_for
from cvlint.libraries.tables.dates import cutoff_site
from cvlint.libraries.tables.indexing import some_rows

# Without one of these options, a vectorizer learns only which tokens exist.
VOCABULARY_LIMITS = ("max_features", "min_df", "max_df", "num_words")
# How many splits a lookup scans. Scanning them all would take quadratic time.
RECENT_SPLITS = 50
MOST_PIECES = 4


def parameter(model: Model, name: str) -> Value | None:
    value = model.params.get(name)
    if value is None:
        return Unknown() if model.has_unknown_params else None
    return None if constant(value, ...) is None else value


def search_in(model: Model) -> Model | None:
    while Trait.PIPELINE in model.traits and model.members:
        model = model.members[-1]
    return model if Trait.SEARCH in model.traits else None


def keeps_weights(model: Model) -> bool:
    if Trait.KEEPS_WEIGHTS in model.traits:
        return True
    return bool(Trait.WARM_START_LEAKS in model.traits and truth(model.params.get("warm_start")))


def make_fit(
    call: Call,
    model: Model,
    features: Table,
    labels: Table | None,
    groups: Value | None = None,
    outer: Split | None = None,
) -> Fit:
    """Fits a model without changing it, as cross-validation does with its clones."""
    marks = merge_all([*(part.marks for part in model.parts()), only(features.marks, Winner)])
    fit = Fit(call.site, model, features, labels, call.state.iterations, marks)
    fit.steps = tuple(_learned_steps(call, model, fit))
    if search := search_in(model):
        fit.choice = run_search(call, search, fit, groups, outer)
        fit.marks = merge(marks, (Winner(fit.choice),))
    elif Trait.OWN_CV in model.traits and constant(model.params.get("cv", NONE), ...) is not None:
        candidate = model.copy()
        candidate.traits &= ~Trait.OWN_CV
        fit.own_folds = _inner_score(call, model, candidate, fit, groups, outer)
        fit.own_folds.is_curve = True
    call.state.trace.fits.append(fit)
    call.state.activity += 1
    return fit


def _learned_steps(call: Call, model: Model, fit: Fit) -> list[Step]:
    if model.traits & (Trait.PIPELINE | Trait.COLUMNS):
        return [step for member in model.members for step in _learned_steps(call, member, fit)]
    kind = step_of(model.entry)
    if kind is None:
        return []
    learns_little = Trait.LEARNS_LITTLE in model.traits and not any(
        name in model.params for name in VOCABULARY_LIMITS
    )
    if _is_fixed(model, kind, fit.features) or (
        fit.features.is_item and kind is not StepKind.OPAQUE
    ):
        kind = StepKind.STATELESS
    cross_fits = Trait.CROSS_FITS in model.traits and call.name == "fit_transform"
    step = Step(kind, model.short_name, call.site, fit.features.rows, fit=fit, traits=model.traits)
    if kind is StepKind.IMPUTE and model is fit.model and "missing_values" not in model.params:
        step.filled = fit.features.view
    step.minor = learns_little or cross_fits
    return [step]


def _is_fixed(model: Model, kind: StepKind, features: Table) -> bool:
    """Whether its settings leave a transformer nothing to learn."""
    params = model.params
    if kind is StepKind.IMPUTE:
        return bool(constant(params.get("strategy")) == "constant")
    if kind is StepKind.SCALE:
        return all(truth(params.get(name)) is False for name in ("with_mean", "with_std"))
    if kind is StepKind.SELECT:
        k = params.get("k")
        is_width = isinstance(k, Description) and k.kind == "width" and k.table is features
        return is_width or constant(k) == "all" or constant(params.get("percentile")) == 100
    return "vocabulary" in params


def _given_to(tuner: Model, fit: Fit) -> tuple[Table, Table | None]:
    """The rows that reach a search, after the samplers and selectors before it in a pipeline."""
    features, labels = fit.features, fit.labels
    earlier = takewhile(lambda part: part is not tuner, fit.model.parts())
    for part in earlier:
        kind = step_of(part.entry)
        site, seen = part.site or fit.call, features.rows
        if Trait.SAMPLER in part.traits:
            step = Step(StepKind.RESAMPLE, part.short_name, site, seen, fit=fit)
            rows = Subset(seen, most=True)
            features = some_rows(features, rows).with_row_marks((step,))
            labels = labels and some_rows(labels, rows).with_row_marks((step,))
        elif kind is StepKind.SELECT and not _is_fixed(part, kind, features):
            step = Step(kind, part.short_name, site, seen, fit=fit)
            step.minor = Trait.CROSS_FITS in part.traits
            features = features.marked((step,))
    return features, labels


def _inner_score(
    call: Call, tuner: Model, model: Model, fit: Fit, groups: Value | None, outer: Split | None
) -> Score:
    scoring = parameter(tuner, "scoring")
    features, labels = _given_to(tuner, fit)
    cv = parameter(tuner, "cv")
    # Locate an integer `cv` at the search's constructor, not at its `fit`.
    place = call.on(tuner, call.name)
    place.site = tuner.site or call.site
    splitter = splitter_for(place, cv, model, labels)
    split = record_split(call, splitter, Via.SEARCH, features, labels, groups_of(cv, groups))
    split.model, split.outer = tuner, outer
    score = score_folds(call, split, model, metric_names(scoring, model)[0])
    score.purpose = Purpose.TUNING
    return score


def groups_of(cv: Value | None, groups: Value | None) -> Value | None:
    """The groups of a split. Precomputed folds carry those that were passed to `split`."""
    return cv.items.split.groups if isinstance(cv, Seq) and cv.items.split else groups


def run_search(
    call: Call, search: Model, fit: Fit, groups: Value | None, outer: Split | None
) -> Choice:
    estimator = search.members[-1] if search.members else Model("", None)
    score = _inner_score(call, search, estimator, fit, groups, outer)
    choice = Choice(call.site, (score,), Among.SETTINGS, count_candidates(search), search=search)
    score.choice = choice
    call.state.trace.choices.append(choice)
    return choice


def predict_folds(call: Call, split: Split, model: Model, groups: Value | None = None) -> Table:
    train, labels = labelled_part(split, False, None)
    test = part_of(split.features, split, True, None)
    is_frozen = Trait.FROZEN in model.traits
    fit = model.fit if is_frozen else make_fit(call, model, train, labels, groups, outer=split)
    return predictions(call, model, fit, test)


def score_folds(
    call: Call, split: Split, model: Model, metric: str | None, groups: Value | None = None
) -> Score:
    predicted = predict_folds(call, split, model, groups)
    truth = split.labels and part_of(split.labels, split, True, None)
    score = make_score(call, having(predicted.marks, Prediction)[-1], predicted, truth, metric)
    score.per_fold = True
    return score


def metric_names(scoring: Value | None, model: Model) -> list[str | None]:
    """The metrics that a `scoring` argument stands for."""
    if scoring is None:
        traits = model.core.traits
        return [
            "accuracy" if traits & Trait.CLASSIFIER else "r2" if traits & Trait.REGRESSOR else None
        ]
    if isinstance(scoring, Handle):
        scoring = scoring.fields.get("metric")
    if isinstance(scoring, Seq | Dict):
        items = scoring.items.values if isinstance(scoring, Seq) else scoring.entries.values()
        return [metric_names(item, model)[0] for item in items] or [None]
    name = constant(scoring)
    return [name.removeprefix("neg_") if isinstance(name, str) else None]


def predictions(call: Call, model: Model, fit: Fit | None, inputs: Table) -> Table:
    made = Prediction(call.site, model, fit, inputs)
    call.state.latest_prediction = made, call.state.iterations
    call.state.note_use(call.site, inputs, made if fit else None)
    marks = (made, *only(model.marks, Winner))
    return inputs.holding(Column(object(), marks))._replace(
        view=None, row_marks=(), form=Form.ARRAY, labels=None
    )


def score_predictions(
    call: Call, predicted: Table, truth: Table | None, metric: str | None, is_curve: bool = False
) -> Unknown:
    """One score for each model or fold that went into the predictions."""
    made = having(predicted.marks, Prediction)
    if not made:
        made = [Prediction(call.site, Model("", None), None, truth or predicted)]
        made[0].model.loss = predicted.rows.loss
    scores = [make_score(call, each, predicted, truth, metric) for each in _distinct(made)]
    for score in scores:
        score.is_curve, score.time = is_curve, scores[0].time
    is_pooled = len({score.fold for score in scores}) > 1
    return Unknown(tuple(Measured(s, Summary.MEAN if is_pooled else Summary.RAW) for s in scores))


def _distinct(made: Sequence[Prediction]) -> list[Prediction]:
    return list({(p.call, p.fit, p.inputs.rows.key): p for p in made}.values())[-8:]


def make_score(
    call: Call, prediction: Prediction, predicted: Table, truth: Table | None, metric: str | None
) -> Score:
    test, fit = prediction.inputs, prediction.fit
    if fit and truth and Trait.FORECASTS in prediction.model.traits:
        if test is fit.features or not shares_rows(fit.features.rows, truth.rows):
            test = truth.blended()
    elif truth and _is_ahead_of(truth.rows, test.rows):
        test = test._replace(rows=truth.rows)
    elif truth and truth.rows.key == test.rows.key:
        # Every row that was predicted is scored, whatever the predictions have gone through.
        pass
    elif predicted.rows.is_within(test.rows):
        test = test._replace(rows=predicted.rows)
    elif predicted.rows.parent and not test.rows.is_within(predicted.rows):
        # The predictions were stored elsewhere, and only some of them are scored.
        test = test._replace(rows=Subset(test.rows, opaque=True))
    marks = only(merge(fit.marks if fit else (), predicted.marks), Winner, Varied)
    score = Score(call.site, prediction, test, truth, metric, call.state.iterations, marks)
    score.predicted = predicted
    if prediction.is_training:
        score.purpose = Purpose.TRAINING
    if fit and (side := _test_side(fit.features.rows, test.rows)):
        score.side = side
        score.split = side.split if isinstance(side, Part) else _slicing(call, fit, side)
        splits = call.state.trace.splits
        if score.split.via is Via.BY_HAND and score.split not in splits[-RECENT_SPLITS:]:
            splits.append(score.split)
        if seed := score.split.splitter.seed:
            score.marks = merge(marks, only(seed.marks, Winner))
    call.state.trace.scores.append(score)
    call.state.activity += 1
    return score


def _is_ahead_of(truth: RowSet, inputs: RowSet) -> bool:
    """Whether the end of a series' past only seeds a forecast, which later rows judge."""
    later, seed = find_fork(truth, inputs) or ([], [])
    cuts = [cut for cut in (*later[-1:], *seed[-2:]) if isinstance(cut, Range)]
    # As in `series[start:]` against `series[:end][-n:]`.
    return [cut.start is None for cut in cuts] == [False, False, True]


def _test_side(train: RowSet, test: RowSet) -> Side | None:
    if part := opposite_parts(train, test):
        return part
    if isinstance(train.root, Union) and overlap_of(train, test) is Overlap.NO:
        # Pieces of the training part were joined, or other rows were added to it.
        sides = {part.key: part for part in _parts_opposite(train.root, test)}
        if len(sides) == 1:
            return sides.popitem()[1]
    fork = find_fork(train, test)
    ours, theirs = (fork[0][-1], fork[1][-1]) if fork else (None, None)
    if isinstance(ours, Range) and isinstance(theirs, Range):
        meet = ours.ends_before(theirs) or theirs.ends_before(ours) or ours.runs_into(theirs)
        return theirs if meet else None
    if isinstance(theirs, Subset) and ours and is_earlier([ours], [theirs]):
        return Cutoff(theirs)
    return None if fork else _rebuilt_slice(train, test)


def _rebuilt_slice(train: RowSet, test: RowSet) -> Range | None:
    """`rows[cut:]` against `rows[:cut]`, where each run of the code built the rows and the cut."""
    ours, theirs = find_rebuilt_cuts(train, test) or (None, None)
    if not (isinstance(ours, Range) and isinstance(theirs, Range)):
        return None
    losses = [it.loss if isinstance(it, Unknown) else None for it in (ours.stop, theirs.start)]
    bounds = {loss and loss.site.node for loss in losses}
    orders = {cut.order and cut.order.permutation for cut in (ours, theirs)}
    if ours.start or None in bounds or len(bounds) > 1 or len(orders) > 1:
        return None
    side = copy(theirs)
    side.site = theirs.site.assuming(REBUILT)
    return side


def _parts_opposite(train: Union, test: RowSet) -> Iterator[Part]:
    pieces = test.root.members if isinstance(test.root, Union) and not test.part else (test,)
    pairs = product(train.members[:MOST_PIECES], pieces[:MOST_PIECES])
    return filter(None, starmap(opposite_parts, pairs))


def _slicing(call: Call, fit: Fit, side: Side) -> Split:
    """Two slices or periods become a split when one is fitted on and the other is scored."""
    for split in call.state.trace.splits[-RECENT_SPLITS:]:
        if split.via is Via.SLICES and split.partition == side.key:
            return split
    if isinstance(side, Range):
        is_shuffled = None if side.order is None else side.order.permutation is not None
        splitter = Splitter("slicing", side.site, Scheme.RANDOM, shuffle=is_shuffled, n_splits=1)
    else:
        site = cutoff_site(call.state, fit.features.rows) or fit.call
        splitter = Splitter("a date cut-off", site, Scheme.OTHER, False, None, None, 1)
    splitter.test_size, splitter.seed = side.size, Unknown()
    split = record_split(call, splitter, Via.SLICES, fit.features._replace(rows=side.parent))
    split.call, split.partition = splitter.site, side.key
    return split
