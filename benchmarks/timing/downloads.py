"""The peers and the real code, from PyPI through pip, kept in a cache folder."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable
from fnmatch import fnmatch
from pathlib import Path

DJANGO = "django==5.2.20"
# Their source distributions hold galleries of scripts, and pip gets them without a compiler.
GALLERIES = ("imbalanced-learn==0.14.2", "mapie==1.6.0", "skrub==0.11.0")


def tool(cache: Path, name: str, version: str) -> Path:
    """A package's command, in an environment of its own."""
    requirement = f"{name}=={version}"

    def install(folder: Path) -> None:
        _create_environment(folder)
        _pip(folder / "bin" / "python", "install", requirement)

    return _made_once(cache / f"{name}-{version}", install) / "bin" / name


def django_source(cache: Path) -> Path:
    def unpack(folder: Path) -> None:
        _pip(_own_pip(cache), "install", "--no-deps", "--no-compile", "--target", folder, DJANGO)

    return _made_once(cache / DJANGO.replace("==", "-"), unpack) / "django"


def gallery_scripts(cache: Path) -> Path:
    def unpack(folder: Path) -> None:
        names = ",".join(each.partition("==")[0] for each in GALLERIES)
        options = ["--no-deps", "--no-binary", names, "--dest", str(folder)]
        _pip(_own_pip(cache), "download", *options, *GALLERIES)
        for file in folder.glob("*.tar.gz"):
            with tarfile.open(file) as archive:
                scripts = [each for each in archive if fnmatch(each.name, "*/examples/*.py")]
                archive.extractall(folder, scripts, filter="data")

    return _made_once(cache / "+".join(GALLERIES).replace("==", "-"), unpack)


def _own_pip(cache: Path) -> Path:
    """The environment that runs the benchmark may have no pip."""
    return _made_once(cache / "pip", _create_environment) / "bin" / "python"


def _create_environment(folder: Path) -> None:
    subprocess.run([sys.executable, "-m", "venv", folder], check=True, capture_output=True)


def _pip(python: Path, *arguments: str | Path) -> None:
    subprocess.run([python, "-m", "pip", *arguments], check=True, capture_output=True)


def _made_once(folder: Path, make: Callable[[Path], None]) -> Path:
    done = folder / ".complete"
    if not done.exists():
        print(f"Preparing {folder}", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        make(folder)
        done.touch()
    return folder
