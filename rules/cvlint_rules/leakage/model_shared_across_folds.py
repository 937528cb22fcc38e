"""One model keeps its weights from fold to fold.

## Why it matters

Each fold's test rows were training rows in the folds before it. A model that goes on from its last
state has already learned them, so the scores climb from the second fold on.

## What is reported

A Keras or PyTorch network, a model trained with `partial_fit`, or a warm-started forest or booster,
built outside the fold loop that trains it. Calling `compile()` again does not reset a network.

Left alone: estimators whose `fit` starts afresh, a `clone` for each fold, and initial weights that
are reloaded inside the loop.

## Example

```python
import numpy as np
from sklearn.datasets import make_classification
from sklearn.linear_model import SGDClassifier
from sklearn.model_selection import StratifiedKFold

X, y = make_classification(n_samples=100, n_features=200, random_state=0)
scores = []
model = SGDClassifier(random_state=0)
for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
    for epoch in range(10):
        model.partial_fit(X[train], y[train], classes=[0, 1])
    scores.append(model.score(X[test], y[test]))
print(f"accuracy: {np.mean(scores):.2f} ± {np.std(scores, ddof=1):.2f}")
```

## Use instead

```python
import numpy as np
from sklearn.datasets import make_classification
from sklearn.linear_model import SGDClassifier
from sklearn.model_selection import StratifiedKFold

X, y = make_classification(n_samples=100, n_features=200, random_state=0)
scores = []
for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
    model = SGDClassifier(random_state=0)
    for epoch in range(10):
        model.partial_fit(X[train], y[train], classes=[0, 1])
    scores.append(model.score(X[test], y[test]))
print(f"accuracy: {np.mean(scores):.2f} ± {np.std(scores, ddof=1):.2f}")
```

## Fix

Build the model inside the fold loop, together with its optimizer and callbacks.
"""

from collections.abc import Iterator
from functools import partial

from cvlint import Finding, Level, Trace, fix, notes, rule
from cvlint.domain import Scheme


@rule("CV206", "model-shared-across-folds", Level.ERROR, supersedes=["CV205"])
def check(trace: Trace) -> Iterator[Finding]:
    for score in trace.held_out:
        split, site = score.split, score.model.site
        if not (split and site and score.fit) or split.splitter.scheme is Scheme.TIME:
            continue
        for earlier in score.fit.chain():
            parts = earlier.features.rows.parts
            if any(part.split is split and part.fold != score.fold for part in parts):
                yield Finding(
                    at=site,
                    subjects=[score],
                    message=(
                        "this model keeps its weights from fold to fold, "
                        "so it has already trained on each later test fold"
                    ),
                    evidence=notes(
                        (earlier.call, "trained further in every fold"), (score.call, "scored here")
                    ),
                    help="build the model inside the fold loop",
                    fixes=partial(fix.rebuild_in_loop, trace, score),
                    advice=score.is_presumed,
                )
                break
