import re
import sys

import pytest

from cvlint import Level, all_rules, find_rule, rule
from scratch_project import REPOSITORY, install_rules


def test_rules_are_sorted_and_found_by_code_or_name():
    codes = [each.code for each in all_rules()]
    assert codes == sorted(codes)
    assert find_rule("cv000") is find_rule("syntax-error")


def test_what_a_rule_supersedes_exists():
    codes = {each.code for each in all_rules()}
    assert {code for each in all_rules() for code in each.supersedes} <= codes | {"*"}


@pytest.mark.parametrize(("code", "name"), [("101", "a"), ("AB1", "Not A Name")])
def test_a_malformed_code_or_name_is_refused(code, name):
    with pytest.raises(ValueError, match="a rule's"):
        rule(code, name, Level.ERROR)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import no_such_thing", "cannot load the rules in `team_rules`: ModuleNotFoundError"),
        (
            "from cvlint import Level, rule\nit = rule('CV000', 'x', Level.ERROR)(lambda _: ())",
            "two installed rules are both called `CV000`",
        ),
    ],
)
def test_a_bad_rule_package_stops_the_run(project, monkeypatch, source, message):
    site = install_rules(project, monkeypatch, "team_rules")
    (site / "team_rules.py").write_text(source)
    outcome = project.run("explain")
    sys.modules.pop("team_rules", None)
    assert outcome.status == 2
    assert message in outcome.err


def test_the_rule_in_the_manual_works(project, monkeypatch):
    manual = (REPOSITORY / "docs" / "writing-a-rule.md").read_text()
    source, example = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[:2]
    site = install_rules(project, monkeypatch, "team_rules")
    (site / "team_rules.py").write_text(source)
    project.write("a.py", example)
    project.write("b.py", example.replace("cv=3", "cv=5"))
    done = project.spawn("check", "--select=TEAM", "--output-format=concise", "--quiet")
    assert (done.returncode, done.stderr) == (1, b"")
    assert done.stdout.decode() in manual
    assert b"few-folds" in project.spawn("explain", "TEAM001").stdout
