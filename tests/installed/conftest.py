"""These tests install cvlint as its users do, so they need a package index and take minutes."""

import shutil
import subprocess

import pytest

from scratch_project import REPOSITORY

_IDENTITY = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]


def _commit_all(folder):
    for command in (["init"], ["add", "."], [*_IDENTITY, "commit", "-m", "All"], ["tag", "v0.1"]):
        subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True)


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    """The work tree as a repository of its own, with the tag `v0.1`."""
    folder = tmp_path_factory.mktemp("clone")
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(command, cwd=REPOSITORY, text=True).split("\0"):
        if (REPOSITORY / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPOSITORY / name, folder / name)
    _commit_all(folder)
    return folder


@pytest.fixture
def workspace(tmp_path):
    """A user's repository with one mistake, in `my code/train.py`."""
    folder = tmp_path / "workspace"
    (folder / "my code").mkdir(parents=True)
    shutil.copy(REPOSITORY / "examples/rare_labels.py", folder / "my code/train.py")
    _commit_all(folder)
    return folder
