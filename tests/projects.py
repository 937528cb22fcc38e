"""Small projects on disk, and what cvlint finds in them."""

import json
import re
import shutil
from pathlib import Path

from cvlint import Overrides, Session, read_document

CASES = Path(__file__).parent / "cases"


def case_files(*suffixes):
    return sorted(path for path in CASES.glob("*/*") if path.suffix in suffixes)


def case_id(path):
    return f"{path.parent.name}/{path.name}"


def expected_codes(path):
    """The codes in a case's `# expect:` comment."""
    comment = re.search(rb"# expect: ([\w, ]+)", path.read_bytes())
    return set(re.findall(r"CV\d{3}", comment[1].decode()))


def write_project(folder, files):
    # A `.git` folder makes this the root, so nothing above it is read.
    (folder / ".git").mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def copy_case(path, folder):
    """Copies a case with its data, out of reach of this repository's own configuration."""
    write_project(folder, {})
    for file in [path, *path.parent.glob("*.csv")]:
        shutil.copy(file, folder)
    return folder / path.name


def code_cell(source, count=None, output=None):
    outputs = [{"output_type": "stream", "name": "stdout", "text": output}] if output else []
    return {
        "cell_type": "code",
        "execution_count": count,
        "metadata": {},
        "outputs": outputs,
        "source": source,
    }


def notebook_text(cells):
    metadata = {"language_info": {"name": "python"}}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})


def diagnostics_of(path, **overrides):
    return Session(Overrides(**overrides)).analyze(read_document(path)).diagnostics


def describe(diagnostic):
    span = diagnostic.span
    cell = f"cell {span.cell} " if span.cell else ""
    return f"{cell}row {span.start.row}: {diagnostic.level} {diagnostic.code}: {diagnostic.message}"
