"""Tabs, renames and restarts."""

import re

from playwright.sync_api import expect

from editors.jupyter_process import eventually
from editors.jupyterlab.samples import (
    CLEAN,
    FIXED,
    IMPORTS,
    IN_ORDER,
    IRIS,
    MISTAKE,
    ONE_FINDING,
    RARE_LABELS,
    SHUFFLED,
    scoring,
)
from editors.jupyterlab.tab import Tab
from editors.notebook_files import write_notebook


def test_server_starts_while_a_script_loads_and_not_for_other_languages(page, jupyter, folder):
    sockets, held = [], []
    page.on("websocket", lambda socket: sockets.append(socket.url))
    (folder / "notes.txt").touch()
    tab = Tab(page, jupyter, folder / "notes.txt")
    tab.open(write_notebook(folder / "r.ipynb", MISTAKE, language="R"))
    assert not any("/lsp/ws/cvlint" in url for url in sockets)

    script = folder / "train.py"
    script.write_text("\n".join([IMPORTS, RARE_LABELS, MISTAKE]))
    place = script.relative_to(jupyter.root).as_posix()
    page.route(re.compile(r"/train\.py\?.*content=1"), lambda route: held.append(route))
    with page.expect_websocket(lambda socket: "/lsp/ws/cvlint" in socket.url):
        tab.run("docmanager:open", path=place)
    eventually(lambda: not tab.on_file("file.isReady") and held)
    held[0].continue_()
    tab.wait_for_file(place)
    tab.expect_squiggle(SHUFFLED)


def test_two_tabs_keep_their_own_findings_for_one_notebook(open_notebook, context, jupyter, folder):
    first = open_notebook(IMPORTS, RARE_LABELS, MISTAKE)
    expect(first.status).to_have_text(ONE_FINDING)
    second = Tab(context.new_page(), jupyter, folder / "train.ipynb")
    second.click_in_tooltip("StratifiedKFold")
    expect(second.status).to_have_text(CLEAN)

    first.page.bring_to_front()
    first.type_at_end(f"\n{MISTAKE}")
    expect(first.status).to_contain_text("2 findings")
    expect(second.status).to_have_text(CLEAN)

    second.page.close()
    first.set_cell(2, FIXED)
    expect(first.status).to_have_text(CLEAN)


def test_renamed_notebook_is_checked_under_its_new_name(open_notebook, folder):
    (folder / "cvlint.toml").write_text('per-file-ignores = { "draft.ipynb" = ["CV102"] }')
    tab = open_notebook(IMPORTS, RARE_LABELS, MISTAKE)
    expect(tab.status).to_have_text(ONE_FINDING)

    tab.on_file("file.rename('draft.ipynb')")
    # Another rule's finding shows that the server has answered, and not merely gone quiet.
    tab.set_cell(1, f"{IRIS}\n{scoring(IN_ORDER)}\n{RARE_LABELS}")
    tab.expect_squiggle(IN_ORDER)

    tab.set_cell(1, RARE_LABELS)
    tab.on_file("file.rename('final #2 100%.ipynb')")
    tab.expect_squiggle(SHUFFLED)
    tab.click_in_tooltip("StratifiedKFold")
    expect(tab.status).to_have_text(CLEAN)
    assert tab.cells()[2] == FIXED


def test_both_tabs_recover_from_a_crash_and_a_restart(open_notebook, context, jupyter, folder):
    first = open_notebook(IMPORTS, RARE_LABELS, MISTAKE)
    second = Tab(context.new_page(), jupyter, folder / "train.ipynb")
    for tab in first, second:
        expect(tab.status).to_have_text(ONE_FINDING)

    for count, end in enumerate(
        [lambda old: old.kill(), lambda _: second.run("cvlint:restart")], 2
    ):
        old = jupyter.language_server()
        end(old)
        eventually(lambda old=old: jupyter.language_server() not in (None, old))
        for tab in first, second:
            tab.set_cell(2, "\n".join([MISTAKE] * count))
            expect(tab.status).to_contain_text(f"{count} findings")


def test_tab_recovers_when_jupyter_itself_restarts(open_notebook, jupyter):
    tab = open_notebook(IMPORTS, RARE_LABELS, FIXED)
    expect(tab.status).to_have_text(CLEAN)
    jupyter.stop()
    try:
        expect(tab.status).to_have_text("cvlint: reconnecting…")
        tab.set_cell(2, MISTAKE)
    finally:
        jupyter.start()
    expect(tab.status).to_have_text(ONE_FINDING)
