import pytest

from cvlint import Overrides, Session
from cvlint.engine.selection import selected_rules
from scratch_project import script

DEFAULT = "101 102 103 104 105 301 302 303 304"


@pytest.mark.parametrize(
    ("settings", "overrides", "expected"),
    [
        ("", {}, DEFAULT),
        ("select = ['TOY2']", {}, "201"),
        ("select = []", {}, ""),
        ("select = ['toy-apple', 'toy102']", {}, "101 102"),
        ("select = ['ALL']\nignore = ['TOY1', 'TOY3']", {}, "201"),
        ("extend-select = ['toy-fig']\nignore = ['TOY']", {}, "201"),
        ("select = ['TOY101']\nignore = ['toy-apple']", {}, ""),
        ("ignore = ['TOY101']", {"select": ["TOY101"]}, "101"),
        ("select = ['TOY101']", {"extend_select": ["TOY201"]}, "101 201"),
        ("select = ['TOY101', 'TOY201']", {"ignore": ["TOY1"]}, "201"),
    ],
)
def test_the_closer_name_wins_and_options_come_last(toy, settings, overrides, expected):
    toy.write("cvlint.toml", settings)
    config = Session(Overrides(**overrides)).config_for(toy.root / "a.py")
    codes = [rule.code for rule in selected_rules(config)]
    assert [code[3:] for code in codes if code.startswith("TOY")] == expected.split()


def test_notices_are_on_until_they_are_ignored(toy):
    toy.write("a.py", script("apple") + "1 +\n")
    assert toy.found("--select=TOY101") == ["a.py:5 TOY101", "a.py:6 CV000"]
    assert toy.found("--ignore=syntax-error") == ["a.py:5 TOY101"]


def test_an_unknown_rule_names_the_nearest(toy):
    outcome = toy.check("--select=TOY101,toy-aple")
    assert outcome == (2, "", "error: unknown rule `toy-aple`; the nearest is `toy-apple`\n")
    toy.write("a.py", script("apple"))
    for settings in ("ignore = ['TOY1011']", "per-file-ignores = {'other.py' = ['TOY1011']}"):
        toy.write("cvlint.toml", settings)
        outcome = toy.check()
        assert outcome.status == 2
        assert "cvlint.toml: unknown rule `TOY1011`; the nearest is `TOY101`" in outcome.err


@pytest.mark.parametrize("pattern", ["old/*", "old", "./old/", "**/deep/*.py", "b.py", "[bcd].py"])
def test_per_file_ignores(toy, pattern):
    toy.write("cvlint.toml", f"select = ['TOY1']\nper-file-ignores = {{'{pattern}' = ['TOY101']}}")
    toy.write("a.py", script("apple"))
    toy.write("old/deep/b.py", script("apple", "cherry"))
    assert toy.found() == ["a.py:5 TOY101", "old/deep/b.py:6 TOY103"]
