import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cvlint.data.snapshot.file import SNAPSHOT_NAME, SnapshotError, read_snapshot, write_snapshot
from cvlint.data.view import Select, SelectAt, View

CODE = "y = df['failed']"
ROWS = np.r_[0:200, 0:100]
COLUMNS = {
    "subject": [f"S{n // 10}" for n in ROWS],
    "salary": ROWS // 10 * 1000.5,
    "pulse": np.sin(ROWS),
    "breath": np.cos(ROWS),
    "failed": ROWS % 10 == 0,
}


def ask(project, evidence):
    """What an analysis asks of `pd.read_csv(Path(__file__).parent / "data.csv")`."""
    frame = project.view(project.root / "data.csv")
    names = tuple(name for name in COLUMNS if name != "failed")
    features, labels = frame.then(Select(names)), frame.then(Select(("failed",)))
    return [
        evidence.row_count(frame),
        evidence.class_counts(labels),
        evidence.class_counts(frame.then(Select(names[2:3]))),
        evidence.distinct(labels),
        evidence.drift(features, labels, False),
        evidence.entity(features, labels),
        evidence.copies(features, labels),
        evidence.target_among_features(frame, labels),
        evidence.is_available(frame.file),
    ]


def take(project, snapshot=None):
    evidence = project.evidence(CODE, snapshot=snapshot)
    answers = ask(project, evidence)
    path = write_snapshot(project.root, {project.write("train.py", CODE): evidence.answers})
    return answers, path.read_text()


@pytest.fixture
def laptop(project):
    project.table(**COLUMNS)
    return project


def test_a_machine_without_the_data_agrees(laptop, other_project):
    answers, text = take(laptop)
    assert all(answers)
    other_project.write(SNAPSHOT_NAME, text)
    evidence = other_project.evidence(CODE, snapshot=read_snapshot(other_project.root))
    assert ask(other_project, evidence) == answers
    assert not evidence.unavailable and not evidence.stale
    assert take(other_project, read_snapshot(other_project.root))[1] == text


def test_it_is_small_and_gives_nothing_away(laptop):
    _, text = take(laptop)
    assert len(text) < 3000 and json.loads(text)["version"] == 2
    for secret in ("salary", "pulse", "S1", "1000.5", laptop.root.parent.name):
        assert secret not in text


def test_it_goes_stale_when_an_answer_changes(laptop):
    def is_stale():
        evidence = laptop.evidence(CODE, snapshot=read_snapshot(laptop.root))
        ask(laptop, evidence)
        return bool(evidence.stale)

    assert not is_stale()
    take(laptop)
    laptop.table(**COLUMNS | {"pulse": np.sin(ROWS) + 1})
    assert not is_stale()
    laptop.table(**COLUMNS | {"failed": ROWS % 5 == 0})
    assert is_stale()


def test_a_new_question_is_stale_here_and_unknown_there(laptop):
    take(laptop)
    view, snapshot = laptop.view("data.csv", Select(("pulse",))), read_snapshot(laptop.root)
    here, there = (laptop.evidence(snapshot=snapshot, read_data=it) for it in (True, False))
    assert here.distinct(view).values == 200 and here.stale == {view.file}
    assert there.distinct(view) is None


def test_other_sections_stay_while_their_files_do(laptop):
    def sections(answers):
        write_snapshot(laptop.root, answers)
        return list(read_snapshot(laptop.root))

    take(laptop)
    other = laptop.write("src/other.py", "")
    assert sections({other: {"a.csv 0": {}}}) == ["src/other.py", "train.py"]
    other.unlink()
    assert sections({laptop.root.parent / "outside.py": {"a.csv 0": {}}}) == ["train.py"]
    assert sections({laptop.root / "train.py": {}}) == []


