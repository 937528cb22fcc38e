"""Proves a fix by running it."""

import contextlib
import io
import re
import warnings
from collections import Counter
from textwrap import dedent
from typing import NamedTuple

from cvlint import Overrides, Session, read_document
from cvlint.source.outline import outline
from projects import code_cell, describe, notebook_text, write_project


class Proven(NamedTuple):
    title: str
    safe: bool
    # The fixed code. A notebook's cells are joined by "# ---" rows.
    text: str
    output: str
    variables: dict


def text_of(document):
    return "# ---\n".join(cell.text for cell in document.cells)


def save(folder, source, files=None):
    """Writes a script, or a notebook if the source has "# ---" rows between cells."""
    cells = dedent(source).lstrip("\n").split("# ---\n")
    name = "checked.ipynb" if cells[1:] else "checked.py"
    text = notebook_text(list(map(code_cell, cells))) if cells[1:] else cells[0]
    write_project(folder, {name: text, **(files or {})})
    return folder / name


def run(document):
    """What the program prints, and its variables. Failed fits and ignored groups raise."""
    variables, output = {"__name__": "__main__", "__file__": str(document.path)}, io.StringIO()
    with (
        contextlib.chdir(document.path.parent),
        contextlib.redirect_stdout(output),
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("ignore")
        warnings.filterwarnings("error", "(?s).*(fits failed|Scoring failed|parameter is ignored)")
        for cell in document.cells:
            exec(re.sub(r"(?m)^[%!].*", "", cell.text), variables)
    assert not re.search(r"\bnan\b", output.getvalue())
    return output.getvalue(), variables


def comments_of(document):
    cells = (outline(document, cell.number) for cell in document.cells)
    return Counter(text.strip() for cell in cells for _, text in cell.comments)


def _found(path, code):
    session, document = Session(Overrides(extend_select=[code])), read_document(path)
    diagnostics = session.analyze(document).diagnostics
    finding = next((each for each in diagnostics if each.code == code), None)
    assert finding, f"no {code} among {[describe(each) for each in diagnostics]}"
    return session, document, diagnostics, finding


def offered(path, code):
    """The titles of the fixes for the first finding of a rule."""
    return [fix.title for fix in _found(path, code)[-1].fixes()]


def prove(path, code, runs=True):
    """Applies each fix of a rule's first finding alone, and holds it to what a fix promises."""
    session, document, before, finding = _found(path, code)
    proven = []
    for fix in finding.fixes():
        fixed = document.edited(fix.edits)
        story = f"{fix.title}\n{text_of(fixed)}"
        assert fix.title[0].islower(), story
        after = session.analyze(fixed).diagnostics
        allowed = Counter(each.code for each in before) - Counter([code])
        surplus = Counter(each.code for each in after) - allowed
        assert not surplus, "\n".join([story, *map(describe, after)])
        assert not comments_of(document) - comments_of(fixed), story
        settled = session.fix(fixed, unsafe=True)
        assert session.fix(settled, unsafe=True).cells == settled.cells, story
        try:
            result = run(fixed) if runs else ("", {})
        except Exception as error:
            raise AssertionError(story) from error
        proven.append(Proven(fix.title, fix.safe, text_of(fixed), *result))
    assert proven, f"no fix for {describe(finding)}"
    return proven
