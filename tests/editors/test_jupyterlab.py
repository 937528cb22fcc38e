"""The labextension in real JupyterLab, with jupyterlab-lsp and pylsp installed beside it."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from editors.jupyter_process import JupyterProcess, eventually
from editors.jupyterlab_tab import Tab, saved_cells, write_notebook

IMPORTS = """\
from sklearn.datasets import load_iris, make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_score"""
IRIS = "X, y = load_iris(return_X_y=True)"
RARE_LABELS = "X, y = make_classification(n_samples=1000, weights=[0.95], flip_y=0, random_state=0)"
IN_ORDER = "KFold(3)"
SHUFFLED = "KFold(5, shuffle=True, random_state=0)"
CLEAN = "cvlint: no findings"
ONE_WARNING = "cvlint: 1 warning"


def scoring(splitter):
    return (
        f'scores = cross_val_score(LogisticRegression(), X, y, cv={splitter}, scoring="f1_macro")'
    )


MISTAKE = scoring(SHUFFLED)
FIXED = scoring(f"Stratified{SHUFFLED}")


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory):
    with JupyterProcess(tmp_path_factory.mktemp("jupyter")) as process:
        yield process


@pytest.fixture
def folder(jupyter, errors, request):
    path = jupyter.root / f"{request.node.name} é"
    path.mkdir()
    yield path
    errors.read_log(jupyter.log)
    jupyter.log.write_text("")


@pytest.fixture
def open_notebook(page, jupyter, folder):
    def open_with(*cells, kernel=False):
        return Tab(page, jupyter, write_notebook(folder / "train.ipynb", *cells), kernel)

    return open_with


def test_script_mistake_is_typed_seen_fixed_and_saved(page, jupyter, folder):
    path = folder / "train.py"
    path.write_bytes(f"{IMPORTS}\n\n{IRIS}\n".replace("\n", "\r\n").encode())
    tab = Tab(page, jupyter, path)
    expect(tab.status).to_have_text(CLEAN)

    tab.type_at_end(scoring(IN_ORDER))
    tab.expect_squiggle(IN_ORDER)
    tab.hover(tab.tooltip.get_by_text("CV101").first)
    tab.click_fix("shuffle")
    expect(tab.status).to_have_text(CLEAN)
    expect(tab.squiggles).to_have_count(0)

    tab.save()
    saved = path.read_bytes().decode()
    assert saved.count("\n") == saved.count("\r\n")
    # The fix may wrap its line.
    fixed = f"{IMPORTS} {IRIS} {scoring('KFold(3, shuffle=True, random_state=0)')}"
    assert "".join(saved.split()) == "".join(fixed.split())


def test_notebook_mistake_is_typed_seen_fixed_in_two_cells_and_saved(open_notebook, folder):
    prose = {"cell_type": "markdown", "source": "# Rare failures"}
    tab = open_notebook(IMPORTS, prose, RARE_LABELS, "", kernel=True)
    expect(tab.status).to_have_text(CLEAN)

    tab.type_at_end(MISTAKE)
    tab.expect_squiggle(SHUFFLED)
    expect(tab.status).to_have_text(ONE_WARNING)
    tab.hover(tab.tooltip.get_by_text("warning CV102"))
    tab.hover(tab.tooltip.get_by_role("button", name="cell 3, line 1").first)
    tab.click_fix("StratifiedKFold")
    expect(tab.status).to_have_text(CLEAN)

    tab.save()
    imports, *others = saved_cells(folder / "train.ipynb")
    assert re.search("from sklearn.model_selection import .*StratifiedKFold", imports)
    assert others == [prose["source"], RARE_LABELS, FIXED]


def test_timed_cell_with_wide_characters_is_underlined_and_fixed(open_notebook):
    before = '%%time\nnote = "🛩️ é"; '
    tab = open_notebook(f"%matplotlib inline\n{IMPORTS}", RARE_LABELS, before + MISTAKE)
    tab.expect_squiggle(SHUFFLED)
    tab.click_fix("StratifiedKFold")
    expect(tab.status).to_have_text(CLEAN)
    assert tab.cells()[-1] == before + FIXED


def test_list_jumps_to_a_cell_that_is_off_screen_and_fixes_it(open_notebook, page):
    filler = [f"step_{number} = {number}" for number in range(120)]
    tab = open_notebook(IMPORTS, RARE_LABELS, *filler, f"# Score it.\n{MISTAKE}")
    expect(tab.status).to_have_text(ONE_WARNING)
    expect(tab.squiggles.first).not_to_be_in_viewport()

    tab.status.click()
    expect(tab.rows).to_contain_text(["warning CV102 cell 123, line 2"])
    expect(tab.rows.locator(".cvlint-jump")).to_be_focused()
    page.keyboard.press("Enter")
    expect(tab.document.locator(".cm-focused .cvlint-squiggle").first).to_be_in_viewport()

    tab.rows.get_by_role("button", name="Fix…").click()
    page.locator(".cvlint-menu").get_by_text("StratifiedKFold").first.click()
    expect(tab.rows).to_have_count(0)
    assert "StratifiedKFold" in tab.cells()[0]


def test_status_counts_the_current_file_as_its_cells_change(open_notebook, folder):
    tab = open_notebook(IMPORTS, RARE_LABELS, MISTAKE, MISTAKE)
    expect(tab.status).to_have_text("cvlint: 2 warnings")
    tab.on_file("file.model.sharedModel.deleteCell(3)")
    expect(tab.status).to_have_text(ONE_WARNING)
    tab.on_file("file.model.sharedModel.moveCell(2, 0)")
    expect(tab.status).to_have_text(CLEAN)
    tab.on_file("file.model.sharedModel.moveCell(0, 2)")
    expect(tab.status).to_have_text(ONE_WARNING)
    tab.expect_squiggle(SHUFFLED)

    (folder / "other.py").touch()
    (folder / "notes.txt").touch()
    write_notebook(folder / "r.ipynb", IMPORTS, RARE_LABELS, MISTAKE, language="R")
    statuses = {"notes.txt": "", "other.py": CLEAN, "r.ipynb": "", "train.ipynb": ONE_WARNING}
    for name, text in statuses.items():
        tab.open(folder / name)
        expect(tab.status).to_have_text(text)


def test_fix_changes_only_the_current_of_two_notebooks(open_notebook, folder):
    tab = open_notebook(IMPORTS, RARE_LABELS, MISTAKE)
    expect(tab.status).to_have_text(ONE_WARNING)
    tab.open(write_notebook(folder / "copy.ipynb", IMPORTS, RARE_LABELS, MISTAKE))
    tab.click_fix("StratifiedKFold")
    expect(tab.status).to_have_text(CLEAN)
    tab.open(folder / "train.ipynb")
    expect(tab.status).to_have_text(ONE_WARNING)
    assert tab.cells() == [IMPORTS, RARE_LABELS, MISTAKE]


def test_fix_by_keyboard_returns_to_the_editor(open_notebook, page):
    tab = open_notebook(IMPORTS, RARE_LABELS, MISTAKE, "")
    expect(tab.status).to_have_text(ONE_WARNING)
    tab.type_at_end("")
    tab.open_fix_menu()
    page.keyboard.press("Enter")
    expect(tab.status).to_have_text(CLEAN)

    page.keyboard.press("End")
    page.keyboard.type("  # done")
    assert tab.cells()[2] == f"{FIXED}  # done"


def test_last_entry_of_the_menu_ignores_the_finding(open_notebook, page):
    tab = open_notebook(IMPORTS, RARE_LABELS, MISTAKE, "")
    expect(tab.status).to_have_text(ONE_WARNING)
    tab.type_at_end("")
    tab.open_fix_menu()
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(tab.status).to_have_text(CLEAN)
    assert "# cvlint: ignore[CV102]" in tab.cells()[2]


def test_all_safe_fixes_apply_at_once(open_notebook):
    tab = open_notebook(IMPORTS, RARE_LABELS, MISTAKE, MISTAKE)
    expect(tab.status).to_have_text("cvlint: 2 warnings")
    tab.run("cvlint:fix-all")
    assert tab.cells()[2:] == [FIXED, FIXED]


def test_fix_is_refused_after_any_cell_has_changed(open_notebook, page, errors):
    errors.expect("The code has changed")
    tab = open_notebook(IMPORTS, RARE_LABELS, MISTAKE, "")
    expect(tab.status).to_have_text(ONE_WARNING)
    tab.type_at_end("")
    tab.open_fix_menu()
    tab.set_cell(0, f"import os\n{IMPORTS}")
    page.keyboard.press("Enter")
    tab.expect_notice("The code has changed")
    assert tab.cells() == [f"import os\n{IMPORTS}", RARE_LABELS, MISTAKE, ""]


def test_fix_is_refused_whole_if_one_cell_is_read_only(open_notebook, errors):
    errors.expect("read-only")
    tab = open_notebook({"source": IMPORTS, "metadata": {"editable": False}}, RARE_LABELS, MISTAKE)
    tab.click_fix("StratifiedKFold")
    tab.expect_notice("read-only")
    assert tab.cells() == [IMPORTS, RARE_LABELS, MISTAKE]


def test_cells_with_windows_line_ends_are_fixed_and_keep_all_else(open_notebook, folder):
    output = {"output_type": "stream", "name": "stdout", "text": ["done\n"]}
    kept = {"metadata": {"tags": ["slow"]}, "execution_count": 3, "outputs": [output]}
    last = {"source": f"{RARE_LABELS}\r\n{MISTAKE}\r\nprint('done')", **kept}
    tab = open_notebook(IMPORTS.replace("\n", "\r\n"), last)
    tab.click_fix("StratifiedKFold")
    expect(tab.status).to_have_text(CLEAN)
    shown = tab.document.locator(".cm-content").last.locator(".cm-line")
    expect(shown).to_have_text(tab.cells()[1].split("\r\n"))

    tab.save()
    imports, evaluation = saved_cells(folder / "train.ipynb")
    assert "StratifiedKFold" in imports and imports.count("\n") == imports.count("\r\n") > 1
    assert "".join(evaluation.split()) == "".join(last["source"].replace(MISTAKE, FIXED).split())
    saved = json.loads((folder / "train.ipynb").read_text())["cells"][1]
    assert saved | kept | {"id": "cell-1"} == saved

    tab.run("notebook:undo-cell-action")
    assert tab.cells()[1] == last["source"]


def test_markup_in_a_column_name_stays_text(open_notebook, folder):
    column = "<b>failed</b>"
    rows = "".join(f"{row * 37 % 101},{int(row % 20 == 7)}\n" for row in range(1000))
    (folder / "flights.csv").write_text(f"hours,{column}\n{rows}")
    loading = (
        f'flights = pd.read_csv("flights.csv")\nX, y = flights[["hours"]], flights["{column}"]'
    )
    tab = open_notebook(f"import pandas as pd\n{IMPORTS}", loading, MISTAKE)
    tab.hover(tab.tooltip.get_by_text(column).first)
    tab.status.click()
    expect(tab.rows).to_contain_text([column])


def test_bad_configuration_is_shown_until_it_is_mended(open_notebook, folder):
    (folder / "cvlint.toml").write_text('selct = ["CV102"]')
    tab = open_notebook(IMPORTS, RARE_LABELS, MISTAKE)
    expect(tab.status).to_have_text("cvlint: not checked")
    tab.status.click()
    expect(tab.rows).to_contain_text([re.compile("^warning +cell 1, line 1.*selct")])
    (folder / "cvlint.toml").write_text('select = ["CV102"]')
    tab.expect_squiggle(SHUFFLED)


def test_two_tabs_keep_their_own_findings_for_one_notebook(open_notebook, context, jupyter, folder):
    first = open_notebook(IMPORTS, RARE_LABELS, MISTAKE)
    expect(first.status).to_have_text(ONE_WARNING)
    second = Tab(context.new_page(), jupyter, folder / "train.ipynb")
    second.click_fix("StratifiedKFold")
    expect(second.status).to_have_text(CLEAN)

    first.page.bring_to_front()
    first.type_at_end(f"\n{MISTAKE}")
    expect(first.status).to_have_text("cvlint: 2 warnings")
    expect(second.status).to_have_text(CLEAN)

    second.page.close()
    first.set_cell(2, FIXED)
    expect(first.status).to_have_text(CLEAN)


def test_renamed_notebook_is_checked_under_its_new_name(open_notebook, folder):
    (folder / "cvlint.toml").write_text('per-file-ignores = { "draft.ipynb" = ["CV102"] }')
    tab = open_notebook(IMPORTS, RARE_LABELS, MISTAKE)
    expect(tab.status).to_have_text(ONE_WARNING)

    tab.on_file("file.rename('draft.ipynb')")
    # Another rule's finding shows that the server has answered, and not merely gone quiet.
    tab.set_cell(1, f"{IRIS}\n{scoring(IN_ORDER)}\n{RARE_LABELS}")
    tab.expect_squiggle(IN_ORDER)

    tab.set_cell(1, RARE_LABELS)
    tab.on_file("file.rename('final #2 100%.ipynb')")
    tab.expect_squiggle(SHUFFLED)
    tab.click_fix("StratifiedKFold")
    expect(tab.status).to_have_text(CLEAN)
    assert tab.cells()[2] == FIXED


def test_both_tabs_recover_from_a_crash_and_a_restart(open_notebook, context, jupyter, folder):
    first = open_notebook(IMPORTS, RARE_LABELS, MISTAKE)
    second = Tab(context.new_page(), jupyter, folder / "train.ipynb")
    for tab in first, second:
        expect(tab.status).to_have_text(ONE_WARNING)

    for count, end in enumerate(
        [lambda old: old.kill(), lambda _: second.run("cvlint:restart")], 2
    ):
        old = jupyter.language_server()
        end(old)
        eventually(lambda old=old: jupyter.language_server() not in (None, old))
        for tab in first, second:
            tab.set_cell(2, "\n".join([MISTAKE] * count))
            expect(tab.status).to_have_text(f"cvlint: {count} warnings")


def test_tab_recovers_when_jupyter_itself_restarts(open_notebook, jupyter):
    tab = open_notebook(IMPORTS, RARE_LABELS, FIXED)
    expect(tab.status).to_have_text(CLEAN)
    jupyter.stop()
    try:
        expect(tab.status).to_have_text("cvlint: reconnecting…")
        tab.set_cell(2, MISTAKE)
    finally:
        jupyter.start()
    expect(tab.status).to_have_text(ONE_WARNING)


def test_pylsp_works_beside_it(open_notebook, page):
    tab = open_notebook(IMPORTS, RARE_LABELS, f"{MISTAKE}\nprint(misspelt)\n", kernel=True)
    expect(tab.document.locator(".cm-lintRange", has_text="misspelt").first).to_be_visible()
    tab.expect_squiggle(SHUFFLED)

    # The cells never ran, so the kernel cannot know this name.
    tab.type_at_end("altitude_feet = altitude_metres = 0\naltitude_")
    page.keyboard.press("Tab")
    expect(page.locator(".jp-Completer-item", has_text="altitude_metres")).to_be_visible()


def test_documented_configuration_puts_cvlint_in_the_place_of_pylsp(page, errors, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "jupyterlab.md").read_text()
    [config] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    with JupyterProcess(tmp_path, config) as jupyter:
        path = write_notebook(jupyter.root / "train.ipynb", IMPORTS, RARE_LABELS, MISTAKE)
        tab = Tab(page, jupyter, path, kernel=True)
        expect(tab.document.locator(".cm-lintRange").first).to_be_visible()
        tab.run("lsp:show-diagnostics-panel")
        rows = page.locator(".lsp-diagnostics-listing tbody tr")
        expect(rows).to_contain_text(["CV102"])
        # pylsp would have added a row for the unused import.
        expect(rows).to_have_count(1)
    errors.read_log(jupyter.log)
