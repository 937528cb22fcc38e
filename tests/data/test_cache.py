import os
import queue
import subprocess
import sys
import threading

import pytest

from cvlint.data import cache as caching
from cvlint.data.cache import DataCache
from cvlint.data.measures import counts
from cvlint.data.reading import readers
from cvlint.data.view import DataFile, View


@pytest.fixture
def reads(monkeypatch):
    names, read_table = [], readers.read_table

    def record(reader, located, options):
        names.append(located.path.name)
        return read_table(reader, located, options)

    monkeypatch.setattr(readers, "read_table", record)
    return names


def test_a_file_is_read_once_however_it_is_spelled(project, reads):
    cache, view = DataCache(), project.table(y=[0, 1])
    absolute = View(DataFile("pandas.read_csv", str(project.root / "data.csv")))
    assert project.evidence(cache=cache).row_count(view).rows == 2
    assert project.evidence(cache=cache).distinct(absolute).values == 2
    assert reads == ["data.csv"]


def test_an_answer_holds_until_the_file_changes(project, monkeypatch):
    cache, view = DataCache(), project.table(y=[0, 1])
    assert project.evidence(cache=cache).distinct(view).values == 2
    with monkeypatch.context() as patch:
        patch.delattr(counts, "distinct")
        assert project.evidence(cache=cache).distinct(view).values == 2
    project.table(y=[0, 1, 2])
    assert project.evidence(cache=cache).distinct(view).values == 3


def test_forgetting_catches_a_change_that_kept_time_and_size(project):
    cache, view, path = DataCache(), project.table(y=[0, 1]), project.root / "data.csv"
    assert project.evidence(cache=cache).distinct(view).values == 2
    modified = path.stat().st_mtime_ns
    project.table(y=[1, 1])
    os.utime(path, ns=(modified, modified))
    cache.forget(path)
    assert project.evidence(cache=cache).distinct(view).values == 1


def test_memory_is_bounded(project, reads, monkeypatch):
    monkeypatch.setattr(caching, "MAX_HELD_BYTES", 1000)
    first, second = (project.table(name, y=range(100)) for name in "ab")
    evidence = project.evidence()
    for ask, view in [(evidence.row_count, first), (evidence.row_count, second)]:
        ask(view)
    evidence.distinct(second)
    evidence.distinct(first)
    assert reads == ["a", "b", "a"]


def test_a_server_does_not_wait_for_a_file(project, monkeypatch):
    may_read, read_table, ready = threading.Event(), readers.read_table, queue.Queue()
    monkeypatch.setattr(readers, "read_table", lambda *it: may_read.wait() and read_table(*it))
    cache, view = DataCache(ready.put), project.table(y=[0, 1])
    for _ in range(2):
        waiting = project.evidence(cache=cache)
        assert waiting.row_count(view) is None
        assert waiting.pending and waiting.is_available(view.file) and not waiting.unavailable
    may_read.set()
    assert ready.get(timeout=60) in waiting.dependencies
    after = project.evidence(cache=cache)
    assert (after.row_count(view).rows, after.distinct(view).values) == (2, 2)
    assert not after.pending and ready.empty()


def test_a_server_hears_of_a_bad_file_once(project):
    ready = queue.Queue()
    cache, view = DataCache(ready.put), project.view(project.write("a.csv", ""))
    project.evidence(cache=cache).row_count(view)
    ready.get(timeout=60)
    assert "fails on it" in project.refusal(view, cache=cache)


def test_pandas_is_imported_only_to_read_a_file(project):
    project.table(y=[0])
    program = """
import sys
from pathlib import Path
from cvlint.data.cache import DataCache
from cvlint.data.evidence import Evidence
from cvlint.config.data_settings import DataSettings
from cvlint.data.view import DataFile, View
from cvlint.source.document import Document

root = Path.cwd()
evidence = Evidence(Document.script(root / "a.py", ""), DataSettings(root), DataCache())
assert evidence.is_available(DataFile("pandas.read_csv", "data.csv"))
assert evidence.row_count(View(DataFile("pandas.read_csv", "missing.csv"))) is None
print(sorted({"libcst", "numpy", "pandas", "yaml"} & set(sys.modules)))
"""
    output = subprocess.check_output([sys.executable, "-c", program], cwd=project.root, text=True)
    assert output == "[]\n"
