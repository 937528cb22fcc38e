"""marimo and Quarto files, from discovery to fixes."""

from textwrap import indent

import pytest

from cvlint import Document, Session, read_document
from cvlint.config.discovery import Discovery
from cvlint.config.settings import Configs, Overrides
from cvlint.engine.ignores import ignore_all
from cvlint.fix.editing.text_notebooks import supporting_edits
from cvlint.fix.reading.syntax import CannotFix
from cvlint.source.writing import write_document
from projects import write_project

IMPORTS = """\
from sklearn.datasets import load_iris
from sklearn.model_selection import KFold, cross_val_score
from sklearn.svm import SVC
"""
LOAD = "X, y = load_iris(return_X_y=True)\n"
RARE = """\
from sklearn.datasets import make_classification
X, y = make_classification(500, weights=[0.96], random_state=0)
"""
SORTED = "cv = KFold(3)\n"
SHUFFLED = "cv = KFold(3, shuffle=True, random_state=0)\n"
SCORE = "cross_val_score(SVC(), X, y, cv=cv).mean()\n"
TUNE = """\
from sklearn.model_selection import GridSearchCV
search = GridSearchCV(SVC(), {"C": [0.1, 1, 10], "gamma": [0.01, 0.1, 1]}).fit(X, y)
search.best_score_
"""


def cell(code, reads="", returns="", decorator="@app.cell"):
    footer = f"return {returns}".strip()
    return f"{decorator}\ndef _({reads}):\n{indent(code, '    ')}    {footer}\n\n\n"


def marimo(*cells):
    return (
        f"import marimo\n\napp = marimo.App()\n\n\n{''.join(cells)}"
        'if __name__ == "__main__":\n    app.run()\n'
    )


def backwards(splitter, load=LOAD):
    return marimo(
        cell(SCORE, "SVC, X, cross_val_score, cv, y"),
        cell(splitter, "KFold", "(cv,)"),
        cell(load, "load_iris" if load is LOAD else "", "X, y"),
        cell(IMPORTS, "", "KFold, SVC, cross_val_score, load_iris"),
    )


def quarto(*cells):
    fenced = (f"\n# It's a heading\n\n```{{python}}\n{code}```\n" for code in cells)
    return f"---\ntitle: Flowers\n---\n{''.join(fenced)}"


@pytest.fixture
def saved(tmp_path):
    def save(name, text):
        write_project(tmp_path, {})
        (tmp_path / name).write_bytes(text.encode())
        return read_document(tmp_path / name)

    return save


def found(document):
    diagnostics = Session().analyze(document).diagnostics
    return [(each.code, document.text(each.span)) for each in diagnostics]


def test_marimo_cells_run_in_the_order_of_their_dependencies(saved):
    assert found(saved("a.py", backwards(SORTED))) == [("CV101", "KFold(3)")]
    assert found(saved("a.py", backwards(SHUFFLED))) == []


def test_an_unsaved_marimo_buffer_is_read_alike(tmp_path):
    assert found(Document.script(tmp_path / "a.py", backwards(SORTED))) == [("CV101", "KFold(3)")]


def test_marimo_goes_by_the_code_where_the_parameters_are_stale(saved):
    text = marimo(cell(SCORE), cell(SORTED), cell(LOAD), cell(IMPORTS))
    assert found(saved("a.py", text)) == [("CV101", "KFold(3)")]


def test_the_setup_cell_and_top_level_functions_count(saved):
    setup = f"with app.setup:\n{indent(IMPORTS, '    ')}\n\n"
    function = "@app.function\ndef folds():\n    return KFold(3)\n\n\n"
    text = marimo(setup, cell(f"{LOAD}cv = folds()\n{SCORE}"), function)
    assert found(saved("a.py", text)) == [("CV101", "KFold(3)")]


def test_a_disabled_cell_does_not_run(saved):
    disabled = cell(LOAD + SORTED + SCORE, decorator="@app.cell(disabled=True)")
    assert found(saved("a.py", marimo(cell(IMPORTS), disabled))) == []


def test_a_broken_cell_costs_only_itself(saved):
    text = marimo(cell("z = = 1\n"), cell(SORTED + SCORE), cell(LOAD), cell(IMPORTS))
    assert [code for code, _ in found(saved("a.py", text))] == ["CV000", "CV101"]


