"""Each rule's page shows a program with that one mistake, and the same program without it."""

import re

import pytest

from cvlint import all_rules
from projects import code_cell, describe, diagnostics_of, notebook_text, write_project

SECTIONS = ["Why it matters", "What is reported", "Example", "Use instead", "Fix"]
# Its example is the one that the library refuses.
REFUSED = "CV105"

each_rule = pytest.mark.parametrize(
    "rule", [rule for rule in all_rules() if rule.check], ids=lambda rule: rule.code
)


def examples(rule):
    return re.findall(r"```python\n(.*?)```", rule.page, re.DOTALL)


def saved_output(program):
    return "".join(re.findall(r"# Out: (.*\n)", program))


def findings(rule, program, folder):
    name, text = "example.py", program
    if output := saved_output(program):
        name, text = "example.ipynb", notebook_text([code_cell(program, 1, output)])
    settings = "\n".join(re.findall(r"`(max-fits = \d+)`", rule.page))
    write_project(folder, {name: text, "cvlint.toml": settings})
    return diagnostics_of(folder / name, extend_select=[rule.code])


@each_rule
def test_the_page_has_the_fixed_form(rule):
    assert rule.page.startswith(f"{rule.summary}\n\n## ")
    assert re.findall(r"^## (.*)", rule.page, re.MULTILINE) == SECTIONS
    assert len(examples(rule)) == 2


@each_rule
def test_the_example_has_this_mistake_alone(rule, tmp_path):
    found = findings(rule, examples(rule)[0], tmp_path)
    assert [(each.code, each.level) for each in found] == [(rule.code, rule.level)]


@each_rule
def test_the_correction_is_clean(rule, tmp_path):
    assert [describe(each) for each in findings(rule, examples(rule)[1], tmp_path)] == []


@each_rule
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_example_runs(rule, capsys):
    program = examples(rule)[0]
    if rule.code == REFUSED:
        with pytest.raises(ValueError, match="shuffle"):
            exec(program, {})
    else:
        exec(program, {})
        printed = capsys.readouterr().out
        assert printed
        assert saved_output(program) in printed


@each_rule
@pytest.mark.filterwarnings("error::UserWarning")
def test_the_correction_gives_a_score(rule, capsys):
    exec(examples(rule)[1], {})
    assert re.search(r"\d\.\d", capsys.readouterr().out)
