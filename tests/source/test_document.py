from pathlib import Path

import pytest

from cvlint.source.document import Cell, Document
from cvlint.source.outline import outline
from cvlint.source.span import Edit, Position, Span

PATH = Path("a.py").absolute()


def edit(start, end, text, cell=None):
    return Edit(Span(PATH, cell, Position(*start), Position(*end)), text)


@pytest.mark.parametrize(
    ("text", "edits", "expected"),
    [
        ("é = 1\n", [edit((1, 5), (1, 6), "2")], "é = 2\n"),
        ("a\r\nb", [edit((2, 2), (2, 2), "\nc")], "a\r\nb\r\nc"),
        ("a\nb\rc\n", [edit((2, 1), (2, 1), "d\n")], "a\nd\rb\rc\n"),
        ("a\nb", [edit((2, 1), (3, 1), "")], "a\n"),
        (
            "a\n",
            [edit((1, 1), (1, 2), "z"), edit((1, 1), (1, 1), "y"), edit((1, 1), (1, 1), "x")],
            "yxz\n",
        ),
    ],
)
def test_edits_are_spliced_in_with_the_files_line_ends(text, edits, expected):
    assert Document.script(PATH, text).edited(edits).cells[0].text == expected


def test_an_edit_touches_only_its_cell():
    document = Document.notebook(PATH, [Cell(2, "a", 7, ("out",)), Cell(5, "a")])
    edited = document.edited([edit((1, 1), (1, 2), "b", cell=2)])
    assert edited.cells == (Cell(2, "b", 7, ("out",)), Cell(5, "a"))


@pytest.mark.parametrize(
    "edits",
    [[edit((1, 1), (1, 3), ""), edit((1, 2), (1, 4), "")], [edit((1, 1), (1, 1), "", cell=1)]],
)
def test_edits_that_overlap_or_lie_elsewhere_are_refused(edits):
    with pytest.raises(ValueError, match=r"overlap|is not in"):
        Document.script(PATH, "abc").edited(edits)


def test_the_outline_has_logical_lines_and_real_comments():
    text = "  # a\n  x = f('#',  # b\n    2)\n  !echo # c\n  %time y  # d\n  # e"
    lines, comments = outline(Document.notebook(PATH, [Cell(1, text)]), 1)
    assert lines == [(2, 3), (5, 5)]
    assert comments == [((1, 3), "# a"), ((2, 15), "# b"), ((5, 12), "# d"), ((6, 3), "# e")]


def test_a_result_is_remembered_by_its_arguments_and_only_for_that_document():
    calls = []

    def doubled(number):
        calls.append(number)
        return 2 * number

    document = Document.script(PATH, "x = 1\n")
    assert [document.once(doubled, number) for number in (1, 2, 1)] == [2, 4, 2]
    assert document.edited([]).once(doubled, 1) == 2
    assert calls == [1, 2, 1]
