"""The saved figures belong to today's experiments, and the rule pages quote them."""

import json
import runpy

import pytest

from cvlint import all_rules, find_rule, page
from scratch_project import REPOSITORY

SAVED = json.loads((REPOSITORY / "cvlint/engine/harm.json").read_bytes())["rules"]
# These are about a failure, a cost or a symptom, and not about a wrong score.
WITHOUT_A_SCORE = {"CV105", "CV407", "CV408"}


@pytest.fixture
def harm(monkeypatch):
    monkeypatch.syspath_prepend(REPOSITORY / "benchmarks")
    return runpy.run_path(str(REPOSITORY / "benchmarks/harm.py"))


def test_every_rule_about_a_score_is_measured(harm):
    codes = {rule.code for rule in all_rules() if rule.check}
    assert SAVED.keys() == harm["EXPERIMENTS"].keys() == codes - WITHOUT_A_SCORE


@pytest.mark.parametrize("code", SAVED)
def test_an_experiment_still_gives_its_saved_figures(code, harm):
    experiment, saved = harm["EXPERIMENTS"][code], SAVED[code]
    assert harm["sentence"](experiment, saved["means"]) == saved["sentence"]
    figures = experiment(0)
    assert figures.keys() == saved["means"].keys()
    for name, figure in figures.items():
        spread = saved["standard_errors"][name] * harm["SEEDS"] ** 0.5
        assert float(figure) == pytest.approx(saved["means"][name], abs=4 * spread + 1e-4)


def test_a_page_quotes_its_sentence_and_the_method():
    text = page(find_rule("CV202"))
    assert f"## Measured harm\n\n{SAVED['CV202']['sentence']}\n\n*Means over 100 " in text
    assert text.index("## Why it matters") < text.index("## Measured") < text.index("## Example")
    assert "## Measured harm" not in page(find_rule("CV105"))
