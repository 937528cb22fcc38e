"""Which bindings a variable may have its value from."""

from pathlib import Path

import pytest

from cvlint import Document
from cvlint.fix.reading.imports import dotted_name
from cvlint.fix.reading.names import reaching
from cvlint.fix.reading.syntax import calls_in, receiver


@pytest.mark.parametrize(
    ("source", "rows"),
    [
        ("x = 1\nx = 2\nf(x)\nx = 3", [2]),
        ("x = 1\nx = f(x)", [1]),
        ("x = 1\nif a:\n    x = 2\nf(x)", [1, 3]),
        ("x = 1\nwith a:\n    x = 2\nf(x)", [3]),
        ("x = 1\nfor a in b:\n    f(x)\n    x = 2", [1, 4]),
        ("x = 1\nfor x in b:\n    pass\nf(x)", [1, 2]),
        ("x = 1\ndef g(x):\n    f(x)", [2]),
        ("x = 1\ndef g():\n    f(x)\nx = 2", [1, 4]),
        ("x = 1\ndef g():\n    global x\n    x = 2\nf(x)", [1, 4]),
        ("x = 1\n[x for x in a]\ng(x=2).x = 3\nf(x)", [1]),
    ],
)
def test_reaching(source, rows):
    [call] = calls_in(Document.script(Path("a.py"), source), "f")
    assert [binding.span.start.row for binding in reaching("x", call)] == rows


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("import numpy as np\nnp.random.f()", "numpy.random"),
        ("from a.b import c\nc.f()", "a.b.c"),
        ("import numpy as np\nnp = 1\nnp.f()", None),
    ],
)
def test_dotted_name(source, name):
    [call] = calls_in(Document.script(Path("a.py"), source), "f")
    assert dotted_name(receiver(call)) == name
