"""`--fix --unsafe-fixes` on the whole scripts and notebooks: each is cured or left alone."""

import pytest

from cvlint import Level, Session, read_document
from fix_proof import comments_of, run, text_of
from projects import case_files, case_id, copy_case, describe, expected_codes

# The cases in `inference` are about finding a mistake. Most have no mechanical cure, or no data.
MISTAKES = [
    case
    for case in case_files(".py", ".ipynb")
    if case.parent.name != "inference" and expected_codes(case) - {"CV000"}
]


@pytest.mark.parametrize("case", MISTAKES, ids=case_id)
def test_a_case_is_cured(case, tmp_path):
    session, document = Session(), read_document(copy_case(case, tmp_path))
    fixed = session.fix(document, unsafe=True)
    if expected_codes(case) == {"CV408"}:
        assert fixed.cells == document.cells
        return
    left = session.analyze(fixed).diagnostics
    codes = expected_codes(case) - {"CV000"}
    if case.name == "one-blank-id.py":
        # A group splitter raises on a blank id, so only the author can cure this.
        assert [(each.code, each.fixes()) for each in left] == [("CV104", ())]
        return
    wrong = [each for each in left if each.level != Level.ADVICE or each.code in codes]
    assert [describe(each) for each in wrong] == [], text_of(fixed)
    assert not comments_of(document) - comments_of(fixed)
    assert session.fix(fixed, unsafe=True).cells == fixed.cells
    # Keras is not installed for the tests, and only IPython runs a notebook's magics.
    if "keras" not in text_of(fixed) and not fixed.is_notebook:
        assert run(fixed)[0]
