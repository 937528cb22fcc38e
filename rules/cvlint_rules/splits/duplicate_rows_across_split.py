"""Copies of a row can land on both sides of a split.

## Why it matters

A test row whose copy is in the training set is not new to the model. The score then rewards memory,
most of all for flexible models such as forests and nearest neighbours.

## What is reported

Rows that are copied, augmented or cut into overlapping windows or patches before a shuffled split,
and a data file in which a tenth or more of the rows are copies, counted on the columns in use,
or on those that were split where later steps hide them.
Where a model is fitted on one file and scored on another: a tenth or more of the test rows are in
both, counted on the columns that the files share.

Left alone: copies made from the training rows only, `drop_duplicates` before the split, windows
that stay together in one row, as a sequence's k-mers do, and tables of a few discrete columns,
where equal rows are natural.

## Example

```python
import numpy as np
from sklearn.datasets import make_classification
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier

rng = np.random.default_rng(0)
X, y = make_classification(n_samples=400, flip_y=0.3, random_state=0)
X = np.vstack([X, X + rng.normal(0, 0.05, X.shape)])
y = np.concatenate([y, y])
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
model = KNeighborsClassifier(1).fit(X_train, y_train)
print(f"accuracy: {model.score(X_test, y_test):.2f}")
```

## Use instead

```python
import numpy as np
from sklearn.datasets import make_classification
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier

rng = np.random.default_rng(0)
X, y = make_classification(n_samples=400, flip_y=0.3, random_state=0)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
X_train = np.vstack([X_train, X_train + rng.normal(0, 0.05, X_train.shape)])
y_train = np.concatenate([y_train, y_train])
model = KNeighborsClassifier(1).fit(X_train, y_train)
print(f"accuracy: {model.score(X_test, y_test):.2f}")
```

## Fix

Split first and augment the training rows only, or drop the copies before the split.
"""

from collections.abc import Iterator
from functools import partial
from itertools import takewhile

from cvlint import Finding, Level, Trace, fix, notes, rule
from cvlint.domain import Evaluation, Part, Scheme, StepKind, Table
from cvlint.queries import two_files_of


@rule("CV108", "duplicate-rows-across-split", Level.WARNING, needs_data=True)
def check(trace: Trace) -> Iterator[Finding]:
    yield from _in_both_files(trace)
    for evaluation in trace.evaluations:
        splitter, features, labels = evaluation.splitter, evaluation.features, evaluation.labels
        scatters = evaluation.is_shuffled or splitter.scheme in (
            Scheme.K_FOLD,
            Scheme.LEAVE_ONE_OUT,
        )
        if splitter.grouped is not False or not scatters:
            continue
        kinds = (StepKind.COPY, StepKind.WINDOW) if evaluation.is_shuffled else (StepKind.COPY,)
        steps = [step for step in features.steps(*kinds) if evaluation.came_after(step)]
        if labels and evaluation.fit.labels and evaluation.is_shuffled:
            steps += [s for s in labels.steps(StepKind.AUGMENT) if s in evaluation.fit.labels.marks]
        for step in steps[:1]:
            what = "windows overlap" if step.kind is StepKind.WINDOW else "rows are copied"
            yield Finding(
                at=step.call,
                subjects=[evaluation.split, *evaluation.scores],
                message=(
                    f"{what} before the split, so test rows have near twins among the training rows"
                ),
                evidence=notes((evaluation.call, "split here")),
                help="split first, then copy or cut only within each part",
                fixes=partial(fix.split_before_copying, evaluation, step),
                advice=evaluation.only_guides,
            )
        table, target = _countable(evaluation)
        if (
            not steps
            and table.view
            and (found := trace.evidence.copies(table.view, target and target.view))
        ):
            columns = "the columns in use" if table is features else "the columns that were split"
            yield Finding(
                at=splitter.site,
                subjects=[evaluation.split, *evaluation.scores],
                message=(
                    f"{found.copies:,} of {found.rows:,} rows are copies of others, "
                    "and the split puts copies of one row on both sides"
                ),
                evidence=notes((evaluation.source, f"{found.source}, counted on {columns}")),
                help="drop the copies before the split",
                fixes=partial(fix.split_before_copying, evaluation, None),
                advice=found.circumstantial or evaluation.only_guides,
            )


def _countable(evaluation: Evaluation) -> tuple[Table, Table | None]:
    """The features and labels, or the table that was split if later steps hide their columns."""
    features = evaluation.features
    if not (features.view and features.view.hides_columns):
        return features, evaluation.labels
    for cut in takewhile(lambda rows: isinstance(rows, Part), evaluation.side.lineage()):
        whole = cut.part.split.features if cut.part else features
        is_whole = cut.parent and whole.rows.key == cut.parent.key and not whole.single
        if is_whole and whole.view and not whole.view.hides_columns:
            return whole, None
    return features, evaluation.labels


def _in_both_files(trace: Trace) -> Iterator[Finding]:
    for files in two_files_of(trace):
        if found := trace.evidence.shared_rows(files.train, files.test):
            train, test = files.names
            yield Finding(
                at=files.score.call,
                subjects=[files.score],
                message=f"{found.shared:,} of {found.rows:,} rows of {test} are also in {train}",
                evidence=notes((files.fit.call, f"fitted on {train} here")),
                help="make the files again from one split, after dropping the copies",
                advice=found.circumstantial,
            )
