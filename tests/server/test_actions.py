import pytest

from cvlint import Document, Session

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def actions_for(tab, code):
    [shown] = await tab.diagnostics([code])
    return await tab.actions(shown.range.start)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
async def test_a_quick_fix_makes_the_edit_of_the_command_line(editor, sorted_labels, line_end):
    text = sorted_labels.replace("scores = ", "note = '😀'; scores = ").replace("\n", line_end)
    tab = editor.open(text)
    fix, *_ = await actions_for(tab, "CV101")
    assert (fix.kind, fix.is_preferred, fix.diagnostics[0].code) == ("quickfix", True, "CV101")
    editor.apply(fix)
    await tab.diagnostics([])
    assert tab.text == Session().fix(Document.script(editor.folder / "a.py", text)).cells[0].text


async def test_a_quick_fix_edits_two_cells(editor, rare_label_cells):
    imports, _, evaluation = editor.open_notebook(rare_label_cells).cells
    fix, *_ = await actions_for(evaluation, "CV102")
    editor.apply(fix)
    await evaluation.diagnostics([])
    assert "StratifiedKFold" in imports.text
    assert "folds = StratifiedKFold(" in evaluation.text


async def test_a_finding_can_be_ignored_on_its_line(editor, sorted_labels):
    tab = editor.open(sorted_labels)
    *_, ignore = await actions_for(tab, "CV101")
    assert ignore.title == "Ignore CV101 on this line"
    editor.apply(ignore)
    await tab.diagnostics([])
    assert "# cvlint: ignore[CV101]" in tab.text


async def test_a_notice_is_offered_no_ignore_comment(editor):
    tab = editor.open("# cvlint: ignore[CV101]\nimport sklearn\n")
    [shown] = await tab.diagnostics(["CV002"])
    assert await tab.actions(shown.range.start) == []


async def test_only_a_finding_under_the_cursor_offers_fixes(editor, sorted_labels):
    tab = editor.open(sorted_labels)
    [shown] = await tab.diagnostics(["CV101"])
    assert await tab.actions(tab.at("load_iris")) == []
    assert await tab.actions(shown.range.start, only=["refactor"]) == []


@pytest.mark.parametrize("kind", ["source", "source.fixAll", "source.fixAll.cvlint"])
async def test_fix_all_applies_the_safe_fixes_only(editor, case, sorted_labels, kind):
    text = sorted_labels + case("headline-best-score.py") + case("headline-rare-labels.py").strip()
    tab = editor.open(text)
    await tab.diagnostics(["CV101", "CV301", "CV102"])
    [action] = await tab.actions(only=[kind])
    assert action.kind == "source.fixAll.cvlint"
    editor.apply(action)
    await tab.diagnostics(["CV301"])
    assert tab.text == Session().fix(Document.script(editor.folder / "a.py", text)).cells[0].text
    assert await tab.actions(only=[kind]) == []


async def test_an_unsafe_fix_is_offered_but_not_preferred(editor, case):
    tab = editor.open(case("headline-best-score.py"))
    fix, *_, _ignore = await actions_for(tab, "CV301")
    assert not fix.is_preferred
    editor.apply(fix)
    assert "CV301" not in [each.code for each in await tab.diagnostics()]


async def test_one_cell_offers_to_fix_the_whole_notebook(editor, rare_label_cells):
    _, *cells = editor.open_notebook([("markdown", "# Title"), *rare_label_cells]).cells
    await cells[2].diagnostics(["CV102"])
    [action], *others = [await cell.actions(only=["source.fixAll"]) for cell in cells]
    assert others == [[], []]
    editor.apply(action)
    await cells[2].diagnostics([])


async def test_a_fix_asked_for_right_after_an_edit_is_for_the_new_text(editor, sorted_labels):
    tab = editor.open(sorted_labels)
    [shown] = await tab.diagnostics(["CV101"])
    place = tab.offset(shown.range.start)
    tab.splice(0, 0, "\n\n")
    fix, *_ = await tab.actions(tab.position(place + 2))
    editor.apply(fix)
    await tab.diagnostics([])


async def test_a_fix_is_withheld_once_any_cell_has_changed(editor, rare_label_cells):
    await editor.initialize("neovim")
    imports, _, evaluation = editor.open_notebook(rare_label_cells).cells
    stale, *_ = await actions_for(evaluation, "CV102")
    assert stale.edit is None
    imports.splice(0, 0, "import os\n")
    assert (await editor.client.code_action_resolve_async(stale)).edit is None
    assert "the text has changed" in editor.messages[0]

    fresh, *_ = await actions_for(evaluation, "CV102")
    editor.apply(await editor.client.code_action_resolve_async(fresh))
    await evaluation.diagnostics([])


async def test_a_quick_fix_in_a_marimo_file_keeps_its_cells_wired(editor):
    text = (
        "import marimo\n\napp = marimo.App()\n\n\n"
        "@app.cell\ndef _(KFold, SVC, cross_val_score, make_classification):\n"
        "    X, y = make_classification(500, weights=[0.96], random_state=0)\n"
        "    folds = KFold(5, shuffle=True, random_state=0)\n"
        '    cross_val_score(SVC(), X, y, cv=folds, scoring="f1").mean()\n'
        "    return\n\n\n"
        "@app.cell\ndef _():\n"
        "    from sklearn.datasets import make_classification\n"
        "    from sklearn.model_selection import KFold, cross_val_score\n"
        "    from sklearn.svm import SVC\n"
        "    return KFold, SVC, cross_val_score, make_classification\n"
    )
    tab = editor.open(text)
    fix, *_ = await actions_for(tab, "CV102")
    editor.apply(fix)
    await tab.diagnostics([])
    assert "def _(SVC, StratifiedKFold, cross_val_score, make_classification):" in tab.text
    assert "return SVC, StratifiedKFold, cross_val_score, make_classification" in tab.text
