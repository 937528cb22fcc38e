import pytest

from cvlint import Document, Overrides, Session, read_document
from cvlint.engine.prefilter import Prefilter
from cvlint.interpreter.machine import Machine
from scratch_project import copied_cases, script


def is_skipped(session, path):
    return session.analyze(read_document(path)).trace is None


def test_a_trigger_counts_through_imports_and_cycles(project):
    project.write("package/__init__.py", "from .deep import model\n")
    project.write("package/deep.py", "import sklearn\nmodel = 1\n")
    project.write("left.py", "import right\n1 +\n")
    project.write("right.py", "import left\n")
    uses = project.write("uses.py", "import left\nfrom package import model\nmodel.fit(X)\n")
    session = Session()
    assert is_skipped(session, project.root / "left.py")
    assert is_skipped(session, project.root / "right.py")
    assert not is_skipped(session, uses)


def test_a_module_that_gains_a_trigger_changes_the_answer(project):
    module = project.write("module.py", "x = 1\n")
    main = project.write("main.py", "import module\n")
    session = Session()
    assert module in session.analyze(read_document(main)).dependencies
    unsaved = session.open_documents[module] = Document.script(module, script())
    session.analyze(unsaved)
    assert not is_skipped(session, main)

    del session.open_documents[module]
    assert is_skipped(session, main)
    session.forget(project.write("module.py", script()))
    assert not is_skipped(session, main)


def test_a_module_that_gains_an_import_changes_the_answer(project):
    project.write("learning.py", script())
    module = project.write("module.py", "x = 1\n")
    main = project.write("main.py", "import module\n")
    session = Session()
    assert is_skipped(session, main)
    unsaved = session.open_documents[module] = Document.script(module, "import learning\n")
    session.analyze(unsaved)
    assert not is_skipped(session, main)


def test_skipping_loses_no_finding_on_the_cases(monkeypatch):
    files = sorted([*copied_cases().rglob("*.py"), *copied_cases().rglob("*.ipynb")])
    documents = [document for document in map(read_document, files) if document.cells]

    def findings():
        session = Session(Overrides(select=["ALL"], ignore=["CV000"], isolated=True))
        return [(it.code, it.span) for doc in documents for it in session.analyze(doc).diagnostics]

    screened = findings()
    monkeypatch.setattr(Prefilter, "needs_analysis", lambda *_: True)
    monkeypatch.setattr(Machine, "skips_idle_code", False)
    assert screened
    assert findings() == screened


def test_a_module_that_was_created_while_typing_is_noticed(project):
    session = Session()
    assert is_skipped(session, project.write("saved.py", "import learning\n"))
    typed = Document.script(project.root / "main.py", "import learning\n")
    assert session.analyze(typed).trace is None
    project.write("learning.py", script())
    assert session.analyze(typed).trace is not None


def test_a_saved_file_that_gains_a_trigger_is_no_longer_skipped(project):
    session = Session()
    assert is_skipped(session, project.write("main.py", "x = 1\n"))
    assert not is_skipped(session, project.write("main.py", script()))


def test_a_library_named_by_an_everyday_word_counts_only_when_imported(project):
    prose = project.write("prose.py", "# No surprise: the transformers run at lightning speed.\n")
    ratings = project.write("ratings.py", "from surprise.model_selection import KFold\n")
    session = Session()
    assert is_skipped(session, prose)
    assert not is_skipped(session, ratings)


@pytest.mark.parametrize(
    ("text", "is_stage"),
    [
        ("import numpy as np\ndef scale(x): return x - np.mean(x)\n", True),
        ("import numpy\ndef scale(x): return x - numpy.mean(x)\n", True),
        ("import numpy\ndef is_installed(): return True\n", False),
        ("def scale(x): return x  # like numpy.mean\n", False),
    ],
)
def test_only_a_helper_that_uses_tables_may_be_a_stage(project, text, is_stage):
    main = project.write("main.py", "import sklearn, helper\n")
    analysis = Session().analyze(read_document(project.write("helper.py", text)))
    assert (main in analysis.dependencies) is is_stage


@pytest.mark.parametrize(
    ("line", "skipped"),
    [
        ("from pyspark.sql import SparkSession", True),
        ("import pyspark", True),
        ("from pyspark.ml.feature import Imputer", False),
        ("from pyspark import ml", False),
    ],
)
def test_only_the_modelling_packages_of_spark_are_triggers(project, line, skipped):
    assert is_skipped(Session(), project.write("job.py", f"{line}\nx = 1\n")) is skipped


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("import torch\nclass Net(torch.nn.Module):\n    def forward(self, x): return x\n", True),
        ("import torch\nparts = 'a b'.split(' ')\n", True),
        ("import torch\nparts = torch.utils.data.random_split(rows, [1, 2])\n", False),
        ("from sklearn.model_selection import train_test_split as cut\ncut(X)\n", False),
        ("import sklearn\nlearn = model.fit\n", False),
        ("import xgboost\nxgboost.cv(settings, rows)\n", False),
        ("import torch  # cvlint: ignore[CV101]\n", False),
    ],
)
def test_a_file_that_cannot_split_fit_or_score_is_skipped(project, text, skipped):
    assert is_skipped(Session(), project.write("main.py", text)) is skipped
