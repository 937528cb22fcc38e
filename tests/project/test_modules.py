import json

import pytest

from cvlint.project.modules import Modules
from cvlint.source.document import Document

FILES = """
    outside.py project/top.py project/config.py project/random.py project/loose/part.py
    project/src/fleet/__init__.py project/src/fleet/data.py project/src/fleet/config.py
    project/src/fleet/types.py project/src/fleet/models/__init__.py project/src/fleet/models/tree.py
    project/work/train.py project/work/helpers.py project/work/config.py project/work/top/notes.txt
    project/env/pyvenv.cfg project/env/installed.py
"""


@pytest.fixture
def root(tmp_path):
    for name in FILES.split():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "project/linked.py").symlink_to(tmp_path / "outside.py")
    return tmp_path / "project"


@pytest.mark.parametrize(
    ("importer", "name", "level", "expected"),
    [
        ("work/train.py", "helpers", 0, "work/helpers.py"),
        ("work/train.py", "config", 0, "work/config.py"),
        ("work/train.py", "top", 0, "top.py"),
        ("work/train.py", "fleet", 0, "src/fleet/__init__.py"),
        ("work/train.py", "fleet.models.tree", 0, "src/fleet/models/tree.py"),
        ("work/train.py", "src.fleet.data", 0, "src/fleet/data.py"),
        ("work/train.py", "loose", 0, "loose"),
        ("work/train.py", "loose.part", 0, "loose/part.py"),
        ("src/fleet/data.py", "config", 0, "config.py"),
        ("src/fleet/data.py", "config", 1, "src/fleet/config.py"),
        ("src/fleet/models/tree.py", "", 2, "src/fleet/__init__.py"),
        ("top.py", "random", 0, "random.py"),
        ("work/train.py", "random", 0, None),
        ("src/fleet/data.py", "types", 0, None),
        ("top.py", "numpy", 0, None),
        ("top.py", "outside", 0, None),
        ("top.py", "outside", 2, None),
        ("top.py", "outside", 99, None),
        ("top.py", "linked", 0, None),
        ("top.py", "env.installed", 0, None),
        ("top.py", "work/train", 0, None),
    ],
)
def test_find(root, importer, name, level, expected):
    assert Modules(root).find(root / importer, name, level) == (expected and root / expected)


def test_a_project_may_be_reached_through_a_link(root):
    alias = root.with_name("alias")
    alias.symlink_to(root)
    assert Modules(root).find(alias / "work/train.py", "top") == alias / "top.py"


def test_load_follows_the_disk_and_the_editor(root):
    path, opened = root / "top.py", {}
    modules = Modules(root, opened)
    assert modules.load(path) is modules.load(path)
    path.write_text("a = 1")
    assert modules.load(path).cells[0].text == "a = 1"
    opened[path] = Document.script(path, "a = 2")
    assert modules.load(path) is opened[path]


@pytest.mark.parametrize("name", ["missing.py", "loose", "linked.py", "env/installed.py"])
def test_load_gives_nothing_for_what_is_no_project_module(root, name):
    assert Modules(root).load(root / name) is None


def test_old_modules_are_let_go(root):
    modules = Modules(root)
    first = modules.load(root / "top.py")
    (root / "config.py").write_text("#" * 1_000_000)
    modules.load(root / "config.py")
    assert modules.load(root / "top.py") is not first


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("import os, helpers as h, top", "work/helpers.py top.py"),
        ("try: import helpers\rexcept: import top", "work/helpers.py top.py"),
        ("def f():\n    from helpers import *", "work/helpers.py"),
        ("from . import(helpers,  # (top)\n config)", "work/helpers.py work/config.py"),
        ("from ..top \\\n  import a", "top.py"),
        ("from loose import a, \\\n part", "loose/part.py"),
        ("from fleet.data import a", "src/fleet/__init__.py src/fleet/data.py"),
        ("from .import helpers", "work/helpers.py"),
        ("%run helpers.py", "work/helpers.py"),
        ("%time import helpers", "work/helpers.py"),
        ("import numpy as helpers\nfrom numpy import top\nreimport(config)", ""),
    ],
)
def test_imports_are_found_without_parsing(root, text, expected):
    found = Modules(root).imports(Document.script(root / "work/train.py", text))
    assert found == [root / name for name in expected.split()]


def test_the_scan_follows_an_edit_of_the_import_path(root):
    edit = "import sys\nsys.path.append('../loose')\n"
    found = Modules(root).imports(Document.script(root / "work/train.py", f"{edit}import part\n"))
    assert found == [root / "loose/part.py"]
    assert Modules(root).imports(Document.script(root / "work/train.py", "import part\n")) == []


def test_an_installable_sub_project_is_imported_from_anywhere(root):
    assert Modules(root).find(root / "work/train.py", "part") is None
    (root / "loose/pyproject.toml").touch()
    assert Modules(root).find(root / "work/train.py", "part") == root / "loose/part.py"


def test_a_folder_that_becomes_a_package_moves_back_in_the_search(root):
    modules = Modules(root)
    assert modules.find(root / "work/train.py", "config") == root / "work/config.py"
    (root / "work/__init__.py").touch()
    modules.expire()
    assert modules.find(root / "work/train.py", "config") == root / "config.py"


def test_a_folder_that_becomes_an_environment_is_left_out(root):
    modules = Modules(root)
    assert modules.find(root / "top.py", "loose.part") == root / "loose/part.py"
    (root / "loose/pyvenv.cfg").touch()
    modules.expire()
    assert modules.find(root / "top.py", "loose.part") is None


def test_a_notebooks_images_do_not_push_other_files_out(tmp_path):
    image = {"output_type": "display_data", "data": {"image/png": "A" * 2_000_000}}
    cell = {"cell_type": "code", "source": "plot()", "outputs": [image]}
    (tmp_path / "plots.ipynb").write_text(json.dumps({"nbformat": 4, "cells": [cell]}))
    (tmp_path / "helper.py").write_text("x = 1\n")
    modules = Modules(tmp_path)
    helper = modules.load(tmp_path / "helper.py")
    assert modules.load(tmp_path / "plots.ipynb")
    assert modules.load(tmp_path / "helper.py") is helper
