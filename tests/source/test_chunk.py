import gc
import pickle
import subprocess
import sys
import weakref
from pathlib import Path

import pytest

from cvlint.source.document import Cell, Document
from cvlint.source.parsing.parse import ParseCache


def script(text):
    return Document.script(Path("a.py"), text).chunks


def cell(text):
    return Document.notebook(Path("a.ipynb"), [Cell(1, text)]).chunks


def codes(chunks):
    return [chunk.parse.code for chunk in chunks]


@pytest.mark.parametrize(
    "statement",
    [
        "if a:\n    b\n# why\nelif c:\n    d\n\nelse:\n    e\n",
        "try:\n    a\nexcept* E:\n    b\nfinally:\n    c\n",
        "@a\n\n@b(\n1)\nasync def f():\n    pass\n",
        "x = [\n1,  # ]\n2,\n]\n",
        "x = '''\ny = (\n# %%\n!ls\n'''\n",
        "x = 1 + \\\n2\n",
        "x = 'a\\\nb'\n",
        "x = (a\n% b\n!= c)\n",
        "print('accuracy=%.2f' % a)\n",
        "d['a=%d'] = f(b, 'c=!')\n",
        "a = b; c = d\n",
        "else_ = 1\n",
        "x = f'{a!r:>{w}} {{ {b:#x} {c:\"^5} }}'\n",
        'x = f"{d["("]} {"#"} {f"{e}"}"\n',
        'x = f"{\na  # }\n}"\n',
        "x = rf'\\{a}\\'' f'\\N{DIGIT ONE}'\n",
        'x = t"{d["]"]}"\n',
        "x = a if'{' else b\n",
        "type Pair[T = int] = tuple[T, T]\n",
        "try:\n    a\nexcept A, B:\n    b\n",
        "match a:\n    case [b]:\n        c\n",
        "await a\n",
        "load //= 2\n",
        "time - start\n",
        "run if a else b\n",
    ],
)
@pytest.mark.parametrize("chunks_of", [script, cell])
def test_a_statement_is_one_chunk(statement, chunks_of):
    chunks = chunks_of(f"before\n{statement}after")
    assert codes(chunks) == ["before\n", statement, "after\n"]
    assert all(chunk.error is None and chunk.is_verbatim for chunk in chunks)


@pytest.mark.parametrize("text", ["", "\n", "# only a comment", "  ", "\f\n", "\ufeff# a\n"])
def test_no_code_gives_no_chunks(text):
    assert script(text) == cell(text) == []


@pytest.mark.parametrize(
    ("broken", "place", "message"),
    [
        ("x = f(a,", (2, 6), "this '(' is never closed"),
        ("x = f(a,\n      [b,\n)", (4, 1), "this ')' closes nothing that is open"),
        ("x = f(a,\n      g(b,\n)", (2, 6), "this '(' is never closed"),
        ("x = 'abc", (2, 5), "this string is never closed"),
        ("x = '''abc", (2, 5), "this string is never closed"),
        ("x = f'{a", (2, 7), "this '{' is never closed"),
        ("x = f'{a:", (2, 7), "this '{' is never closed"),
        ("x = a)", (2, 6), "this ')' closes nothing that is open"),
        ("x = a,\n    b,\n]", (4, 1), "this ']' closes nothing that is open"),
        ("x = a \\ b", (2, 7), "a backslash must end its line"),
        ("x = ", (2, 3), "expected an expression"),
        ("é = é é", (2, 7), "simple statements must be separated by newlines or semicolons"),
        ("def f(a,\n    return a", (2, 6), "this '(' is never closed"),
        ("x =\xa01", (2, 4), "the character U+00A0 NO-BREAK SPACE is not allowed here"),
        ("@", (2, 1), "expected an expression"),
        ("x = '\ud800'", (2, 6), "this is not a Unicode character"),
    ],
)
def test_a_half_typed_statement_costs_only_itself(broken, place, message):
    before, middle, *after = script(f"a = 1\n{broken}\nb = g(2)\nc = ['d']\n")
    assert before.error is None
    assert (middle.error.span.start, middle.error.message) == (place, f"syntax error: {message}")
    assert middle.error.span.start < middle.error.span.end
    assert not middle.statements
    assert codes(after) == ["b = g(2)\n", "c = ['d']\n"]


@pytest.mark.parametrize("docstring", ['"""Says."""', '"""\n    Says.\n    """'])
def test_a_half_typed_docstring_does_not_pair_with_the_next(docstring):
    good = f"def g():\n    {docstring}\n"
    first, *rest = script(f'def f():\n    """Half\n    a = 1\n{good}b = 2\n')
    assert first.error.span.start == (2, 5)
    assert codes(rest) == [good, "b = 2\n"]


def test_a_broken_chunk_names_the_variables_that_it_could_change():
    [chunk] = script("X, y = prepare(frame.rows, f'{size} of text', 'model'  # note\n")
    assert chunk.names == {"X", "y", "frame", "size"}
    assert script("def train(:\n")[0].names == {"train"}


def test_a_broken_cell_costs_only_itself():
    cells = [Cell(1, "a = ('''"), Cell(3, "b = 1")]
    first, second = Document.notebook(Path("a.ipynb"), cells).chunks
    assert first.error.span.cell == 1
    assert (second.error, second.cell.number) == (None, 3)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a\nb", [False, True]),
        ("a;", [False]),
        ("a;  # quiet\n", [False]),
        ("a; b  # loud;\n\n# end", [True]),
        ("a\n!ls", [False]),
        ("%time a", [True]),
        ("%timeit a", [False]),
        ("%%time\na", [True]),
        ("%%capture\na", [False]),
    ],
)
def test_the_last_expression_of_a_cell_is_shown(text, shown):
    assert [chunk.displays for chunk in cell(text)] == shown


def test_only_a_script_with_cell_markers_shows_expressions():
    assert [chunk.displays for chunk in script("a\nb\n")] == [False, False]
    chunks = script("# %%\n%%capture\na\n# %% Next\nb\nc\n\n#%%\nd")
    assert [chunk.displays for chunk in chunks] == [False, False, True, True]


def test_an_edit_parses_only_its_statement():
    old, new = script("a = 1\nb = 2\n"), script("\n\na = 1\nb = 3\n")
    assert old[0].parse is new[0].parse
    assert old[1].parse is not new[1].parse


def test_the_cache_keeps_the_latest_document_and_frees_the_rest():
    cache = ParseCache(capacity=100)
    oldest = weakref.ref(cache.parse_all(["oldest\n"])[0])
    for number in range(200):
        cache.parse_all([f"x = {number}\n"])
    assert oldest() is None
    assert cache.size <= 100
    large = [f"y = {number}\n" for number in range(50)]
    assert cache.parse_all(large) == cache.parse_all(large)
    assert gc.isenabled()


def test_a_document_is_pickled_without_its_trees():
    document = script("a = 1\n")[0].document
    assert b"libcst" not in pickle.dumps(document)
    assert pickle.loads(pickle.dumps(document)).cells == document.cells


def test_reading_and_finding_imports_do_not_load_libcst():
    program = (
        "import sys, pathlib\n"
        "from cvlint.project import modules\n"
        "from cvlint.source import outline, reading, writing\n"
        "document = reading.decode_document(pathlib.Path('a.py'), b'import b')\n"
        "modules.Modules(pathlib.Path()).imports(document), outline.outline(document, None)\n"
        "sys.exit('libcst' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
