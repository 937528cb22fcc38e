"""A step that learns from the features is fitted on rows that are later tested.

## Why it matters

The test rows help to set the means, ranges, components or vocabulary that the model is trained
with, which new rows never can. The effect is usually small, and grows when rows are few or have
outliers.

## What is reported

A scaler, imputer, decomposition, vectorizer or correlation filter, or the same arithmetic by hand,
fitted before a split or a cross-validation.

Left alone: steps in a `Pipeline`, row-wise steps such as `Normalizer` or a logarithm, encoders that
learn only the categories, rare categories that are merged into one, statistics within groups that
are held out whole, and results that are only plotted.

It is advice when a scaler feeds only trees or plain least squares, when each recording is scaled by
itself, when the data file has no gaps to fill, when cvlint cannot find the model's fit, or when
only an inner search or a training function's own validation split is touched and no reported
hold-out is. Columns that are filled or scaled by hand, one after another, are one finding.

## Example

```python
from sklearn.datasets import make_classification
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

X, y = make_classification(n_samples=200, random_state=0)
X = StandardScaler().fit_transform(X)
model = SVC()
scores = cross_val_score(model, X, y, cv=5)
print(f"accuracy: {scores.mean():.2f} ± {scores.std(ddof=1):.2f}")
```

## Use instead

```python
from sklearn.datasets import make_classification
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

X, y = make_classification(n_samples=200, random_state=0)
model = make_pipeline(StandardScaler(), SVC())
scores = cross_val_score(model, X, y, cv=5)
print(f"accuracy: {scores.mean():.2f} ± {scores.std(ddof=1):.2f}")
```

## Fix

Move the step into a `Pipeline`, so that each fold fits its own. With a hold-out, fit it on the
training rows and only `transform` the test rows.
"""

from collections.abc import Iterator
from functools import partial

from cvlint import Finding, Level, Note, Trace, fix, rule, trail
from cvlint.domain import StepKind, Trait
from cvlint.queries import Leak, feature_steps, fills_nothing, leaks_in

MOST_NOTES = 4


@rule("CV201", "preprocessing-before-split", Level.WARNING, needs_data=True)
def check(trace: Trace) -> Iterator[Finding]:
    for leak in leaks_in(trace):
        step, score = leak.step, leak.score
        if leak.supervised or _stays_within_groups(trace, leak):
            continue
        effect = _no_effect(trace, leak)
        at = leak.at
        if _scales_each_source(leak):
            at = at.assuming("each source is not normalised by itself on purpose")
        yield Finding(
            at=at,
            subjects=[score, step],
            message=(
                f"{step.learns_from} {leak.touched_rows}; {effect or 'the effect is usually small'}"
            ),
            evidence=[*_related_steps(leak), *trail(score)],
            help="do it on the training rows only, or make it a step of a Pipeline",
            fixes=partial(fix.move_into_training, trace, step, score),
            advice=bool(effect) or step.minor or leak.spares_result,
        )


def _stays_within_groups(trace: Trace, leak: Leak) -> bool:
    """Whether it is all statistics by the groups that the split holds out whole."""
    name = leak.score.split and leak.score.split.group_name
    return name is not None and all(
        step.statistics and any(trace.group_names.get(key) == name for key in step.within)
        for step in (leak.step, *leak.others)
    )


def _scales_each_source(leak: Leak) -> bool:
    """Whether one call scales several sources, such as recordings, each by its own statistics."""
    alike = (each for each in feature_steps(leak.score) if each.call == leak.step.call)
    sources = {each.seen.key for each in alike if each.seen}
    return leak.step.kind is StepKind.SCALE and len(sources) > 1


def _no_effect(trace: Trace, leak: Leak) -> str | None:
    if fills_nothing(trace, leak.step):
        return "the data has no gaps today, so nothing changes yet"
    ignores_scale = leak.score.model.core.traits & (Trait.TREES | Trait.LEAST_SQUARES)
    if ignores_scale and leak.step.kind is StepKind.SCALE:
        steps = feature_steps(leak.score)
        if not any(step.kind is StepKind.LEARN and step.fit for step in steps):
            return "this model is not affected, but another would be"
    return None


def _related_steps(leak: Leak) -> list[Note]:
    if not leak.others:
        return []
    places = {step.call.statement: step.call for step in (*leak.others[:MOST_NOTES], leak.step)}
    return [Note(call, "and likewise here") for call in places.values() if call != leak.step.call]
