import pytest

from cvlint import find_rule, page

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.fixture
def search(case):
    """Four settings, five folds and a refit."""
    return case("headline-best-score.py")


async def test_a_hover_on_a_finding_gives_the_rule_page(editor, search):
    tab = editor.open(search)
    shown = await tab.hover(tab.at("best_score_"))
    assert shown.startswith("### CV301")
    assert shown.replace("#", "") == page(find_rule("CV301")).replace("#", "")
    assert await tab.hover(tab.at("import")) is None


async def test_a_hover_on_a_search_gives_its_plan_but_not_one_on_its_arguments(editor, search):
    tab = editor.open(search)
    assert "4 settings × 5 folds = 20" in await tab.hover(tab.at("GridSearchCV("))
    assert await tab.hover(tab.at("RandomForestClassifier(")) is None


async def test_a_splitter_with_a_finding_gives_both(editor, rare_label_cells):
    imports, _, evaluation = editor.open_notebook(rare_label_cells).cells
    plan, rule_page = (await evaluation.hover(evaluation.at("KFold("))).split("\n---\n\n")
    assert "KFold, 5 folds" in plan
    assert rule_page.startswith("### CV102")
    assert await imports.hover(evaluation.at("KFold(")) is None


async def test_a_plan_gains_the_counts_of_a_file_that_no_rule_read(editor, case):
    (editor.folder / "flights.csv").write_text(case("flights.csv"))
    (editor.folder / "cvlint.toml").write_text('select = ["CV301"]')
    await editor.initialize("neovim")
    refreshes = editor.hint_refreshes
    tab = editor.open(case("rare-labels-in-file.py"))
    if "being read" in await tab.hover(tab.at("KFold(")):
        await editor.until(lambda: editor.hint_refreshes > refreshes)
    assert "1,000" in await tab.hover(tab.at("KFold("))


async def test_a_hint_after_the_call_counts_the_fits(editor, search):
    tab = editor.open(search)
    [hint] = await tab.hints()
    assert (hint.label, hint.position) == ("21 fits", tab.at("\nprint"))
    tab.replace("cv=5", "cv=10")
    assert [hint.label for hint in await tab.hints()] == ["41 fits"]


async def test_a_hint_stays_while_a_line_is_half_typed(editor, search):
    tab = editor.open(search)
    await tab.hints()
    tab.replace("search.fit", "search = search.\nsearch.fit")
    [hint] = await tab.hints()
    assert (hint.label, hint.position) == ("21 fits", tab.at("\nprint"))


async def test_an_edit_in_one_cell_refreshes_the_hints_of_another(editor, search):
    await editor.initialize("neovim")
    setup, fitting = search.split("search.fit")
    first, second = editor.open_notebook([setup, f"search.fit{fitting}"]).cells
    assert await first.hints() == []
    refreshes = editor.hint_refreshes
    first.replace("cv=5", "cv=3")
    await editor.until(lambda: editor.hint_refreshes > refreshes)
    assert [hint.label for hint in await second.hints()] == ["13 fits"]
