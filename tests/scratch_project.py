"""A temporary project to run the command line in, and fixtures that make one."""

import atexit
import json
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

from cvlint.cli.main import run
from cvlint.engine.registry import all_rules
from cvlint.engine.selection import matching

REPOSITORY = Path(__file__).parent.parent
CASES = REPOSITORY / "tests" / "cases"

# Four lines, after which `call(...)` is an evaluation for the toy rules to look at.
HEADER = """\
from sklearn.datasets import load_iris
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC
X, y = load_iris(return_X_y=True)
"""


def call(words):
    return f'cross_val_score(SVC(), X, y, scoring="{words}")'


def script(*words):
    """One evaluation on each line from the fifth on."""
    return HEADER + "".join(f"{call(each)}\n" for each in words)


def notebook(*sources):
    """A Markdown cell, and then the code cells."""
    code = {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": []}
    cells = [{"cell_type": "markdown", "metadata": {}, "source": ["# Title"]}]
    cells += [{**code, "source": source.splitlines(keepends=True)} for source in sources]
    content = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(content, indent=1) + "\n"


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Project:
    def __init__(self, root, capsys):
        self.root = root
        self.python_path = os.environ.get("PYTHONPATH", "")
        self._capsys = capsys

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def run(self, *arguments):
        status = run(arguments)
        return Outcome(status, *self._capsys.readouterr())

    def check(self, *arguments):
        return self.run("check", "--jobs=1", *arguments)

    def found(self, *arguments):
        """Each finding as "file:row code"."""
        outcome = self.check("--output-format=json", *arguments)
        assert outcome.status != 2, outcome.err
        return [f"{it['filename']}:{it['location']['row']} {it['code']}" for it in outcome.json]

    def spawn(self, *arguments, stdin=b"", stdout=subprocess.PIPE, stderr=subprocess.PIPE, **env):
        """Runs the installed command in a process of its own."""
        command = [Path(sys.executable).with_name("cvlint"), *arguments]
        env = {**os.environ, "PYTHONPATH": self.python_path, **env}
        return subprocess.run(
            command, input=stdin, stdout=stdout, stderr=stderr, env=env, timeout=300
        )


def install_rules(project, monkeypatch, module):
    """Makes a module's rules known as a package installer would: by an entry point."""
    site = project.root.parent / "site"
    info = site / f"{module}-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[cvlint.rules]\n{module} = {module}\n")
    monkeypatch.syspath_prepend(site)
    folders = [str(site), str(REPOSITORY / "tests"), project.python_path]
    project.python_path = os.pathsep.join(filter(None, folders))
    _forget_rules()
    return site


def _forget_rules():
    all_rules.cache_clear()
    matching.cache_clear()


@pytest.fixture
def project(tmp_path, monkeypatch, capsys):
    root = tmp_path / "project"
    (root / ".git").mkdir(parents=True)
    monkeypatch.chdir(root)
    for name in ("NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    yield Project(root, capsys)
    _forget_rules()


@pytest.fixture
def toy(project, monkeypatch):
    """A project in which only the toy rules run, apart from the opt-in one."""
    install_rules(project, monkeypatch, "toy_rules")
    project.write("cvlint.toml", 'select = ["TOY1", "TOY3"]\n')
    return project


@cache
def copied_cases():
    """The cases, each folder a project of its own, so that no analysis scans this repository."""
    folder = Path(tempfile.mkdtemp(prefix="cvlint-cases-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    shutil.copytree(CASES, folder, dirs_exist_ok=True)
    for project in folder.iterdir():
        (project / ".git").mkdir()
    return folder