@pytest.mark.parametrize(
    ("name", "make"), [("a.py", lambda code: marimo(cell(code))), ("a.qmd", quarto)]
)
def test_only_the_last_expression_is_shown(saved, name, make):
    assert [code for code, _ in found(saved(name, make(IMPORTS + LOAD + TUNE)))] == ["CV301"]
    assert found(saved(name, make(f"{IMPORTS}{LOAD}{TUNE}done = True\n"))) == []


def test_a_fix_rewires_the_cells_of_marimo(saved):
    before = backwards(SHUFFLED, RARE).replace("cv=cv", 'cv=cv, scoring="f1"')
    fixed = Session().fix(saved("a.py", before), unsafe=True)
    assert fixed.cells[0].text == before.replace(
        "import KFold, cross", "import StratifiedKFold, cross"
    ).replace("return KFold, SVC,", "return SVC, StratifiedKFold,").replace(
        "_(KFold)", "_(StratifiedKFold)"
    ).replace("= KFold(", "= StratifiedKFold(")


@pytest.mark.parametrize(
    "second",
    ["a = a + 1\n", "b = _hidden\n", "b = missing\n", "b = a\nc = 1\n"],
    ids=["defined twice", "private", "undefined", "cycle"],
)
def test_there_is_no_fix_that_marimo_would_refuse(tmp_path, second):
    first = cell("_hidden = 1\na = c\n")
    before, after = (
        Document.script(tmp_path / "a.py", marimo(first, cell(code)))
        for code in ("b = a\n", second)
    )
    with pytest.raises(CannotFix):
        supporting_edits(before, after)


def test_quarto_cells_share_their_variables(saved):
    assert found(saved("a.qmd", quarto(IMPORTS, LOAD, SORTED, SCORE))) == [("CV101", "KFold(3)")]
    assert found(saved("a.qmd", quarto(IMPORTS, LOAD, SHUFFLED, SCORE))) == []


@pytest.mark.parametrize(
    "shown",
    [
        "```python\n@```\n",
        "```{.python}\n@```\n",
        "```{{python}}\n@```\n",
        "```{r}\n@```\n",
        "```{python}\n#| eval: false\n@```\n",
        "````markdown\n```{python}\n@```\n````\n",
    ],
)
def test_code_that_quarto_does_not_run_is_not_checked(saved, shown):
    assert found(saved("a.qmd", quarto(IMPORTS, LOAD) + shown.replace("@", SORTED + SCORE))) == []


def test_a_cell_in_a_list_is_checked_and_fixed(saved):
    item = "- An item\n\n" + indent(f"```{{python}}\n{SORTED}{SCORE}```\n", "    ")
    document = saved("a.qmd", quarto(IMPORTS, LOAD) + item)
    assert found(document) == [("CV101", "KFold(3)")]
    assert found(Session().fix(document, unsafe=True)) == []


def test_a_fix_keeps_the_prose_and_the_line_ends(saved):
    before = quarto(IMPORTS, RARE, SHUFFLED, SCORE.replace("=cv", '=cv, scoring="f1"'))
    before = before.replace("\n", "\r\n") + "KFold is a splitter."
    document = saved("a.qmd", before)
    write_document(document, Session().fix(document, unsafe=True))
    assert document.path.read_bytes().decode() == before.replace("KFold", "StratifiedKFold", 2)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.py", backwards(SORTED), "def _(KFold):\n    # cvlint: ignore[CV101]\n    cv ="),
        (
            "a.qmd",
            quarto(IMPORTS, LOAD, f"#| echo: false\n{SORTED}", SCORE),
            "#| echo: false\n# cvlint: ignore[CV101]\ncv =",
        ),
    ],
)
def test_an_ignore_comment_goes_inside_the_cell(saved, name, text, expected):
    document = saved(name, text)
    ignored = ignore_all(document, Session().analyze(document).diagnostics)
    assert expected in ignored.cells[0].text
    assert found(ignored) == []


def test_a_folder_is_searched_for_quarto_files(saved, tmp_path):
    document = saved("a.qmd", quarto(IMPORTS))
    saved("b.md", quarto(IMPORTS))
    assert Discovery(Configs(Overrides())).files([tmp_path]) == [document.path]
