"""The fits in a plan, against those that scikit-learn really makes."""

import pytest

BY_HAND = "m = Model().fit(X[tr], y[tr]); m.score(X[te], y[te])"
OBJECTIVE = """\
import optuna
def objective(trial):
    model = Model(random_state=trial.suggest_int("seed", 0, 9))
    return cross_val_score(model, X, y, cv=3).mean()
"""
COUNTED = {
    "the default": "cross_val_score(Model(), X, y)",
    "two metrics": "cross_validate(Model(), X, y, cv=4, scoring=['accuracy', 'recall'])",
    "unscored predictions": "cross_val_predict(Model(), X, y, cv=3)",
    "repeats": "cross_val_score(Model(), X, y, cv=RepeatedStratifiedKFold(n_repeats=3))",
    "one row out": "cross_val_score(Model(), X, y, cv=LeaveOneOut())",
    "one group out": "cross_val_score(Model(), X, y, groups=g, cv=LeaveOneGroupOut())",
    "folds made earlier": "cross_val_score(Model(), X, y, cv=list(KFold(4).split(X)))",
    "a learning curve": "learning_curve(Model(), X, y, cv=3)",
    "a validation curve": """
validation_curve(Model(), X, y, param_name="random_state", param_range=range(4))""",
    "permutations": "permutation_test_score(Model(), X, y, n_permutations=9)",
    "a search": "GridSearchCV(Model(), grid, cv=3).fit(X, y)",
    "no refit": "GridSearchCV(Model(), grid, refit=False).fit(X, y)",
    "two grids": "GridSearchCV(Model(), [grid, {'random_state': range(7)}]).fit(X, y)",
    "few settings to draw": "RandomizedSearchCV(Model(), grid, n_iter=50).fit(X, y)",
    "a distribution": "RandomizedSearchCV(Model(), {'random_state': randint(0, 9)}).fit(X, y)",
    "a nested search": "cross_val_score(GridSearchCV(Model(), grid, cv=5), X, y, cv=3)",
    "a search in a pipeline": """
pipeline = make_pipeline(StandardScaler(), GridSearchCV(Model(), grid, cv=2))
cross_val_score(pipeline, X, y, cv=3)""",
    "a loop over folds": f"for tr, te in KFold(7).split(X):\n    {BY_HAND}",
    "numbered folds": f"for i, (tr, te) in enumerate(KFold(7).split(X)):\n    {BY_HAND}",
    "fewer folds": f"for i, (tr, te) in zip(range(3), KFold(7).split(X)):\n    {BY_HAND}",
    "one fold": f"tr, te = next(KFold(7).split(X))\n{BY_HAND}",
    "rows left out by hand": f"for tr, te in LeaveOneOut().split(X):\n    {BY_HAND}",
    "a scaler is no model": """
for tr, te in KFold(4).split(X):
    scaler = StandardScaler().fit(X[tr])
    Model().fit(scaler.transform(X[tr]), y[tr]).score(scaler.transform(X[te]), y[te])""",
    "a comprehension": """
[Model().fit(X[tr], y[tr]).score(X[te], y[te]) for tr, te in KFold(6).split(X)]""",
    "nested by hand": """
for a, b in KFold(3).split(X):
    for seed in (1, 2):
        for tr, te in KFold(4).split(X[a]):
            Model(random_state=seed).fit(X[a][tr], y[a][tr]).score(X[a][te], y[a][te])
    Model().fit(X[a], y[a]).score(X[b], y[b])""",
    "a search in each fold": """
for tr, te in KFold(3).split(X):
    search = GridSearchCV(Model(), grid, cv=2).fit(X[tr], y[tr])
    search.score(X[te], y[te])""",
    "a long loop": "for seed in range(40):\n    cross_val_score(Model(), X, y, cv=2)",
    "changing folds": "for k in (2, 3, 4):\n    cross_val_score(Model(), X, y, cv=k)",
    "a model and a search": """
for model in [Model(), Model(), GridSearchCV(Model(), grid, cv=2)]:
    cross_val_score(model, X, y, cv=3)""",
    "a function in a loop": """
def evaluate(seed):
    return cross_val_score(Model(random_state=seed), X, y, cv=3)
scores = {seed: evaluate(seed) for seed in range(4)}""",
    "repeated hold-outs": """
for seed in range(50):
    a, b, c, d = train_test_split(X, y, random_state=seed)
    accuracy_score(d, Model().fit(a, c).predict(b))""",
    "a sweep on a hold-out": """
a, b, c, d = train_test_split(X, y)
for seed in range(6):
    Model(random_state=seed).fit(a, c).score(b, d)
Model().fit(a, c).score(b, d)""",
    "a break in an inner loop": f"""
for tr, te in KFold(4).split(X):
    {BY_HAND}
    for row in te:
        if y[row]:
            break""",
    "a tuner": f"{OBJECTIVE}optuna.create_study().optimize(objective, n_trials=4)",
}
BOUNDED = {
    "a break": f"""
for tr, te in KFold(5).split(X):
    {BY_HAND}
    if y[te].sum() > 3:
        break""",
    "a branch": f"for tr, te in KFold(5).split(X):\n    if y[te].sum() > 3:\n        {BY_HAND}",
    "a branch around the caller": """
def evaluate():
    return cross_val_score(Model(), X, y, cv=2)
for row in range(40):
    if y[row]:
        evaluate()""",
    "a filter": "[cross_val_score(Model(), X, y, cv=2) for row in range(40) if y[row]]",
    "a time limit": f"{OBJECTIVE}optuna.create_study().optimize(objective, n_trials=4, timeout=9)",
}
UNKNOWN = {
    "folds": "cross_val_score(Model(), X, y, cv=int(input()))",
    "a splitter": "from somewhere import folds\ncross_val_score(Model(), X, y, cv=folds)",
    "a grid": "from somewhere import grid\nGridSearchCV(Model(), grid).fit(X, y)",
    "a while loop": "while input():\n    cross_val_score(Model(), X, y)",
    "a list": "from somewhere import models\nfor m in models:\n    cross_val_score(m, X, y)",
    "folds in a long loop": "for k in range(2, 90):\n    cross_val_score(Model(), X, y, cv=k)",
    "trials": f"{OBJECTIVE}optuna.create_study().optimize(objective, timeout=60)",
    "a curve": "learning_curve(Model(), X, y, train_sizes=eval(input()))",
    "a search of a search": """
inner = GridSearchCV(Model(), grid, cv=2)
GridSearchCV(inner, {"n_jobs": [None, 1]}, cv=3).fit(X, y)""",
    "halving": """
from sklearn.model_selection import HalvingGridSearchCV
HalvingGridSearchCV(Model(), grid).fit(X, y)""",
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("code", COUNTED.values(), ids=COUNTED)
def test_the_fits_are_those_of_a_run(engines, code):
    [plan] = engines.plans(code)
    assert plan.fits == len(engines.run().trained)


@pytest.mark.parametrize("code", BOUNDED.values(), ids=BOUNDED)
def test_passes_that_may_be_skipped_give_a_bound(engines, code):
    [plan] = engines.plans(code)
    assert plan.fits is None
    assert plan.headline.startswith("at most ")
    assert int(plan.headline.split()[2]) >= len(engines.run().trained) > 0


@pytest.mark.parametrize("code", UNKNOWN.values(), ids=UNKNOWN)
def test_an_unknown_factor_makes_the_fits_unknown(engines, code):
    [plan] = engines.plans(code)
    assert (plan.fits, plan.headline) == (None, None)
    assert "Fits: unknown" in plan.markdown()
    assert "? " in plan.markdown()


def test_the_arithmetic_of_a_nested_search(engines):
    [plan] = engines.plans(COUNTED["a nested search"])
    assert [(str(term), term.fits) for term in plan.terms] == [
        ("3 outer folds × 4 settings × 5 inner folds", 60),
        ("3 outer folds × 1 refit", 3),
    ]
    assert "Models scored: 3\n" in plan.markdown()


def test_a_search_before_a_hold_out_has_its_own_plan(engines):
    hold_out, search = engines.plans(
        "a, b, c, d = train_test_split(X, y)\nGridSearchCV(Model(), grid).fit(a, c).score(b, d)"
    )
    assert [str(term) for term in hold_out.terms] == ["1 refit"]
    assert search.fits == len(engines.run().trained)


def test_each_call_of_a_function_has_its_own_plan(engines):
    first, second = engines.plans(
        "def evaluate(k):\n    return cross_val_score(Model(), X, y, cv=k)\n"
        "evaluate(3)\nevaluate(4)"
    )
    assert (first.fits, second.fits) == (3, 4)
    assert first.spans[0] == second.spans[0]
    assert second.title == f"cross_val_score, called from line {second.spans[1].start.row}"


def test_an_evaluation_in_a_module_stands_at_its_call(engines):
    (engines.script.parent / "shared.py").write_text(
        "from sklearn.model_selection import cross_val_score\n"
        "def evaluate(model, X, y):\n    return cross_val_score(model, X, y, cv=4)\n"
    )
    [plan] = engines.plans("from shared import evaluate\nevaluate(Model(), X, y)")
    assert {span.path for span in plan.spans} == {engines.script}
    assert (plan.title, plan.fits) == ("cross_val_score on line 3 of shared.py", 4)


def test_epochs_are_one_fit(engines):
    [plan] = engines.plans("""
from sklearn.linear_model import SGDClassifier
for tr, te in KFold(4).split(X):
    model = SGDClassifier()
    for epoch in range(100):
        model.partial_fit(X[tr], y[tr], classes=[0, 1])
    model.score(X[te], y[te])""")
    assert plan.fits == 4


def test_fits_inside_an_estimator_are_named_and_not_counted(engines):
    [plan] = engines.plans("""
from sklearn.linear_model import LogisticRegressionCV
cross_val_score(LogisticRegressionCV(cv=KFold(3)), X, y, cv=4)""")
    assert (plan.fits, plan.uncounted) == (4, ["LogisticRegressionCV"])
