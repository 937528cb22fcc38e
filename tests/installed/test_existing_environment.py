"""JupyterLab users install cvlint into the environment that they work in."""

import json
import subprocess
import sys

import pandas as pd
import pytest
import xlwt

NUMPY_1_EXISTS = sys.version_info < (3, 13)
OLDER = "scikit-learn==1.3.2 pandas==2.0.3 numpy==1.24.* jedi-language-server termcolor==2.3.0"
# This scikit-learn imports pyarrow if it is there, and fails if pyarrow does.
NUMPY_1 = "scikit-learn==1.7.2 pandas==2.2.* numpy==1.26.*"
# pandas 3 itself refuses these Excel readers.
CURRENT = "scikit-learn pandas>=3 jedi-language-server openpyxl==3.1.2 xlrd==2.0.1"
READERS = {"csv": "read_csv", "parquet": "read_parquet", "xlsx": "read_excel", "xls": "read_excel"}
SCRIPT = """\
import pandas as pd
from sklearn.model_selection import KFold, cross_val_score
from sklearn.svm import SVC

flights = pd.{reader}("flights.{suffix}")
folds = KFold(5, shuffle=True, random_state=0)
print(cross_val_score(SVC(), flights[["hours"]], flights["failed"], cv=folds, scoring="f1"))
"""


def pip(python, *arguments):
    command = [sys.executable, "-m", "pip", "--python", python, *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def versions(python):
    listed = json.loads(pip(python, "list", "--format=json"))
    return {(package["name"], package["version"]) for package in listed}


def write_project(folder):
    """A script for each format, with a mistake that only its data shows."""
    (folder / ".git").mkdir(parents=True)
    rows = [(row * 37 % 101, int(row % 20 == 7)) for row in range(1000)]
    flights = pd.DataFrame(rows, columns=["hours", "failed"])
    flights.to_csv(folder / "flights.csv", index=False)
    flights.to_parquet(folder / "flights.parquet")
    flights.to_excel(folder / "flights.xlsx", index=False)
    book = xlwt.Workbook()
    sheet = book.add_sheet("flights")
    for number, row in enumerate([flights.columns, *rows]):
        for column, value in enumerate(row):
            sheet.write(number, column, value)
    book.save(folder / "flights.xls")
    for suffix, reader in READERS.items():
        (folder / f"from_{suffix}.py").write_text(SCRIPT.format(reader=reader, suffix=suffix))


@pytest.mark.parametrize(
    ("stack", "replaced"),
    [
        pytest.param(
            OLDER,
            set(),
            id="older",
            marks=pytest.mark.skipif(sys.version_info >= (3, 12), reason="no wheels"),
        ),
        pytest.param(
            NUMPY_1,
            set(),
            id="numpy-1",
            marks=pytest.mark.skipif(not NUMPY_1_EXISTS, reason="no wheels"),
        ),
        pytest.param(CURRENT, set(), id="current"),
        # The cost of the cap on pyarrow, which pyproject.toml explains.
        pytest.param(
            "scikit-learn pandas pyarrow>=26",
            {"pyarrow"} if NUMPY_1_EXISTS else set(),
            id="newest-pyarrow",
        ),
    ],
)
def test_the_environment_keeps_working_and_data_is_read(clone, tmp_path, stack, replaced):
    python = tmp_path / "environment/bin/python"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", python.parents[1]], check=True)
    pip(python, "install", "--no-compile", *stack.split())
    before = versions(python)
    pip(python, "install", "--no-compile", clone)
    assert {name for name, _ in before - versions(python)} == replaced
    pip(python, "check")
    subprocess.run([python, "-c", "import sklearn.ensemble"], check=True)

    write_project(tmp_path / "project")
    command = [python.with_name("cvlint"), "check", "--select=CV102", "--output-format=concise"]
    check = subprocess.run(command, cwd=tmp_path / "project", capture_output=True, text=True)
    assert check.returncode == 1, check.stderr
    found = {line.partition(":")[0] for line in check.stdout.splitlines() if "CV102" in line}
    assert found == {f"from_{suffix}.py" for suffix in READERS}
