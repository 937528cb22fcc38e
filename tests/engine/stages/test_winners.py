"""What later stages show about the winner of a choice."""

import pytest

from stage_scripts import HEAD, PREPARE, SCORE, SPLIT, write_all

READ = 'df = pd.read_csv("data/train.csv")\nX, y = df.drop(columns="y"), df["y"]\n'
SEARCH = 'search = GridSearchCV(LogisticRegression(), {"C": [0.1, 1, 10]}).fit(X, y)\n'


def found(project, code):
    findings = project.check("--output-format=json").json
    return [it["level"] for it in findings if it["code"] == code]


@pytest.mark.parametrize(("script", "expected"), [("tune.py", ["error"]), ("explore.py", [])])
def test_a_literal_is_a_retyped_winner_only_in_the_script_that_searched(project, script, expected):
    files = {"tune.py": HEAD + 'df = pd.read_csv("raw.csv")\ndf.to_csv("data/train.csv")\n'}
    files["tune.py"] += READ + SEARCH + "print(search.best_params_)\n"
    fixed = 'model = LogisticRegression(C=10).fit(train.drop(columns="y"), train["y"])\n'
    files[script] = files.get(script, HEAD + READ) + SPLIT + fixed + SCORE
    write_all(project, files)
    assert found(project, "CV303") == expected


TUNE = f"""{HEAD}import mlflow
from sklearn.model_selection import cross_val_score
{READ}{SEARCH}model = search.best_estimator_
print(cross_val_score(model, X, y).mean())
other = LogisticRegression().fit(X[:100], y[:100])
"""
LOG = 'mlflow.sklearn.log_model({}, name="model")\n'
LOST = {
    "before another version": LOG.format("model") + LOG.format("other"),
    "after another version": LOG.format("other") + LOG.format("model"),
    "under an unknown name": "mlflow.sklearn.log_model(model, name=input())",
    "at an unknown path": "joblib.dump(model, input())",
    "in a shared file": 'f = open("all.pkl", "wb")\npickle.dump(model, f)\npickle.dump(1, f)',
}


@pytest.mark.parametrize("way", LOST)
def test_a_winner_that_is_lost_may_be_tested(project, way):
    write_all(project, {"prepare.py": PREPARE, "tune.py": TUNE + LOST[way]})
    assert found(project, "CV302") == ["advice"]


@pytest.mark.parametrize(
    "saving",
    [
        LOG.format("model"),
        'joblib.dump(model, "model.pkl")',
        "joblib.dump(other, input())",
        "joblib.dump([search.best_params_, search.best_score_], input())",
    ],
)
def test_a_winner_that_nothing_can_read_is_not_tested(project, saving):
    write_all(project, {"prepare.py": PREPARE, "tune.py": TUNE + saving})
    assert found(project, "CV302") == ["warning"]


@pytest.mark.parametrize("way", ["before another version", "after another version"])
def test_a_hold_out_score_of_any_version_is_the_winners(project, way):
    judge = f"""{HEAD}import mlflow
test = pd.read_csv("data/test.csv")
model = mlflow.sklearn.load_model(f"runs:/{{sys.argv[1]}}/model")
{SCORE}"""
    write_all(project, {"prepare.py": PREPARE, "tune.py": TUNE + LOST[way], "judge.py": judge})
    assert found(project, "CV302") == []
