import pytest

from cvlint.cli.main import run
from projects import diagnostics_of, write_project

SORTED_FOLDS = """\
import os
import yaml
from sklearn.datasets import load_iris
from sklearn.model_selection import KFold, cross_val_score
from sklearn.svm import SVC

settings = yaml.safe_load(open(os.path.join(os.getcwd(), "params.yaml")))
cv = KFold(3, shuffle=settings["shuffle"])
print(cross_val_score(SVC(), *load_iris(return_X_y=True), cv=cv).mean())
"""


def test_a_sub_project_has_its_own_settings(tmp_path):
    files = {"params.yaml": "shuffle: true", "flowers/params.yaml": "shuffle: false"}
    write_project(tmp_path, {**files, "flowers/src/train.py": SORTED_FOLDS})
    assert [each.code for each in diagnostics_of(tmp_path / "flowers/src/train.py")] == ["CV101"]


@pytest.mark.parametrize(
    ("key", "value", "reader"),
    [
        ("source", "https://ann:hunter2@example.invalid/rows.csv?sig=hunter2", "read_csv"),
        ("source", "select * from rows where code = 'hunter2'", "read_sql"),
        ("db_password", "hunter2", "read_csv"),
    ],
)
def test_a_secret_in_a_settings_file_is_never_shown(tmp_path, capsys, key, value, reader):
    code = (
        "import pandas as pd\nimport yaml\n"
        "from sklearn.model_selection import KFold, cross_val_score\nfrom sklearn.svm import SVC\n"
        f"rows = pd.{reader}(yaml.safe_load(open('params.yaml'))['{key}'])\n"
        "print(cross_val_score(SVC(), rows[['a']], rows['y'], cv=KFold(3)).mean())\n"
    )
    write_project(tmp_path, {"params.yaml": f"{key}: {value}", "train.py": code})
    run(["check", "--verbose", "--require-data", str(tmp_path)])
    shown = "".join(capsys.readouterr())
    assert "1 evaluation" in shown
    assert "hunter2" not in shown
