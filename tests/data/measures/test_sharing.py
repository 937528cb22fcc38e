"""What two files share, as a snapshot keeps it."""

import json

import numpy as np
import pytest

from cvlint.data.facts import SharedEntities, SharedRows


@pytest.fixture
def files(project):
    values = np.random.default_rng(0).normal(size=(2, 100))
    ids = np.array([f"secret{700 + n // 5}" for n in range(100)])

    def table(name, rows):
        return project.table(name, patient_id=ids[rows], a=values[0, rows], b=values[1, rows])

    return table("train.csv", slice(80)), table("test.csv", slice(60, None))


def ask(evidence, files):
    return evidence.shared_rows(*files), evidence.shared_entities(*files, None)


def test_a_snapshot_holds_the_counts_and_no_value(project, files):
    evidence = project.evidence(snapshot={})
    answers = (
        SharedRows(20, 40, source="train.csv"),
        SharedEntities("patient_id", 4, 8, source="train.csv"),
    )
    assert ask(evidence, files) == answers
    saved = json.dumps({"train.py": evidence.answers})
    assert "secret" not in saved
    for path in project.root.glob("*.csv"):
        path.unlink()
    assert ask(project.evidence(snapshot=json.loads(saved)), files) == answers
