from scratch_project import HEADER, call, notebook


def test_a_broken_cell_is_advice_and_the_rest_is_checked(toy):
    toy.write("a.ipynb", notebook(HEADER, "\ndef (", call("fine")))
    outcome = toy.check("--output-format=json")
    [found] = outcome.json
    assert (found["code"], found["cell"], found["location"]["row"]) == ("CV000", 3, 2)
    assert outcome.status == 0
    assert "1 evaluation" in outcome.err


def test_prose_gets_one_notice_that_counts_the_rest(toy):
    prose = "These are my notes on it\n"
    toy.write("a.py", f"{HEADER}{call('apple')}\n{prose * 30}")
    toy.write("b.py", HEADER + prose * 3)
    found = toy.check("--output-format=json").json
    assert [each["code"] for each in found] == ["TOY101", *["CV000"] * 4]
    assert found[1]["location"]["row"] == 6
    assert found[1]["message"].endswith("(and 29 more places in this file)")


def test_a_spent_budget_is_said(toy, monkeypatch):
    from cvlint.interpreter.interpret import Interpreter

    def spending(interpreter, run=Interpreter.run):
        trace = run(interpreter)
        trace.out_of_budget = True
        return trace

    monkeypatch.setattr(Interpreter, "run", spending)
    toy.write("a.py", HEADER + "x = 1  # cvlint: ignore[TOY101]\n")
    assert toy.found() == ["a.py:1 CV001"]


def test_a_call_tree_that_branches_at_every_level_finishes(toy):
    levels = "".join(f"def f{n}(a):\n    return f{n + 1}(a) + f{n + 1}([a])\n" for n in range(60))
    toy.write("a.py", f"{HEADER}{call('apple')}\n{levels}f0(X)\n")
    assert "a.py:5 TOY101" in toy.found()
