"""The same program, said differently, gives the same findings."""

import ast
import contextlib
import sys
from random import Random

import pytest

from cvlint.source.stack import on_large_stack
from projects import (
    CASES,
    case_files,
    case_id,
    copy_case,
    describe,
    diagnostics_of,
    expected_codes,
    write_project,
)
from rewrites import REWRITES, Program, rename_misleadingly, rename_variables, unparse

SEEDS = range(2)
# These rules read names on purpose: as the mistake itself, or as the claim about a score.
READS_NAMES = {rename_variables: {"CV109"}, rename_misleadingly: {"CV109", "CV205"}}


def is_plain_python(case):
    with contextlib.suppress(SyntaxError):
        return bool(ast.parse(case.read_bytes()))
    return False


PAIRS = [
    pytest.param(case, rewrite, id=f"{rewrite.__name__}/{case_id(case)}")
    for case in filter(is_plain_python, case_files(".py"))
    for rewrite in REWRITES
    if not expected_codes(case) & READS_NAMES.get(rewrite, set())
]


def rewritten(case, rewrite, seed):
    """The name of the file to check, every file's text, and each piece of Python in them."""

    def run():
        program = Program(ast.parse(case.read_bytes()))
        rewrite(program, Random(f"{case.name} {seed}"))
        return program.name, program.files, [*program.parts, *program.modules.values()]

    return on_large_stack(run)


def kinds(diagnostics):
    return sorted((each.code, each.level) for each in diagnostics)


@pytest.mark.parametrize(("case", "rewrite"), PAIRS)
def test_the_findings_stay_the_same(case, rewrite, tmp_path):
    before = diagnostics_of(copy_case(case, tmp_path))
    for seed in SEEDS:
        name, files, pieces = rewritten(case, rewrite, seed)
        for piece in pieces:
            compile(piece, name, "exec")
        write_project(tmp_path, files)
        after = diagnostics_of(tmp_path / name)
        if kinds(after) != kinds(before):
            lines = [f"before {describe(each)}" for each in before]
            lines += [f"after  {describe(each)}" for each in after]
            pytest.fail("\n".join(["# ---\n".join(pieces), *lines]), pytrace=False)


@pytest.mark.parametrize("rewrite", REWRITES)
def test_a_rewrite_changes_the_text_and_not_the_result(rewrite, tmp_path, monkeypatch, capsys):
    case = CASES / "reports" / "jittered-copies-then-split.py"
    original = unparse(ast.parse(case.read_bytes()).body)
    exec(original, {})
    result = capsys.readouterr().out

    program = Program(ast.parse(original))
    rewrite(program, Random(0))
    assert program.parts != [original]
    write_project(tmp_path, program.modules)
    monkeypatch.syspath_prepend(tmp_path)
    exec("".join(program.parts), {"__name__": "__main__"})
    sys.modules.pop("loading", None)
    assert result in capsys.readouterr().out
