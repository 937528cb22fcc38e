import json
import shutil
import sys

import pytest

from cvlint import Session
from cvlint.cli import pool
from cvlint.cli.workload import batches_of
from cvlint.data.reading import readers
from cvlint.engine.batch import Job
from scratch_project import CASES, script

# Enough text for the run to repay two workers.
PADDING = "#" * 50_000 + "\n"


@pytest.fixture(autouse=True)
def _keep_the_environment(monkeypatch):
    monkeypatch.setenv("PYTHONSAFEPATH", "")


def test_workers_give_the_same_output(toy):
    for number in range(8):
        toy.write(f"{number}.py", script("apple", "banana") + PADDING)
    toy.write("4.ipynb", "{")
    together = toy.spawn("check", "--jobs=2", "--output-format=json")
    alone = toy.check("--output-format=json")
    assert len(alone.json) == 16
    assert (together.returncode, together.stdout.decode(), together.stderr.decode()) == alone


def test_a_worker_that_dies_costs_only_its_file(toy):
    for number in range(8):
        toy.write(f"{number}.py", script("dies" if number == 3 else "apple") + PADDING)
    done = toy.spawn("check", "--jobs=2", "--output-format=json")
    assert done.returncode == 2
    assert b"error: 3.py: the process that was checking it died" in done.stderr
    assert [each["filename"][0] for each in json.loads(done.stdout)] == list("0124567")


def test_spawned_workers_run_no_code_from_the_working_folder(project, monkeypatch):
    monkeypatch.setattr(pool, "START_METHOD", "spawn")
    monkeypatch.setattr(sys, "path", [each for each in sys.path if each])
    for name in ("json", "pickle", "signal", "socket"):
        project.write(f"{name}.py", "open('ran', 'w')")
    files = [project.write(name, script("accuracy")) for name in ("a.py", "b.py")]
    results = list(pool.run_in_pool(Session(), Job(), files, workers=2))
    assert [result.evaluations for result in results] == [1, 1]
    assert not (project.root / "ran").exists()


def test_a_large_data_file_is_read_once_by_the_main_process(project, monkeypatch):
    header, *rows = (CASES / "textbook/flights.csv").read_text().splitlines(keepends=True)
    copies = pool.MAX_WORKER_DATA_BYTES // len("".join(rows)) + 1
    project.write("flights.csv", header + "".join(rows) * copies)
    files = [project.root / f"{number}.py" for number in range(4)]
    for file in files:
        shutil.copy(CASES / "textbook/rare-labels-in-file.py", file)
    reads, read_table = [], readers.read_table
    monkeypatch.setattr(readers, "read_table", lambda *it: reads.append(it) or read_table(*it))
    results = list(pool.run_in_pool(Session(), Job(), files, workers=2))
    assert [(it.evaluations, it.evaluations_without_data) for it in results] == [(1, 0)] * 4
    assert len(reads) == 1


def test_batches_hold_every_file_once_and_never_span_two_folders(project):
    files = [project.write(f"{folder}/{n:02}.py", PADDING) for folder in "ab" for n in range(20)]
    batches = list(batches_of(files, workers=2))
    assert [file for batch in batches for file in batch] == files
    assert all(len({file.parent for file in batch}) == 1 for batch in batches)
    assert len(batches[0]) > len(batches[-1]) == 1
