from pathlib import Path

import pytest

from cvlint.source.document import Cell, Document
from cvlint.source.site import Site


def cell(text):
    return Document.notebook(Path("a.ipynb"), [Cell(1, text)]).chunks


def python(chunks):
    assert [chunk.error for chunk in chunks if chunk.error] == []
    return "".join(chunk.parse.code for chunk in chunks)


@pytest.mark.parametrize(
    "line",
    [
        "%matplotlib inline",
        "!echo it's (",
        "!!ls",
        "!pip install a \\\n    b",
        "?KFold",
        "KFold??",
        "np.*load*?  # which",
        "%timeit?",
        "%time",
        "%time !ls",
        "pip install -U scikit-learn",
        "cd /content/My Drive",
        "cd ..",
        "matplotlib inline",
        "%run 01-setup.py",
        "%run other.ipynb",
        "%run $script",
    ],
)
def test_a_line_without_python_is_dropped(line):
    assert python(cell(line)) == ""
    assert python(cell(f"a\n{line}\nb")) == "a\nb\n"
    assert python(cell(f"if a:\n    {line}\nb")).split() == ["if", "a:", "pass", "b"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("files = !ls 'a", "files = __unknown__\n"),
        ("a, b = %sx ls", "a, b = __unknown__\n"),
        ("d['k'] = !ls", "d['k'] = __unknown__\n"),
        ("r = %timeit -o f()", "r = __unknown__\n"),
        ("r = %time f()", "r =       f()\n"),
        ("%time a = f(b,\n  c)", "a = f(b,\n  c)\n"),
        ("%timeit -n 10 -r3 -q f()", "f()\n"),
        ("time f()", "f()\n"),
        ("for a in b:\n    %time f(a)", "for a in b:\n    f(a)\n"),
        ("\n%%time\na = 1", "a = 1\n"),
        ("%%capture out --no-stderr\na = 1", "a = 1\n"),
        ("%%timeit -n1 a = 1\nf(a)", "a = 1\nf(a)\n"),
        ("%%capture\n%%time\na", "a\n"),
        ("%%bash\nfor a in (; do", ""),
        ("%%writefile a.py\nimport b", ""),
        ("%%time\n%%sql\nSELECT 1", ""),
        ("%sql\nSELECT 1", ""),
        ("%sql SELECT 1\na", "a\n"),
        ("%run other.py", "from other import *\n"),
        ("%run -i './lib/other.py' --fast", "from lib.other import *\n"),
        ("%run ../other", "from ..other import *\n"),
        ("    a = 1\n    if a:\n        b", "a = 1\nif a:\n    b\n"),
        ("    # note\nif a:\n    b", "if a:\n    b\n"),
        (">>> if a:\n...     b\n...\n>>> c", "if a:\n    b\nc\n"),
        ("  >>> a\n  >>> b", "a\nb\n"),
        ("In [7]: if a:\n   ...:     b", "if a:\n    b\n"),
        ("'''\n>>> a\n'''", "'''\n>>> a\n'''\n"),
    ],
)
def test_ipython_becomes_plain_python(text, expected):
    assert python(cell(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "%time é = f(1)",
        "x = %time f(1)",
        "  >>> %timeit -n 3 f(1)",
        "\t%%time\n\tx = f(1)",
        "In [12]: f(1)",
    ],
)
def test_positions_count_what_was_taken_away(text):
    [chunk] = cell(text)
    assert Site(chunk, chunk.statements[0].body[0].value).text == "f(1)"
    assert not chunk.is_verbatim


def test_a_cell_magic_in_a_script_ends_at_the_next_marker():
    chunks = Document.script(Path("a.py"), "# %%\n%%bash\necho (\n# %%\na = 1\n").chunks
    assert python(chunks) == "a = 1\n"
    assert Site(chunks[0], chunks[0].statements[0]).span.start == (5, 1)


def test_an_exported_script_may_keep_its_shell_lines():
    assert (
        python(Document.script(Path("a.py"), "!pip install a\nimport a\n").chunks) == "import a\n"
    )
