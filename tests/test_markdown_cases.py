"""The Markdown harness must fail when it should, or every page would pass in vain."""

from pathlib import Path

import pytest

from cvlint import Diagnostic, Level, Position, Span, read_document
from markdown_cases import mismatch, read_page, write_case

PAGE = """
```python preamble
import os
```

## Script

```python
a = 1  # warning: CV101 "sorted"
```

## Notebook

Judges: all

```python cell=7
# advice: CV408
b
```

```text output
[1. 1.]
```
"""


@pytest.fixture
def cases(tmp_path):
    page = tmp_path / "CV101-example.md"
    page.write_text(PAGE)
    return read_page(page)


def finding(code="CV101", level=Level.WARNING, message="rows are sorted", cell=None, row=2):
    span = Span(Path("main.py"), cell, Position(row, 1), Position(row, 2))
    return Diagnostic(code, "name", level, message, span)


@pytest.mark.parametrize(
    "found",
    [
        [],
        [finding(row=1)],
        [finding(level=Level.ADVICE)],
        [finding(message="something else")],
        [finding(), finding()],
        [finding(), finding("CV000")],
    ],
)
def test_a_difference_is_reported(cases, found):
    assert "2 | a = 1" in mismatch(cases[0], found)


def test_other_rules_count_only_where_they_are_judged(cases):
    script, notebook = cases
    advice = finding("CV408", Level.ADVICE, cell=2)
    assert mismatch(script, [finding(), finding("CV102")]) is None
    assert mismatch(notebook, [advice]) is None
    assert "CV102" in mismatch(notebook, [advice, finding("CV102")])


def test_cvlint_gets_the_code_without_its_expectations(cases, tmp_path):
    script, notebook = (read_document(write_case(case, tmp_path)) for case in cases)
    assert script.cells[0].text == "import os\na = 1\n"
    cell = notebook.cells[1]
    assert (cell.text, cell.execution_count, cell.outputs) == ("\nb", 7, ("[1. 1.]\n",))
