from pathlib import Path

from cvlint import Document, Edit, Fix, Position, Session, Span
from cvlint.engine.fixing import _compatible_edits
from scratch_project import script


def fixed(toy, text, unsafe=False):
    return Session().fix(Document.script(toy.root / "a.py", text), unsafe).cells[0].text


def test_a_shared_import_is_added_once(toy):
    assert fixed(toy, script("apple", "apple")) == "import math\n" + script("pear", "pear")


def test_overlapping_fixes_take_turns(toy):
    assert fixed(toy, script("apple cherry")) == "import math\n" + script("pear plum")


def test_an_unsafe_fix_waits_and_then_uncovers_another(toy):
    text = script("apple banana")
    assert fixed(toy, text) == text
    assert fixed(toy, text, unsafe=True) == "import math\n" + script("pear melon")


def test_a_fix_that_breaks_the_code_is_left_out(toy):
    assert fixed(toy, script("breaks", "cherry")) == script("breaks", "plum")


def test_a_file_that_was_broken_before_is_still_fixed(toy):
    assert fixed(toy, script("cherry") + "1 +\n") == script("plum") + "1 +\n"


def test_a_fix_that_leaves_its_finding_is_withheld(toy):
    toy.write("a.py", script("grows", "cherry"))
    outcome = toy.check("--fix")
    assert "think again (no fix: the mistake would remain)" in outcome.out
    assert toy.read("a.py") == script("grows", "plum")


def test_fixes_that_undo_each_other_change_nothing(toy):
    toy.write("a.py", script("ping", "cherry"))
    outcome = toy.check("--fix", "--unsafe-fixes")
    assert outcome.status == 2
    assert "the fixes do not settle" in outcome.err
    assert toy.read("a.py") == script("ping", "cherry")


def test_a_fix_that_brings_an_error_is_withheld_even_if_that_rule_is_off(toy):
    toy.write("a.py", script("sour"))
    outcome = toy.check("--fix", "--unsafe-fixes", "--ignore", "TOY104")
    assert "(no fix: it would bring TOY104)" in outcome.out
    assert toy.read("a.py") == script("sour")


def test_the_fix_of_a_finding_that_rests_on_an_assumption_is_unsafe(toy):
    text = script("cherry unsure")
    assert fixed(toy, text) == text
    assert fixed(toy, text, unsafe=True) == script("plum unsure")


def test_two_fixes_that_picked_the_same_free_name_take_turns():
    def inserting(row, text):
        at = Position(row, 1)
        return Fix("", (Edit(Span(Path("a.py"), None, at, at), text),), safe=True)

    fixes = [inserting(1, "pipe = a\n"), inserting(5, "    pipe = b\n"), inserting(9, "cv = c\n")]
    codes, edits = _compatible_edits(zip("ABC", fixes, strict=True))
    assert (codes, [edit.text for edit in edits]) == (["A", "C"], ["pipe = a\n", "cv = c\n"])


def test_a_long_file_lists_its_first_fixes_and_fixes_them_all(toy):
    toy.write("a.py", script("cherry", "cherry", "cherry") + "\n" * 1900)
    listed = toy.check("--output-format=json").json
    assert [len(each["fixes"]) for each in listed] == [1, 1, 0]
    assert listed[2]["help"] == "think again (--diff shows any fix)"
    toy.check("--fix")
    assert "cherry" not in toy.read("a.py")
