"""Seeded checks over the cases. Set CVLINT_ROUNDS for a longer run."""

import ast
import os
import random
import re
import warnings
from pathlib import Path

import libcst as cst
import pytest

from cvlint.errors import SourceError
from cvlint.source.document import Cell, Document
from cvlint.source.outline import outline
from cvlint.source.reading import decode_document, read_document
from cvlint.source.site import Site
from cvlint.source.span import Edit, Position, Span
from cvlint.source.writing import encode_document

CASES = Path(__file__).parents[1] / "cases"
SCRIPTS = sorted(CASES.rglob("*.py"))
NOTEBOOKS = sorted(CASES.rglob("*.ipynb"))
SEEDS = range(int(os.environ.get("CVLINT_ROUNDS", "20")))
SCRAPS = [
    *"()[]{}'\"#\\\n\r\t\f :,=.%!?@;é😀\u2028\ufeff\0",
    *['"""', "'''", "f'{", "\\\n", "\n    ", "\n# %%\n", "\n%time ", "\n%%time\n", ">>> ", " = !"],
    *["\nelse:", "\ndef f():\n", "\ntry:\n ", "\nif a:\n\t", "lambda "],
]


def mutated(text, rng):
    for _ in range(rng.randint(1, 3)):
        at = rng.randint(0, len(text))
        text = rng.choice(
            [text[:at], text[at:], text[:at] + text[at + rng.randint(1, 20) :]]
            + [text[:at] + rng.choice(SCRAPS) + text[at:]] * 5
        )
    return text


def python_tree(text):
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(text)
        except (SyntaxError, ValueError):
            return None


def sites(chunk):
    nodes = list(chunk.statements)
    for node in nodes:
        nodes.extend(node.children)
    return [Site(chunk, node) for node in nodes]


def assert_same_as_whole(document, tree):
    assert [chunk.error for chunk in document.chunks if chunk.error] == []
    chunked = ast.parse("".join(chunk.parse.code for chunk in document.chunks))
    assert ast.dump(chunked) == ast.dump(tree)


def shape(statements):
    """The nodes and their words, without comments and blank lines."""
    nodes = list(statements)
    for node in nodes:
        nodes.extend(child for child in node.children if not isinstance(child, cst.EmptyLine))
    words = [getattr(node, "value", None) for node in nodes]
    return [type(node) for node in nodes], [word for word in words if isinstance(word, str)]


@pytest.mark.parametrize("path", SCRIPTS, ids=lambda path: path.name)
def test_chunks_equal_the_whole_parse(path):
    document = read_document(path)
    without_magics = re.sub(r"(?m)^[%!]", "#", document.cells[0].text)
    chunked = [statement for chunk in document.chunks for statement in chunk.statements]
    assert shape(chunked) == shape(cst.parse_module(without_magics).body)


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize("seed", SEEDS)
def test_any_mutation_gives_chunks_with_true_positions(seed):
    rng = random.Random(seed)
    for path in rng.sample([path for path in SCRIPTS if path.stat().st_size < 2_000], 10):
        text = mutated(read_document(path).cells[0].text, rng)
        script = Document.script(path, text)
        if tree := python_tree(text):
            assert_same_as_whole(script, tree)
        for document in script, Document.notebook(path, [Cell(1, text)]):
            for chunk in document.chunks:
                assert chunk.statements or chunk.error
                assert_true_positions(chunk)
            rows = document.lines(document.cells[0].number)
            for (row, column), comment in outline(document, document.cells[0].number).comments:
                assert rows[row - 1][column - 1 :] == comment


def assert_true_positions(chunk):
    if chunk.error:
        _, cell, start, end = chunk.error.span
        assert (1, 1) <= start <= end
        assert end.column <= len(chunk.document.lines(cell)[end.row - 1]) + 1
    elif "__unknown__" not in chunk.parse.code:
        for site in sites(chunk):
            assert all(site.at(child).parent == site for child in site.node.children)
            if isinstance(site.node, cst.Name | cst.Integer | cst.Float):
                assert site.text == site.node.value
            elif isinstance(site.node, cst.Call) and chunk.is_verbatim:
                call = site.node.with_changes(lpar=(), rpar=())
                assert site.text.split() == cst.Module([]).code_for_node(call).split()


@pytest.mark.parametrize("seed", SEEDS)
def test_any_mutated_notebook_is_refused_or_can_be_edited(seed):
    rng = random.Random(seed)
    for path in NOTEBOOKS * 3:
        try:
            document = decode_document(path, mutated(path.read_text("utf-8"), rng).encode())
        except SourceError as error:
            assert error.cause
            continue
        start = Position(1, 1)
        edited = document.edited(
            Edit(Span(path, cell.number, start, start), rng.choice(SCRAPS))
            for cell in document.cells
            if cell.text
        )
        assert decode_document(path, encode_document(document, edited)).cells == edited.cells
