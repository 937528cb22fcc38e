"""Runs the cases on this folder's Markdown pages. `markdown_cases` describes their form."""

from pathlib import Path

import pytest

from cvlint import all_rules
from markdown_cases import cases_in, check_case, read_page

FOLDER = Path(__file__).parent


@pytest.mark.parametrize("case", cases_in(FOLDER))
def test_case(case, tmp_path):
    check_case(case, tmp_path)


def test_every_rule_has_cases_on_both_sides():
    pages = {page.stem: read_page(page) for page in FOLDER.rglob("*.md")}
    assert set(pages) == {f"{rule.code}-{rule.name}" for rule in all_rules() if rule.check}
    for name, cases in pages.items():
        assert {bool(case.expectations) for case in cases} == {True, False}, name
