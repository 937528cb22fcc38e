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
