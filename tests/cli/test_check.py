import os
import subprocess
import sys

import pytest

from scratch_project import HEADER, call, notebook, script


@pytest.mark.parametrize(
    ("words", "status", "summary"),
    [
        (["fine"], 0, "1 evaluation: no findings."),
        (["date unsure"], 0, "1 evaluation: 1 advice."),
        (["banana"], 1, "1 evaluation: 1 error. --fix --unsafe-fixes would cure 1."),
        (["apple", "cherry"], 1, "2 evaluations: 2 warnings. --fix would cure 2."),
        (
            ["apple", "banana"],
            1,
            "2 evaluations: 1 error, 1 warning. "
            "--fix would cure 1, and --fix --unsafe-fixes 1 more.",
        ),
    ],
)
def test_status_and_last_line(toy, words, status, summary):
    toy.write("a.py", script(*words))
    toy.write("plain.py", "")
    outcome = toy.check()
    assert (outcome.status, outcome.err) == (status, "")
    assert outcome.out.splitlines()[-1] == f"Checked 2 files and {summary}"


def test_quiet_exit_zero_and_output_file(toy):
    toy.write("a.py", script("apple"))
    assert toy.check("-q", "--exit-zero", "--output-format=concise", "-o", "out/r") == (0, "", "")
    assert toy.read("out/r") == "a.py:5:1: warning[TOY101]: apple is wrong\n"
    assert toy.check("--exit-zero", "gone.py").status == 2
    assert "a.py/r: cannot write it" in toy.check("-o", "a.py/r").err


def test_an_empty_folder_is_pointed_out(project):
    outcome = project.check()
    assert (outcome.status, outcome.err) == (0, "warning: found no scripts or notebooks to check\n")


def test_statistics(toy):
    toy.write("a.py", script("apple", "banana", "banana"))
    assert toy.check("--statistics", "-q").out == (
        "     2  TOY102  toy-banana\n     1  TOY101  toy-apple (1 fixable)\n"
    )
    first = toy.check("--statistics", "--output-format=json").json[0]
    assert first == {"code": "TOY102", "name": "toy-banana", "count": 2, "fixable": 0}


@pytest.mark.parametrize(
    "options",
    [["--fix", "--add-ignore"], ["--statistics", "--output-format=sarif"], ["-", "a.py"]],
)
def test_options_that_do_not_go_together(project, options):
    outcome = project.check(*options)
    assert outcome.status == 2
    assert "cannot" in outcome.err


def test_fix_writes_and_reports_what_is_left(toy):
    toy.write("a.py", script("apple", "banana"))
    toy.write("b.ipynb", notebook(HEADER, call("cherry")))
    outcome = toy.check("--fix", "--output-format=concise")
    assert outcome.status == 1
    assert outcome.out.startswith("a.py:7:1: error[TOY102]: banana is wrong\nFixed 2 findings.")
    assert toy.read("b.ipynb") == notebook(HEADER, call("plum"))
    assert toy.check("--fix", "--unsafe-fixes").status == 0
    assert toy.read("a.py") == "import math\n" + script("pear", "melon")


def test_a_file_that_cannot_be_written_keeps_its_findings(toy):
    toy.write("a.py", script("apple")).chmod(0o444)
    outcome = toy.check("--fix", "--output-format=json")
    assert outcome.status == 2
    assert "a.py: not written: the file is read-only" in outcome.err
    assert [each["code"] for each in outcome.json] == ["TOY101"]
    assert "Fixed" not in outcome.err


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_diff_writes_nothing_and_applies(toy, line_end):
    text = script("apple", "cherry").replace("\n", line_end).rstrip()
    toy.write("sub/a.py", text)
    outcome = toy.check("--diff")
    assert outcome.status == 1
    assert outcome.err.startswith("The diff would fix 2 findings.")
    assert toy.read("sub/a.py") == text
    subprocess.run(["git", "apply", "-p0"], input=outcome.out.encode(), check=True)
    expected = "import math\n" + script("pear", "plum")
    assert toy.read("sub/a.py") == expected.replace("\n", line_end).rstrip()
    assert toy.check("--diff")[:2] == (0, "")


def test_diff_applies_to_a_script_with_a_byte_order_mark(toy):
    toy.write("a.py", "\ufeff" + script("apple"))
    toy.check("--diff", "--output-file=a.patch")
    subprocess.run(["git", "apply", "-p0", "a.patch"], check=True)
    assert toy.read("a.py") == "\ufeffimport math\n" + script("pear")


def test_half_a_character_does_not_stop_an_output_file(toy):
    toy.write("a.ipynb", notebook(HEADER, f"# \ud83d\n{call('cherry')}"))
    assert toy.check("--diff", "--output-file=a.patch").status == 1
    assert " # \\ud83d\n" in toy.read("a.patch")


