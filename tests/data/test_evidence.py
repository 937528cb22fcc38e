import pytest

from cvlint.config.data_settings import DataEntry
from cvlint.data.view import Assign, DropMissing, Select, TakeRows, UnknownColumns, UnknownRows


def test_counts_of_a_continuous_target(project):
    view = project.table(y=[n / 2 for n in range(30)] + [0]).then(Select(("y",)))
    evidence = project.evidence()
    found = evidence.class_counts(view)
    assert (found.counts, found.has_fractions) == ((2,) + (1,) * 29, True)
    assert (evidence.distinct(view).values, evidence.row_count(view).rows) == (30, 31)


@pytest.mark.parametrize(
    ("entry", "path", "matches"),
    [
        ({"path": "s3://fleet/flights*.parquet"}, "s3://fleet/flights-1.parquet", True),
        ({"path": "data/*.csv"}, r".\data\a.csv", True),
        ({"path": "data/a.csv"}, "{root}/src/../data/a.csv", True),
        ({"path": "a[1].csv"}, "a[1].csv", True),
        ({"path": "data/*.csv"}, "other/a.csv", False),
        ({"path": "*.csv"}, None, False),
        ({"used_in": "*.py"}, None, True),
        ({"used_in": "train.py"}, "a.csv", True),
        ({"used_in": "src/*.py"}, "a.csv", False),
        ({"used_in": "src/*.py", "path": "a.csv"}, "a.csv", False),
    ],
)
def test_declarations_hold_without_the_file(project, entry, path, matches):
    entries = (DataEntry(project.root, groups=("tail",), time="day", **entry),)
    file = path and project.view(path.format(root=project.root)).file
    found = project.evidence(entries=entries).declared(file)
    assert (found.groups, found.time) == ((("tail",), "day") if matches else ((), None))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.yaml", "data:\n  path: a.csv"),
        ("c.json", '{"data": {"path": "a.csv"}}'),
        ("c.toml", "[data]\npath = 'a.csv'"),
    ],
)
def test_settings_files(project, name, content):
    path, evidence = project.write(name, content), project.evidence()
    assert evidence.read_settings(name, [project.root]) == {"data": {"path": "a.csv"}}
    assert evidence.dependencies == {path}


@pytest.mark.parametrize(
    "content",
    ["a: [", "a: &a [*a]", "!!python/object/apply:os.getcwd []", "[" * 600, "a: !!bool x", b"\xff"],
)
def test_settings_that_are_not_plain(project, content):
    project.write("c.yaml", content)
    assert project.evidence().read_settings("c.yaml", [project.root]) is None


def test_settings_outside_the_root(project, other_project):
    path = other_project.write("c.json", "{}")
    assert project.evidence().read_settings(str(path), []) is None


def test_gaps_are_counted_over_the_whole_file(project):
    view, evidence = project.table(x=[1, None, None], y=[0, 1, 1]), project.evidence()
    assert evidence.gaps(view).missing == 2
    assert evidence.gaps(view.then(TakeRows(0, 1))).missing == 2
    assert evidence.gaps(view.then(Select(("y",)))).missing == 0
    assert evidence.gaps(view.then(Assign("z", None))) is None
    assert evidence.gaps(view.then(UnknownColumns())) is None


def test_only_gaps_in_the_kept_labels_are_blamed(project):
    labels = project.table(x=[1, 2, 3], y=[0, 1, None]).then(Select(("y",)))
    evidence = project.evidence()
    assert evidence.class_counts(labels.then(DropMissing())).counts == (1, 1)
    assert evidence.class_counts(labels.then(UnknownRows())) is None
    assert not evidence.unavailable
    assert evidence.class_counts(labels) is None
    assert evidence.unavailable[labels.file].startswith("1 row has a gap in the labels")
    assert evidence.is_available(labels.file)


@pytest.mark.parametrize(("code", "is_named"), [("df['z']", True), ("df[name]", False)])
def test_a_lacking_column_is_named_if_the_code_spells_it(project, code, is_named):
    features, labels = project.table(x=[1]), project.table("y.csv", y=[1]).then(Select(("z",)))
    evidence = project.evidence(code)
    assert evidence.drift(features, labels, False) is None
    assert list(evidence.unavailable) == [labels.file]
    assert ("lacks the column `z`" in evidence.unavailable[labels.file]) is is_named
