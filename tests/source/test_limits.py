import sys
from pathlib import Path

import pytest

from cvlint.source.document import Document
from cvlint.source.limits import MAX_DEPTH, MAX_STATEMENT_SIZE
from cvlint.source.site import Site
from cvlint.source.stack import on_large_stack

SHAPES = {
    "lists": lambda n: "[" * n + "]" * n,
    "calls": lambda n: "f(" * n + ")" * n,
    "dicts": lambda n: "{1:" * n + "1" + "}" * n,
    "chained calls": lambda n: "a" + ".b()" * (n // 2),
    "sum": lambda n: "a" + "+a" * n,
    "and": lambda n: "a" + " and a" * n,
    "minus": lambda n: "-" * n + "a",
    "conditional": lambda n: "a if a else " * n + "a",
    "lambda": lambda n: "lambda a,b=" * n + "a" + ":a" * n,
    "elif": lambda n: "if a: b" + "\nelif a: b" * n,
    "pattern": lambda n: "match a:\n case " + "[" * n + "]" * n + ": b",
    "f-string": lambda n: "f'{" + "[" * n + "]" * n + "}'",
}


def chunks_of(text):
    return Document.script(Path("a.py"), text).chunks


@pytest.mark.parametrize("shape", SHAPES)
def test_nesting_up_to_the_limit_is_parsed_and_located(shape):
    text = SHAPES[shape](MAX_DEPTH - 10)
    [chunk] = chunks_of(text)
    assert chunk.error is None
    assert Site(chunk, chunk.statements[0]).text == text


@pytest.mark.parametrize("shape", SHAPES)
def test_deeper_nesting_is_refused_and_costs_only_its_statement(shape):
    deep, after = chunks_of(SHAPES[shape](MAX_DEPTH * 12) + "\nafter\n")
    assert "nests deeper than the limit" in deep.error.message
    assert after.error is None


@pytest.mark.parametrize(
    "text",
    [
        "[" + "(-1.5, a.b)," * MAX_DEPTH + "]",
        "'" + "(+" * MAX_DEPTH * 2 + "'",
        "f'" + "</a-b> {c} " * MAX_DEPTH + "'",
    ],
    ids=["table", "string", "template"],
)
def test_long_flat_code_is_not_deep(text):
    assert chunks_of(text)[0].error is None


def test_a_huge_statement_is_refused():
    [chunk] = chunks_of(f"data = '{'a' * MAX_STATEMENT_SIZE}'")
    assert "longer than the limit of 1 MB" in chunk.error.message
    assert chunk.names == {"data"}


def test_many_unclosed_brackets_each_cost_their_line():
    assert len(chunks_of("f([\n" * 20_000)) == 20_000


def test_the_large_stack_nests_raises_and_leaves_no_trace():
    def depth(n):
        return n and 1 + depth(n - 1)

    limit = sys.getrecursionlimit()
    assert on_large_stack(lambda: on_large_stack(lambda: depth(20_000))) == 20_000
    with pytest.raises(ZeroDivisionError):
        on_large_stack(lambda: 1 / 0)
    assert sys.getrecursionlimit() == limit
