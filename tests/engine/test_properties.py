"""Damaged cases through the whole engine. CVLINT_EXAMPLES=5000 makes a long run of it."""

import os
import re

from hypothesis import HealthCheck, given, note, settings
from hypothesis import strategies as st

from cvlint import Document, Overrides, Session, read_document
from cvlint.engine.ignores import ignore_all
from scratch_project import copied_cases

CASES = copied_cases()
FILES = sorted([*CASES.rglob("*.py"), *CASES.rglob("*.ipynb")])
DOCUMENTS = {str(path.relative_to(CASES)): read_document(path) for path in FILES}
SCRAPS = [
    "",
    "(",
    ")",
    "None",
    "0",
    "-1",
    "[]",
    "{}",
    "*",
    ",",
    '"',
    "\n",
    "\n    ",
    "é",
    "#",
    "\\",
]
SESSION = Session(Overrides(select=["ALL"], max_fits=20, isolated=True))

seeded = settings(
    max_examples=int(os.environ.get("CVLINT_EXAMPLES", "100")),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


@st.composite
def damaged_cases(draw):
    document = DOCUMENTS[
        draw(st.sampled_from([name for name, it in DOCUMENTS.items() if it.cells]))
    ]
    cells = list(document.cells)
    random = draw(st.randoms(use_true_random=True))
    for _ in range(random.randint(1, 3)):
        index = random.randrange(len(cells))
        cells[index] = cells[index]._replace(text=_damaged(cells[index].text, random))
    note("\n# %%\n".join(cell.text for cell in cells))
    return Document(document.path, cells, document.is_notebook)


def _damaged(text, random):
    if random.random() < 0.1:
        return text[: random.randint(0, len(text))]
    pieces = re.findall(random.choice([r"\w+|\W", r"\w+|\W+", r".*\n|.+"]), text) or [""]
    pieces[random.randrange(len(pieces))] = random.choice(random.choice([pieces, pieces, SCRAPS]))
    return "".join(pieces)


def broken(document):
    return sum(chunk.error is not None for chunk in document.chunks)


@seeded
@given(damaged_cases())
def test_findings_point_into_the_text(document):
    for found in SESSION.analyze(document).diagnostics:
        for span in (found.span, *(remark.span for remark in found.evidence)):
            assert span.start <= span.end
            lines = document.lines(span.cell)
            assert all(1 <= at.column <= len(lines[at.row - 1]) + 1 for at in span[2:])


@seeded
@given(damaged_cases())
def test_every_fix_keeps_the_file_parseable(document):
    for found in SESSION.analyze(document).diagnostics:
        for fix in found.fixes():
            assert broken(document.edited(fix.edits)) <= broken(document), fix
    fixed = SESSION.fix(document, unsafe=True)
    assert SESSION.fix(fixed, unsafe=True).cells == fixed.cells


@seeded
@given(damaged_cases())
def test_added_comments_silence_every_rule(document):
    ignored = ignore_all(document, SESSION.analyze(document).diagnostics)
    assert broken(ignored) == broken(document)
    assert {found.code for found in SESSION.analyze(ignored).diagnostics} <= {"CV000"}
