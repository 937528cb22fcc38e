"""Valid but senseless programs, made by swapping the parts of real ones, are still analysed."""

import ast
import copy
import os
import random
from functools import cache
from pathlib import Path

import pytest

from cvlint import Document, Overrides, Session, plans
from markdown_cases import read_page

# Raise it for a long run.
SEEDS = int(os.environ.get("CVLINT_SEEDS", 12))
PROGRAMS_PER_SEED = 25


@cache
def programs():
    tests = Path(__file__).parent.parent
    folders = (tests / name for name in ("interpreter", "libraries", "rules"))
    pages = [page for folder in folders for page in sorted(folder.rglob("*.md"))]
    cases = [case for page in pages for case in read_page(page)]
    trees = []
    for case in cases:
        try:
            trees.append(ast.parse("\n".join(case.sources.values())))
        except SyntaxError:
            continue  # It has a magic, or is broken on purpose.
    return trees


def is_read(node):
    is_part = isinstance(node, ast.Starred | ast.Slice | ast.FormattedValue)
    return (
        isinstance(node, ast.expr)
        and not is_part
        and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    )


class Swap(ast.NodeTransformer):
    def __init__(self, replacements):
        self.replacements = replacements

    def visit_JoinedStr(self, node):
        return node

    def visit(self, node):
        return self.replacements.get(node) or super().visit(node)


def mutated(rng):
    tree = copy.deepcopy(rng.choice(programs()))
    donor = copy.deepcopy(rng.choice(programs())) if rng.random() < 0.5 else copy.deepcopy(tree)
    if rng.random() < 0.3:
        tree.body += copy.deepcopy(donor.body)
    own, spare = ([node for node in ast.walk(each) if is_read(node)] for each in (tree, donor))
    oddities = [
        ast.parse(text, mode="eval").body
        for text in ("0", "-1", "None", "[]", "{}", "''", "1.5", "()")
    ]
    picked = rng.sample(own, min(len(own), rng.randint(1, 5)))
    replacements = {
        node: rng.choice(rng.choice([spare, spare, oddities]) or oddities) for node in picked
    }
    for call in [node for node in own if isinstance(node, ast.Call) and rng.random() < 0.05]:
        call.args = call.args[1:]
    return ast.unparse(Swap(replacements).visit(tree)) + "\n"


@pytest.mark.parametrize("seed", range(SEEDS))
def test_findings_plans_and_fixes_never_raise(seed, tmp_path):
    rng = random.Random(seed)
    session = Session(Overrides(select=["CV"], max_fits=20, isolated=True))
    for _ in range(PROGRAMS_PER_SEED):
        text = mutated(rng)
        print(text)
        document = Document.script(tmp_path / "mutant.py", text)
        analysis = session.analyze(document)
        was_broken = any(chunk.error for chunk in document.chunks)
        for plan in plans(analysis.trace) if analysis.trace else ():
            assert plan.markdown()
        for diagnostic in analysis.diagnostics:
            assert diagnostic.message
            for fix in diagnostic.fixes():
                assert was_broken or ast.parse(document.edited(fix.edits).cells[0].text)
