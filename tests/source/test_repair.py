from pathlib import Path

import pytest

from cvlint.source.document import Document
from cvlint.source.site import Site


def chunk_of(text):
    [chunk] = Document.script(Path("a.py"), text).chunks
    return chunk


@pytest.mark.parametrize(
    ("broken", "stand_in"),
    [
        ("cv = KFold(n,", "cv = __unknown__(cv, n)"),
        ("model.fit(X, 'text", "__unknown__(model, X)"),
        ("model.fit(X, cv=", "__unknown__(model, X, cv)"),
        ("a, b = c.", "a = b = __unknown__(a, b, c)"),
        ("return f(a", "return __unknown__(a)"),
        ("for a in b", "a = __unknown__(a, b)"),
        ("for a in b:", "a = __unknown__(a, b)"),
        ("if a ==\n        b = 1\n    else:\n        c = 2", "b = c = __unknown__(a, b, c)"),
        ("try:\n        a = 1", "a = __unknown__(a)"),
        ("@cache\n    def g(:\n        pass", "g = __unknown__(cache, g)"),
        ("    a = 1\n        b = 2", "a = b = __unknown__(a, b)"),
        ("from a import b,", "a = b = __unknown__(a, b)"),
        ("print 'old'", "__unknown__(print)"),
    ],
)
def test_a_broken_line_in_a_body_costs_only_itself(broken, stand_in):
    chunk = chunk_of(f"def f():\n    first = 1\n    {broken}\n    last = g(2)\n")
    _, _, last = chunk.statements[0].body.body
    assert chunk.parse.code.split("\n")[2] == f"    {stand_in}"
    assert Site(chunk, last).text == "last = g(2)"
    assert chunk.error.span.start.row >= 3
    assert not chunk.names
    assert not chunk.is_verbatim


def test_the_other_methods_of_a_class_stay():
    chunk = chunk_of(
        'class A:\n    def f(self, :\n        a\n    def g(self):\n        """Half\n'
        '        b = = 1\n    def h(self):\n        """Whole."""\n'
    )
    _, g, h = chunk.statements[0].body.body
    assert (g.name.value, h.name.value) == ("g", "h")


def test_a_stray_indentation_spares_the_statement_above():
    chunk = chunk_of("a = 1\n  b = 2\n")
    assert chunk.parse.code == "a = 1\nb = __unknown__(b)\n"
    assert chunk.error.span.start.row == 2


def test_a_stand_in_stays_within_the_users_line():
    chunk = chunk_of("if a:\n  b(\n")
    assert Site(chunk, chunk.statements[0].body.body[0]).span[2:] == ((2, 3), (2, 5))


@pytest.mark.parametrize("text", ["def f(a b):\n    c = 1\n", "def f():\n" + "    c = = 1\n" * 100])
def test_a_broken_header_or_too_many_broken_lines_cost_the_statement(text):
    chunk = chunk_of(text)
    assert not chunk.statements
    assert {"f", "c"} <= chunk.names
