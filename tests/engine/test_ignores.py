import subprocess
import sys

import pytest

from cvlint import Document, Session, ignore_edit
from scratch_project import HEADER, call, notebook, script

APPLE = call("apple")
IGNORE = "# cvlint: ignore[TOY101]"


def codes(toy, body, *options):
    toy.write("a.py", HEADER + body + "\n")
    return [each.split()[1] for each in toy.found(*options)]


@pytest.mark.parametrize(
    "body",
    [
        f"{APPLE}  {IGNORE}",
        f"{IGNORE}\n{APPLE}",
        f"{IGNORE}\n# more words\n{APPLE}",
        f"s = (  {IGNORE}\n    {APPLE}\n)",
        f"s = (\n    {APPLE}\n)  {IGNORE}",
        f"s = (\n    {APPLE}\n    {IGNORE}\n)",
        f"for s in {APPLE}:  {IGNORE}\n    pass",
        f"if X is not None:\n    {IGNORE}\n    {APPLE}",
        f"{APPLE}  # noqa: E501  {IGNORE} the rows are shuffled upstream",
        f"{APPLE}  #cvlint:ignore[ toy-apple ]",
        f"{APPLE}  # cvlint: ignore [TOY1]",
        f"{APPLE}  # cvlint: ignore",
        f"{APPLE}\n\n# cvlint: file-ignore[TOY101]",
        f"{call('apple cherry')}  # cvlint: ignore[TOY101, TOY103]",
        "1 +  # cvlint: ignore[CV000]",
    ],
)
def test_silenced(toy, body):
    assert codes(toy, body) == []


@pytest.mark.parametrize(
    "body",
    [
        f"a = 1  {IGNORE}\n{APPLE}",
        f"{IGNORE}\n\n{APPLE}",
        f"{APPLE}\n{IGNORE}",
        f"for i in range(1):  {IGNORE}\n    {APPLE}",
        f"for s in {APPLE}:\n    pass  {IGNORE}",
        f"{APPLE}  # cvlint: ignore[TOY103]",
        f"{APPLE}  # cvlint: ignore[]",
        f"{APPLE}  # cvlint: ignore TOY103",
        f"{APPLE}  # cvlint: ignore[TOY101",
        f"{APPLE}  # cvlint: disable=TOY101",
        f"{APPLE}  # cvlint: ignore[TOY1011]",
    ],
)
def test_not_silenced_and_the_comment_is_pointed_out(toy, body):
    assert sorted(codes(toy, body)) == ["CV002", "TOY101"]


@pytest.mark.parametrize("body", [f"{APPLE}  # noqa", f"{APPLE}, '{IGNORE}'"])
def test_no_ignore_comment(toy, body):
    assert codes(toy, body) == ["TOY101"]


def test_only_the_unused_code_is_named(toy):
    toy.write("a.py", f"{HEADER}{APPLE}  # cvlint: ignore[TOY101, TOY102]\n")
    outcome = toy.check("--output-format=json")
    assert outcome.status == 0
    assert [each["message"] for each in outcome.json] == ["there is nothing to ignore for TOY102"]


def test_an_unused_comment_in_a_file_with_no_machine_learning(toy):
    toy.write("a.py", "x = 1  # cvlint: ignore\n")
    assert toy.found() == ["a.py:1 CV002"]


def test_a_comment_is_not_unused_where_the_rule_could_not_decide(toy):
    assert codes(toy, f"x = 1  {IGNORE}", "--ignore=TOY101") == []
    assert codes(toy, f"x = 1  {IGNORE}\n1 +") == ["CV000"]
    assert codes(toy, "x = 1  # cvlint: ignore[TOY101, CV002]") == []
    body = (
        'import pandas as pd\nX = pd.read_csv("data.csv")\ny = X.pop("y")\n'
        f"{call('f1')}  # cvlint: ignore[TOY103]"
    )
    assert codes(toy, body) == []
    toy.write("data.csv", "x,y\n1,0\n2,1\n")
    assert codes(toy, body) == ["CV002"]
    assert codes(toy, body, "--no-data") == []


@pytest.mark.parametrize(
    "body",
    [
        f"def evaluate(X, y):\n    return {call('f1')}  {IGNORE}",
        f"from sklearn.model_selection import KFold\ncv = KFold()  {IGNORE}",
    ],
)
def test_a_comment_is_not_unused_in_code_that_another_file_completes(toy, body):
    assert codes(toy, body) == []


def test_in_a_notebook_a_comment_stays_in_its_cell(toy):
    cells = [HEADER + IGNORE, APPLE, f"%%time\n!ls (\n{IGNORE}\n{APPLE}"]
    toy.write("a.ipynb", notebook(*cells))
    found = toy.check("--output-format=json").json
    assert [(each["cell"], each["code"]) for each in found] == [(2, "CV002"), (3, "TOY101")]


def test_add_ignore_survives_ruff_format_and_is_done_once(toy):
    long_name = "scores_" * 12
    body = (
        f"def run():\n\t{long_name} = {call('apple cherry')}.mean()\n"
        f"\tif X is None: pass\n\telif {APPLE}.any(): pass\n"
        f"\t# cvlint: ignore[TOY103] known\n\treturn [1,\n\t\t{call('apple cherry')}]\nrun()\n"
    )
    toy.write("a.py", HEADER + body)
    toy.write("b.ipynb", notebook(HEADER, f"%%time\n{APPLE}", f"%time {APPLE}"))
    outcome = toy.check("--add-ignore")
    assert outcome.status == 0
    assert outcome.out.startswith("Added ignore comments for 6 findings.")
    assert "\t# cvlint: ignore[TOY101, TOY103]\n" in toy.read("a.py")
    assert "\t# cvlint: ignore[TOY103, TOY101] known\n" in toy.read("a.py")
    subprocess.run([sys.executable, "-m", "ruff", "format", "--no-cache", "-q"], check=True)
    formatted = toy.read("a.py")
    assert "\t" not in formatted
    assert toy.found("--add-ignore") == []
    assert toy.read("a.py") == formatted


def test_add_ignore_keeps_windows_line_ends(toy):
    toy.write("a.py", script("apple").replace("\n", "\r\n"))
    toy.check("--add-ignore")
    assert toy.read("a.py") == f"{HEADER}{IGNORE}\n{APPLE}\n".replace("\n", "\r\n")


def test_ignore_edit_silences_one_finding(toy):
    session, document = Session(), Document.script(toy.root / "a.py", script("apple", "cherry"))
    first, _ = session.analyze(document).diagnostics
    after = session.analyze(document.edited([ignore_edit(document, first)]))
    assert [each.code for each in after.diagnostics] == ["TOY103"]
