import runpy

import pytest

from cvlint import all_rules
from scratch_project import REPOSITORY


def test_the_list_has_every_rule(project):
    lines = project.run("explain").out.splitlines()
    assert [line.split()[:2] for line in lines] == [[it.code, it.name] for it in all_rules()]


def test_a_page_by_code_or_name(toy):
    outcome = toy.run("explain", "toy-fig")
    assert outcome == toy.run("explain", "toy201")
    assert outcome.out.startswith("# TOY201 toy-fig\n\nRules that fire on a word")
    assert "Level: advice. Off until selected" in outcome.out


def test_an_unknown_rule(project):
    expected = "error: unknown rule `syntax`; the nearest is `syntax-error`\n"
    assert project.run("explain", "syntax") == (2, "", expected)


def test_version(project, capsys):
    with pytest.raises(SystemExit, match="0"):
        project.run("--version")
    assert capsys.readouterr().out.startswith("cvlint 0.")


def test_the_rule_reference_is_current():
    reference = runpy.run_path(str(REPOSITORY / "docs/generate_rules.py"))["reference"]()
    saved = (REPOSITORY / "docs/rules.md").read_text(encoding="utf-8")
    assert saved == reference, "run `python docs/generate_rules.py`"
