"""Edits keep a file's layout, comments and style of importing."""

import ast
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cvlint import Cell, Document
from cvlint.fix.editing.patch import offer
from cvlint.fix.reading.syntax import calls_in
from fix_proof import comments_of, text_of

KFOLD = "sklearn.model_selection.KFold"


def fixed(source, change):
    """The text after a change to the call of `f`, or None if the change is refused."""
    cells = [Cell(n, text) for n, text in enumerate(source.split("# ---\n"), start=1)]
    path = Path("checked.py")
    document = Document.notebook(path, cells) if cells[1:] else Document.script(path, source)
    call = calls_in(document, "f")[0]
    fixes = offer(document, lambda patch: change(patch, call) or "title")
    return next((text_of(document.edited(fix.edits)) for fix in fixes), None)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("f()", "f(k=1)"),
        ("f(a, k=2)", "f(a, k=1)"),
        ("f(a, b = 2)", "f(a, b = 2, k = 1)"),
        ("f(\n    a,\n    b,\n)", "f(\n    a,\n    b,\n    k=1,\n)"),
        ("f(\n    a,\n    b  # why\n)", "f(\n    a,\n    b,  # why\n    k=1\n)"),
        ("f(a,\n  b)", "f(a,\n  b,\n  k=1)"),
        (f"x = f({'a' * 92})", f"x = f(\n    {'a' * 92}, k=1\n)"),
        ("f(a, **options)", None),
        ("f(x for x in a)", None),
        ("pass\n# ---\n%time f(a)", None),
    ],
)
def test_setting_an_argument(old, new):
    assert fixed(old, lambda patch, call: patch.set_argument(call, "k", "1")) == new


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    gaps=st.lists(st.sampled_from(["", " ", "\n  ", "  # note\n  "]), min_size=4, max_size=4),
    comma=st.booleans(),
    unwanted=st.sets(st.sampled_from("abc")),
    adds=st.booleans(),
)
def test_any_layout_keeps_the_other_arguments_and_the_comments(gaps, comma, unwanted, adds):
    source = "f({}a=1,{}b=(2),{}c=3{comma}{})\n".format(*gaps, comma="," * comma)

    def change(patch, call):
        for name in sorted(unwanted):
            patch.remove_argument(call, name)
        if adds:
            patch.set_argument(call, "d", "4")

    result = fixed(source, change) or source
    names = [each.arg for each in ast.parse(result).body[0].value.keywords]
    assert names == [name for name in "abc" if name not in unwanted] + ["d"] * adds
    before, after = (Document.script(Path("a.py"), text) for text in (source, result))
    assert comments_of(after) == comments_of(before)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("from sklearn.model_selection import KFold as K\nf()", "import KFold as K\nK()"),
        ("from sklearn import model_selection as ms\nf()", "as ms\nms.KFold()"),
        ("from sklearn.model_selection import *\nf()", "import *\nKFold()"),
        ("from sklearn.model_selection import A, Z\nf()", "import A, KFold, Z\n"),
        ("from sklearn.model_selection import (\n  A,\n  Z,\n)\nf()", "  A,\n  KFold,\n  Z,\n"),
        ("from sklearn.model_selection import f\nf()", "import KFold\nKFold()"),
        ("from sklearn.model_selection import f\nf()\n# ---\n%time f", "import KFold, f\n"),
        ('"""Doc."""\nf()', '"""Doc."""\nfrom sklearn.model_selection import KFold\nKFold()'),
        ("import os\n# ---\nf()", "os\nfrom sklearn.model_selection import KFold\n# ---\n"),
        ("def g():\n  import sklearn\n  f()", "sklearn\n  from sklearn.model_selection import"),
        ("if a:\n  import sklearn\nf()", "\nfrom sklearn.model_selection import KFold\n"),
        ("f()\nfrom sklearn.model_selection import KFold", "import KFold\nKFold()"),
    ],
)
def test_a_name_is_spelled_as_the_file_can_reach_it(old, new):
    assert new in fixed(old, lambda patch, call: patch.call_instead(call, KFOLD))


def test_a_name_that_the_file_uses_for_something_else_is_not_imported():
    assert fixed("KFold = 5\nf()", lambda patch, call: patch.call_instead(call, KFOLD)) is None


def test_a_free_name_is_no_variable_in_any_cell_or_scope():
    source = "f(cv=5)\n# ---\ndef g(folds): pass\n"

    def change(patch, call):
        patch.replace(call, " ".join(patch.free_name("folds", "cv") for _ in range(2)))

    assert fixed(source, change).startswith("cv folds_2\n")


def test_a_statement_moves_with_its_comments_and_takes_the_new_margin():
    source = "for a in b:\n\tpass\n\t# Above.\n\tf(\n\t\ta)  # Beside.\n"

    def change(patch, call):
        patch.insert_before(call.statement.parent.parent, patch.cut(call))

    assert fixed(source, change) == "# Above.\nf(\n\ta)  # Beside.\nfor a in b:\n\tpass\n"


def test_a_block_is_never_left_empty():
    assert fixed("if a:\n    f()\n", lambda patch, call: patch.delete(call)) is None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("if a:\n  f(\n    b,  # One.\n  )  # Two.\n  c\n", "if a:\n  # One.\n  # Two.\n  c\n"),
        ("a\nf()  # Last.", "a\n# Last."),
        ("a\nf('#')", "a"),
    ],
)
def test_the_comments_of_a_deleted_statement_stay(old, new):
    assert fixed(old, lambda patch, call: patch.delete(call)) == new


def test_code_with_a_comment_in_it_is_not_replaced():
    assert fixed("f(\n  a  # Why.\n)", lambda patch, call: patch.replace(call, "b")) is None


def test_the_last_row_of_a_string_is_no_comment():
    def change(patch, call):
        patch.insert_before(call, "b", above_comments=True)

    assert fixed('a = """\n# """\n# Why.\nf()', change) == 'a = """\n# """\nb\n# Why.\nf()'


@pytest.mark.parametrize("source", ["a = 1; f(a)", "f(a); a = 1", "if a: f(a)"])
def test_nothing_is_put_beside_a_statement_that_shares_its_row(source):
    assert fixed(source, lambda patch, call: patch.insert_before(call, "b")) is None
    assert fixed(source, lambda patch, call: patch.insert_after(call, "b")) is None


@pytest.mark.parametrize(
    ("old", "value", "new"),
    [
        ('f"{f(a)}"', '"b"', "f\"{f(a, k='b')}\""),
        ("f'{f(k=1)}'", "'b'", "f'{f(k=\"b\")}'"),
        ('f"""{f(a)}"""', '"b"', 'f"""{f(a, k="b")}"""'),
        ('f"{f(a)}"', '"it\'s"', None),
    ],
)
def test_a_field_of_an_f_string_gets_the_other_quotes(old, value, new):
    assert fixed(old, lambda patch, call: patch.set_argument(call, "k", value)) == new
