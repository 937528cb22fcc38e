from pathlib import Path

import pandas as pd
import pytest

from cvlint.config.data_settings import DataSettings
from cvlint.data.cache import DataCache
from cvlint.data.evidence import Evidence
from cvlint.data.view import DataFile, View
from cvlint.source.document import Document


class Project:
    """A folder with data files, and the evidence that a script in it would get."""

    def __init__(self, root: Path):
        self.root = root
        root.mkdir()

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def view(self, path, *operations, reader="pandas.read_csv", **options):
        return View(
            DataFile(reader, str(path), tuple(options.items()), False, (self.root,)), operations
        )

    def table(self, name="data.csv", /, **columns):
        self.write(name, pd.DataFrame(columns).to_csv(index=False))
        return self.view(name)

    def evidence(self, code="", *, cache=None, snapshot=None, **settings):
        document = Document.script(self.root / "train.py", code)
        return Evidence(
            document, DataSettings(self.root, **settings), cache or DataCache(), snapshot
        )

    def refusal(self, view, **settings):
        evidence = self.evidence(**settings)
        assert evidence.row_count(view) is None
        assert not evidence.is_available(view.file)
        return evidence.unavailable[view.file]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


@pytest.fixture
def other_project(tmp_path):
    return Project(tmp_path / "elsewhere")