def holding(question, answer):
    return json.dumps({"version": 1, "files": {"a.py": {"a.csv 0": {question: answer}}}})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{\n<<<<<<< HEAD\n", "invalid JSON on line 2"),
        ('{"version": 3}', "another version"),
        ("[]", "not in the snapshot format"),
        (holding("row_count 0", {"rows": "many"}), "not in the snapshot format"),
        (holding("unusable", None), "not in the snapshot format"),
        (holding("row_count 0", {}), "not in the snapshot format"),
        (holding("class_counts 0", {"counts": "1*9999999999"}), "not in the snapshot format"),
    ],
)
def test_a_bad_snapshot_names_its_cause_and_is_kept(project, content, cause):
    path = project.write(SNAPSHOT_NAME, content)
    with pytest.raises(SnapshotError, match=f"{SNAPSHOT_NAME}: .*{cause}"):
        write_snapshot(project.root, {})
    assert path.read_text() == content


def test_a_snapshot_is_not_followed_out_of_the_project(project, other_project):
    (project.root / SNAPSHOT_NAME).symlink_to(write_snapshot(other_project.root, {}))
    with pytest.raises(SnapshotError, match="not a regular file"):
        read_snapshot(project.root)


def recalled(project, **settings):
    """Whether the saved row count is given, the file is available, and the snapshot is stale."""
    evidence = project.evidence(CODE, snapshot=read_snapshot(project.root), **settings)
    view = project.view("data.csv")
    return bool(evidence.row_count(view)), evidence.is_available(view.file), bool(evidence.stale)


def test_it_stands_in_only_for_data_that_is_out_of_reach(laptop, other_project):
    take(laptop)
    path = laptop.root / "data.csv"
    for broken in (b"", b"\xff\xfe,\n1,2\n"):
        path.write_bytes(broken)
        assert recalled(laptop) == (False, False, True)
    assert recalled(laptop, read_data=False) == (True, True, False)
    path.write_text("version https://git-lfs.github.com/spec/v1\n")
    assert recalled(laptop) == (True, True, False)
    path.unlink()
    path.symlink_to(other_project.write("data.csv", ""))
    assert recalled(laptop) == (True, True, False)
    path.unlink()
    path.mkdir()
    assert recalled(laptop) == (False, False, True)


def test_it_does_not_answer_for_a_call_that_gained_an_unknown_option(laptop):
    take(laptop)
    file = replace(laptop.view("data.csv").file, has_unknown_options=True)
    evidence = laptop.evidence(snapshot=read_snapshot(laptop.root), read_data=False)
    assert evidence.row_count(View(file)) is None and not evidence.is_available(file)


def test_gaps_are_saved(project):
    view = project.table(x=[1, None, None], y=[0, 1, None])
    here = project.evidence()
    assert here.gaps(view).missing == 3
    write_snapshot(project.root, {project.write("train.py", ""): here.answers})
    (project.root / "data.csv").unlink()
    assert project.evidence(snapshot=read_snapshot(project.root)).gaps(view) == here.gaps(view)


def test_numbers_in_a_workbooks_first_row_are_not_saved(project):
    rows = pd.DataFrame([[2019, 90417733], [2020, 90417734]])
    rows.to_excel(project.root / "data.xlsx", header=False, index=False)
    view, here = project.view("data.xlsx", reader="pandas.read_excel"), project.evidence()
    assert here.columns(view) == (2019, 90417733)
    assert here.target_among_features(view, view.then(SelectAt((1,))))
    text = write_snapshot(project.root, {project.write("train.py", ""): here.answers}).read_text()
    assert "target_among_features" in text and "90417733" not in text


def test_many_answers_of_very_many_classes_are_checked_without_listing_them(tmp_path):
    answers = {f"class_counts {n}": {"counts": "1*100000000"} for n in range(500)}
    content = {"version": 1, "files": {"a.py": {"data.csv": answers}}}
    (tmp_path / SNAPSHOT_NAME).write_text(json.dumps(content))
    assert read_snapshot(tmp_path) == content["files"]
