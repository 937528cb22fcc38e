import pytest

from scratch_project import HEADER, call, script


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("apple cherry", ["TOY101", "TOY103"]),
        ("apple banana", ["TOY102"]),
        ("apple banana cherry date", ["TOY104"]),
        ("apple date elder", ["TOY104", "TOY105"]),
        ("apple banana unsure", ["TOY102"]),
    ],
)
def test_supersedes(toy, words, expected):
    toy.write("a.py", script(words))
    assert toy.found() == [f"a.py:5 {code}" for code in expected]


def test_supersedes_needs_a_shared_subject(toy):
    toy.write("a.py", script("apple", "banana"))
    assert toy.found() == ["a.py:5 TOY101", "a.py:6 TOY102"]


def test_advice_does_not_hide_a_warning(toy):
    toy.write("a.py", script("apple banana doubtful"))
    assert toy.found() == ["a.py:5 TOY101", "a.py:5 TOY102"]


def test_ignoring_a_finding_does_not_uncover_those_that_it_supersedes(toy):
    toy.write("a.py", f"{HEADER}{call('apple banana')}  # cvlint: ignore[TOY102]\n")
    assert toy.found() == []


def test_of_repeats_the_strongest_is_kept(toy):
    toy.write("a.py", script("twice"))
    [found] = toy.check("--output-format=json").json
    assert (found["level"], found["message"]) == ("warning", "strong")


class TestAMistakeInAnImportedModule:
    @pytest.fixture(autouse=True)
    def _modules(self, toy):
        toy.write("helper.py", f"{HEADER}def evaluate():\n    return {call('apple')}\n")
        for name in ("a.py", "b.py"):
            toy.write(name, "from helper import evaluate\nprint(evaluate())\n")

    def test_moves_to_the_call_and_keeps_its_place_on_the_trail(self, toy):
        [found] = toy.check("--output-format=json", "a.py").json
        assert (found["filename"], found["location"]) == ("a.py", {"row": 2, "column": 7})
        last = found["evidence"][-1]
        assert (last["filename"], last["location"]["row"]) == ("helper.py", 6)

    def test_is_reported_once_and_at_home_if_that_is_checked(self, toy):
        assert toy.found("a.py", "b.py") == ["a.py:2 TOY101"]
        assert toy.found() == ["helper.py:6 TOY101"]

    def test_has_no_fix_in_the_other_file(self, toy):
        before = toy.read("helper.py")
        assert toy.check("--output-format=json", "--fix", "a.py").json[0]["fixes"] == []
        assert toy.read("helper.py") == before

    def test_is_silenced_by_a_comment_at_home(self, toy):
        toy.write("helper.py", toy.read("helper.py").rstrip() + "  # cvlint: ignore[TOY101]\n")
        assert toy.found("a.py") == toy.found() == []

    def test_is_silenced_by_per_file_ignores_for_its_home(self, toy):
        toy.write("cvlint.toml", "select = ['TOY1']\nper-file-ignores = {'helper.py' = ['ALL']}")
        assert toy.found() == []

    def test_is_gone_from_the_run_once_its_home_is_fixed(self, toy):
        assert toy.found("--fix") == []
        assert "pear" in toy.read("helper.py")

    def test_gets_one_ignore_comment(self, toy):
        assert toy.found("--add-ignore") == []
        assert [name for name in ("a.py", "b.py", "helper.py") if "cvlint" in toy.read(name)] == [
            "helper.py"
        ]


def test_a_finding_that_cites_an_assumption_is_advice_and_names_it(toy):
    toy.write("a.py", script("banana guessed"))
    [found] = toy.check("--output-format=json").json
    assert found["level"] == "advice"
    assert found["evidence"][-1]["message"] == "assuming that it is ripe"
