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
