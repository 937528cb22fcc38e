"""Whole scripts and notebooks, each with the codes that it should give in `# expect:`."""

import pytest

from cvlint import Level
from projects import case_files, case_id, copy_case, describe, diagnostics_of, expected_codes


@pytest.mark.parametrize("case", case_files(".py", ".ipynb"), ids=case_id)
def test_case(case, tmp_path):
    expected = expected_codes(case)
    found = diagnostics_of(copy_case(case, tmp_path))
    counts_advice = b"# expect: silence" in case.read_bytes()
    codes = {
        each.code
        for each in found
        if counts_advice or each.level != Level.ADVICE or each.code in expected
    }
    assert codes == expected, "\n".join(map(describe, found))
