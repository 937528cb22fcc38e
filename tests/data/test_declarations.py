import pytest

from cvlint.config.data_settings import DataEntry
from cvlint.data.view import Assign, Rename, SetNames, UnknownColumns


def complaint(project, name, view, code="", path="*data.csv"):
    project.table(age=[1], salary=[2], patient_id=[3])
    entry = DataEntry(project.root, path, used_in="*.py", groups=(name,))
    return project.evidence(code, entries=(entry,)).misdeclared(view)


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("agee", "the nearest is `age`"),
        ("Patient_ID", "the nearest is `patient_id`"),
        ("salery", "the nearest is column 2"),
        ("ward", "not in data.csv or in the code"),
    ],
)
def test_the_nearest_column_is_named_only_if_it_may_be_printed(project, name, ending):
    assert complaint(project, name, project.view("data.csv"), "df['age']").endswith(ending)


@pytest.mark.parametrize(
    "operation",
    [
        Assign("ward", None),
        Rename((("age", "ward"),)),
        SetNames(("a", "b", "ward")),
        UnknownColumns(),
    ],
)
def test_a_column_that_the_code_may_make_is_accepted(project, operation):
    assert complaint(project, "ward", project.view("data.csv", operation)) is None


def test_nothing_is_said_in_doubt(project):
    view = project.view("data.csv")
    assert complaint(project, "age", view) is None
    assert complaint(project, "age", project.view("data.csv", index_col=0)) is None
    assert complaint(project, "age", project.view("data.csv", usecols=(1, 2))) is None
    assert complaint(project, "age", project.view("data.csv", sep=";")) is None
    assert complaint(project, "ward", view, "df.assign(ward=1)") is None
    assert complaint(project, "ward", view, path=None) is None
    assert complaint(project, "ward", project.view("/content/data.csv")) is None
