"""An analysis that goes on from a head start gives what a fresh one gives."""

import gc
import random
import weakref
from itertools import islice

import pytest

from cvlint import Document, Overrides, Session, read_document
from cvlint.engine.stages import head_start
from cvlint.interpreter.interpret import Interpreter
from projects import case_files, case_id, copy_case
from stage_scripts import EVALUATE, LEAKY_PREPARE, PIPELINE, write_all

ALL = Overrides(select=["ALL"], ignore=[])
CASES = [path for path in case_files(".py", ".ipynb") if read_document(path).cells]


def outcome(analysis):
    findings = [it._replace(fixes=list(it.fixes())) for it in analysis.diagnostics]
    return findings, analysis.coverage.entries


def edits(document, rng):
    """Mostly near the last edit, as in typing, and sometimes far from it."""
    place, row = 0, 0
    while True:
        if row == 0 or rng.random() < 0.2:
            place = rng.randrange(len(document.cells))
            row = rng.randrange(len(document.lines(document.cells[place].number)))
        cells = list(document.cells)
        rows = list(document.lines(cells[place].number))
        row = min(row + rng.choice([0, 0, 1]), len(rows) - 1)
        line, other = rows[row], rng.choice(rows)
        changes = [[line[:-1]], [line + "("], [line, other], [" " + line], ["", line], [other]]
        rows[row : row + 1] = rng.choice(changes)
        cells[place] = cells[place]._replace(text="\n".join(rows))
        document = Document(document.path, cells, document.is_notebook)
        yield document


def type_into(document, seed, count):
    session, rng = Session(ALL), random.Random(seed)
    for edited in islice(edits(document, rng), count):
        fresh = Document(edited.path, edited.cells, edited.is_notebook)
        assert outcome(session.analyze(edited)) == outcome(Session(ALL).analyze(fresh))
        # The next key may come before the head start is complete.
        list(islice(session.anticipate(document, edited), rng.choice([2, 100, 100])))
        document = edited


@pytest.fixture(autouse=True)
def short_steps(monkeypatch):
    monkeypatch.setattr(head_start, "_CHUNKS_PER_STEP", 4)


@pytest.mark.parametrize("case", CASES[::6], ids=case_id)
def test_random_edits_of_a_case(case, tmp_path):
    type_into(read_document(copy_case(case, tmp_path)), case.name, 6)


@pytest.mark.parametrize("name", PIPELINE)
def test_random_edits_of_a_stage(project, name):
    write_all(project, {**PIPELINE, "prepare.py": LEAKY_PREPARE})
    type_into(read_document(project.root / name), name, 25)


@pytest.fixture
def typing(project):
    """A session that expects an edit at the end of the last stage, and that edit."""
    write_all(project, PIPELINE)
    path, session = project.root / "evaluate.py", Session()
    before, last, edit = (Document.script(path, f"{EVALUATE}x = {n}\n") for n in (1, 12, 123))
    session.analyze(last)
    list(session.anticipate(before, last))
    return session, edit


def test_only_the_edited_statement_is_run(typing, monkeypatch):
    session, edit = typing
    ran = []
    monkeypatch.setattr(Interpreter, "_run_chunk", lambda _, chunk: ran.append(chunk.parse.code))
    session.analyze(edit)
    assert ran == ["x = 123\n"]


def test_a_changed_earlier_stage_voids_the_head_start(project, typing):
    session, edit = typing
    path = project.root / "prepare.py"
    session.open_documents[path] = Document.script(path, LEAKY_PREPARE)
    [found] = session.analyze(edit).diagnostics
    assert found.code == "CV202"


def test_the_replaced_text_is_not_kept_alive(project):
    write_all(project, PIPELINE)
    path, session = project.root / "evaluate.py", Session()
    before, last = (Document.script(path, f"{EVALUATE}x = {n}\n") for n in (1, 12))
    session.analyze(before)
    session.analyze(last)
    steps, replaced = session.anticipate(before, last), weakref.ref(before)
    del before
    gc.collect()
    assert replaced() is None
    assert list(steps)