def test_diff_of_a_notebook_names_the_cell(toy):
    toy.write("a.ipynb", notebook(HEADER, call("cherry") + " # \x1b[2J"))
    assert toy.check("--diff").out == (
        "--- a.ipynb:cell 3\n+++ a.ipynb:cell 3\n@@ -1 +1 @@\n"
        f"-{call('cherry')} # \\x1b[2J\n+{call('plum')} # \\x1b[2J\n"
    )


class TestStandardInput:
    def test_counts_instead_of_the_file(self, toy):
        toy.write("sub/a.py", "saved = 1\n")
        done = toy.spawn("check", "--stdin-filename=sub/a.py", stdin=script("apple").encode())
        assert done.returncode == 1
        assert b"sub/a.py:5:1" in done.stdout
        assert call("apple").encode() in done.stdout

    def test_comes_back_fixed(self, toy):
        before, after = (notebook(HEADER, call(it), call("date")) for it in ("cherry", "plum"))
        done = toy.spawn("check", "--fix", "--stdin-filename=a.ipynb", "-", stdin=before.encode())
        assert (done.returncode, done.stdout.decode()) == (1, after)
        assert b"TOY104" in done.stderr
        assert not (toy.root / "a.ipynb").exists()

    @pytest.mark.parametrize(("data", "status"), [(b"x = 1\r\n", 0), (b"\xff\0", 2)])
    def test_comes_back_whole_when_there_is_no_fix(self, project, data, status):
        done = project.spawn("check", "--fix", "-", stdin=data)
        assert (done.returncode, done.stdout) == (status, data)

    def test_comes_back_whole_under_a_bad_configuration(self, project):
        project.write("cvlint.toml", "selct = []")
        done = project.spawn("check", "--fix", "--force-exclude", "-", stdin=b"x = 1\n")
        assert (done.returncode, done.stdout) == (2, b"x = 1\n")


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("bad.py", lambda path: None, "no such file"),
        ("bad.py", lambda path: path.write_bytes(b"\x89PNG\0"), "a binary file"),
        ("bad.py", lambda path: path.symlink_to(path), "symbolic links form a loop"),
        ("bad.py", os.mkfifo, "a named pipe"),
        ("bad.ipynb", lambda path: path.write_text("{"), "invalid JSON"),
        ("bad.ipynb", lambda path: path.write_text("{\n<<<<<<< A\n"), "an unresolved merge"),
        ("bad.py", lambda path: path.write_text(script("raises")), "internal error"),
        ("bad.py", lambda path: path.write_text(script("huge")), "there is not enough memory"),
    ],
)
def test_hard_input_costs_only_its_own_file(toy, name, make, cause):
    make(toy.root / name)
    toy.write("good.py", script("apple"))
    outcome = toy.check("--output-format=json", ".", name)
    assert outcome.status == 2
    assert [each["filename"] for each in outcome.json] == ["good.py"]
    assert outcome.err.startswith(f"error: {name}: {cause}")
    assert "Traceback" not in outcome.err
    assert "Checked 1 file " in outcome.err


def test_verbose_shows_where_an_internal_error_arose_and_what_was_skipped(toy):
    toy.write("a.py", script("raises"))
    toy.write("plain.py", "")
    err = toy.check("--verbose").err
    assert "in crash" in err
    assert "plain.py: not parsed" in err


def test_a_fix_that_raises_does_not_lose_its_finding(toy):
    toy.write("a.py", script("unfixable"))
    outcome = toy.check("--output-format=json")
    assert (outcome.status, [each["code"] for each in outcome.json]) == (2, ["TOY302"])


def test_no_code_of_the_project_runs(project):
    trap = "open('ran', 'w')\n"
    for name in ("conftest", "json", "typing", "libcst", "pandas", "helper", "setup"):
        project.write(f"{name}.py", trap)
    project.write("a.py", trap + "import helper\n" + script("accuracy"))
    done = project.spawn("check", "--output-format=json")
    assert done.returncode == 0, done.stderr
    subprocess.run([sys.executable, "-m", "cvlint", "check", "--output-format=json"], check=True)
    assert not (project.root / "ran").exists()


@pytest.mark.parametrize("content", ["", "\r\n", "\ufeff"])
@pytest.mark.parametrize("flag", ["--no-data", "--fix", "--add-ignore"])
def test_a_notebook_that_is_still_empty_passes_unchanged(project, content, flag):
    project.write("new.ipynb", content)
    outcome = project.check(flag)
    assert (outcome.status, outcome.err) == (0, "")
    assert outcome.out.startswith("Checked 1 file ")
    assert project.read("new.ipynb") == content
