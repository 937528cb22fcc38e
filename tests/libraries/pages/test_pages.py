"""Runs the cases on this folder's Markdown pages. `markdown_cases` describes their form."""

from pathlib import Path

import pytest

from markdown_cases import cases_in, check_case


@pytest.mark.parametrize("case", cases_in(Path(__file__).parent))
def test_case(case, tmp_path):
    check_case(case, tmp_path)
