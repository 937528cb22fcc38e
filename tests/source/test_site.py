from pathlib import Path

import libcst as cst
import libcst.matchers as m
import pytest

from cvlint.source.document import Document
from cvlint.source.site import Site


def sites(text, matcher):
    return [
        Site(chunk, node)
        for chunk in Document.script(Path("a.py"), text).chunks
        for statement in chunk.statements
        for node in m.findall(statement, matcher)
    ]


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("é = '😀\u2028'; f(1)", (1, 11)),
        ("if a:\n\tif b:\n\t\tf(1)", (3, 3)),
        ("if a:\n  b\n  # c\n\n  f(1)", (5, 3)),
        ("a\r\n\r\nif b:\r\n  f(1)\r\n", (4, 3)),
        ("a\r\rif b:\r  f(1)\r", (4, 3)),
        ("a\n\ff(1)", (2, 2)),
        ("if a:\n  \f  f(1)", (2, 6)),
        ("\ufefff(1)", (1, 2)),
        ("a\n\\\nf(1)", (3, 1)),
        ("try: a\nexcept E : f(1)", (2, 12)),
        ("if a:\n  b = [  # c\n\t\\\n f(1)]", (4, 2)),
        ("f'''# {a = }\n  {f(1)!r:>{b}}'''", (2, 4)),
    ],
)
def test_positions_are_the_users(text, start):
    [site] = sites(text, m.Call())
    assert (site.span.start, site.text) == (start, "f(1)")


@pytest.mark.parametrize(
    ("text", "matcher", "inner", "outer"),
    [
        ("x = (( a + b ))", m.BinaryOperation(), "a + b", "(( a + b ))"),
        ("x = ((a, b))", m.Tuple(), "(a, b)", "((a, b))"),
        ("x = a, b", m.Tuple(), "a, b", "a, b"),
        ("f(k = (a) , )", m.Arg(), "k = (a)", "k = (a)"),
        ("@d\ndef f():\n  a  # b\n", m.FunctionDef(), "def f():\n  a", "def f():\n  a"),
        ("f(a,\r\n  b)", m.Call(), "f(a,\n  b)", "f(a,\n  b)"),
    ],
)
def test_what_a_span_covers(text, matcher, inner, outer):
    [site] = sites(text, matcher)
    assert (site.text, site.chunk.document.text(site.outer_span)) == (inner, outer)


def test_a_site_finds_what_holds_it():
    header, body = sites("for a in f():\n    b = g(); c\n", m.Call())
    assert isinstance(body.parent.node, cst.Assign)
    assert body.statement.text == "b = g(); c"
    assert isinstance(header.statement.node, cst.For)
    assert header.statement.parent is None


def test_equal_statements_are_different_sites():
    first, second = sites("f()\nf()\n", m.Call())
    assert first != second
    assert (first.span.start.row, second.span.start.row) == (1, 2)
    called = Site(first.chunk, first.node, caller=second)
    assert {first, called} == {first}
    assert called.at(first.node.func).caller is second
