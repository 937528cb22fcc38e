"""Reads test cases from Markdown pages, and compares them with what cvlint finds.

Each `## heading` starts a case. What stands above the first one is shared by all of them.
The words after a fence say what its block is:

    python               the script that is checked
    python script=PATH   the same, somewhere else in the project
    python cell          a cell of the notebook that is checked; `cell=7` sets its execution count
    text output          the saved output of the cell above
    python preamble      goes before the script, or into a first cell
    python data          is run in the project, with `np`, `pd`, `Path` and a seeded `rng`
    toml file=PATH       any other file; a case's own replaces the page's

A comment such as `# warning: CV101 "part of the message"` expects a finding that starts on its
line, or on the next one if the comment stands alone. cvlint does not see these comments.

A page named `CV101-*.md` judges that rule alone, and selects it. A line `Judges: CV101, CV102`,
or `Judges: all` for the default rules, sets this for a page or a case. CV000 is always judged,
so that a typing error cannot pass for silence.
"""

import contextlib
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

from projects import code_cell, describe, diagnostics_of, notebook_text, write_project

PIECE = re.compile(
    r"^```(?P<info>[^\n]*)\n(?P<text>.*?)^```$"
    r"|^## (?P<heading>[^\n]+)"
    r"|^Judges: (?P<judges>[^\n]+)",
    re.MULTILINE | re.DOTALL,
)
INFO = re.compile(r"\w+(?: (script|cell|output|preamble|data|file)(?:=(\S+))?)?")
EXPECTATION = re.compile(r' *# (error|warning|advice): (CV\d{3})(?: "([^"]*)")?')


class Block(NamedTuple):
    kind: str
    argument: str | None
    text: str


class Expectation(NamedTuple):
    cell: int | None
    row: int
    level: str
    code: str
    fragment: str

    def is_met_by(self, found):
        facts = (found.span.cell, found.span.start.row, found.level, found.code)
        return facts == self[:4] and self.fragment in found.message

    def __str__(self):
        cell = f"cell {self.cell} " if self.cell else ""
        return f"{cell}row {self.row}: {self.level} {self.code} {self.fragment}".rstrip()


class Case(NamedTuple):
    name: str
    # Empty for all default rules.
    codes: tuple[str, ...]
    blocks: list[Block]

    def of_kind(self, kind):
        return [block for block in self.blocks if block.kind == kind]

    @property
    def preamble(self):
        return "".join(block.text for block in self.of_kind("preamble"))

    @property
    def sources(self):
        """The checked code, preamble included, by cell number (None for a script)."""
        if cells := self.of_kind("cell"):
            return dict(enumerate([self.preamble, *(cell.text for cell in cells)], start=1))
        [script] = self.of_kind("script")
        return {None: self.preamble + script.text}

    @property
    def expectations(self):
        return [
            Expectation(cell, row + line.lstrip().startswith("#"), *comment)
            for cell, source in self.sources.items()
            for row, line in enumerate(source.splitlines(), start=1)
            for comment in EXPECTATION.findall(line)
        ]


def read_page(path):
    shared = Case(path.stem, tuple(re.findall(r"^CV\d{3}", path.stem)), [])
    cases = [shared]
    for piece in PIECE.finditer(path.read_text(encoding="utf-8")):
        if heading := piece["heading"]:
            name = f"{path.stem}/{re.sub(r'[^a-z0-9_]+', '-', heading.lower())}"
            cases.append(Case(name, cases[0].codes, list(cases[0].blocks)))
        elif judges := piece["judges"]:
            cases[-1] = cases[-1]._replace(codes=tuple(re.findall(r"CV\d{3}", judges)))
        elif info := INFO.fullmatch(piece["info"]):
            cases[-1].blocks.append(Block(info[1] or "script", info[2], piece["text"]))
        else:
            raise ValueError(f"{path.name}: unknown kind of block `{piece['info']}`")
    return cases[1:]


def cases_in(folder):
    cases = [case for page in sorted(folder.rglob("*.md")) for case in read_page(page)]
    return [pytest.param(case, id=case.name) for case in cases]


def write_case(case, folder):
    """Returns the path of the file to check."""
    files = {block.argument: block.text for block in case.of_kind("file")}
    if case.of_kind("cell"):
        name = "main.ipynb"
        files[name] = notebook_text(_cells(case))
    else:
        name = case.of_kind("script")[0].argument or "main.py"
        files[name] = EXPECTATION.sub("", case.sources[None])
    write_project(folder, files)
    names = {"np": np, "pd": pd, "Path": Path, "rng": np.random.default_rng(0)}
    with contextlib.chdir(folder):
        for block in case.of_kind("data"):
            exec(block.text, names)
    return folder / name


def check_case(case, folder):
    found = diagnostics_of(write_case(case, folder), extend_select=case.codes)
    if problem := mismatch(case, found):
        pytest.fail(problem, pytrace=False)


def mismatch(case, found):
    """Describes how the findings differ from the case's comments, if they do."""
    unexpected = [each for each in found if not case.codes or each.code in (*case.codes, "CV000")]
    unjudged = [each for each in found if each not in unexpected]
    missing = []
    for expectation in case.expectations:
        if match := next(filter(expectation.is_met_by, unexpected), None):
            unexpected.remove(match)
        else:
            missing.append(expectation)
    if not missing and not unexpected:
        return None
    return "\n".join(
        [
            *_listing(case),
            *(f"expected   {each}" for each in missing),
            *(f"got        {describe(each)}" for each in unexpected),
            *(f"not judged {describe(each)}" for each in unjudged),
        ]
    )


def _cells(case):
    cells = [code_cell(case.preamble, count=1)]
    for block in case.blocks:
        if block.kind == "cell":
            source = EXPECTATION.sub("", block.text).removesuffix("\n")
            cells.append(code_cell(source, int(block.argument or len(cells) + 1)))
        elif block.kind == "output":
            cells[-1] = code_cell(cells[-1]["source"], cells[-1]["execution_count"], block.text)
    return cells


def _listing(case):
    """The case's own lines, numbered as cvlint sees them."""
    for cell, source in case.sources.items():
        skipped = case.preamble.count("\n") if cell in (None, 1) else 0
        for row, line in list(enumerate(source.splitlines(), start=1))[skipped:]:
            yield f"{f'{cell}:{row}' if cell else row:>5} | {line}"
