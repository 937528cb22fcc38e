import textwrap

import pytest
from lsprotocol import types

from cvlint import Document, Session

pytestmark = pytest.mark.asyncio(loop_scope="session")

FRAGILE_RULE = """\
'Prints, exits on one text, and has a fix that fails.'
from cvlint import Finding, Level, rule

@rule("TM001", "fragile", Level.WARNING)
def check(trace):
    print("Content-Length: 5\\r\\n\\r", flush=True)
    for each in trace.evaluations:
        if "n_splits=3" in each.call.text:
            raise SystemExit("a row of the data")
        yield Finding(each.call, "found", fixes=lambda: 1 / 0)
"""


async def test_a_finding_has_the_code_level_place_and_trail_of_the_api(editor, sorted_labels):
    tab = editor.open(sorted_labels)
    [shown] = await tab.diagnostics(["CV101"])

    document = Document.script(editor.folder / "train.py", sorted_labels)
    [finding] = Session().analyze(document).diagnostics
    assert shown.source == "cvlint"
    assert shown.severity.name.lower() == finding.level
    assert shown.message.splitlines()[0] == finding.message
    assert tab.text_in(shown.range) == document.text(finding.span)
    trail = [(tab.text_in(step.location.range), step.message) for step in shown.related_information]
    assert finding.evidence
    assert set(trail) >= {(document.text(span), text) for span, text in finding.evidence}


async def test_findings_come_and_go_as_you_type(editor, sorted_labels):
    tab = editor.open(sorted_labels.replace("n_splits=3", "3, shuffle=True, random_state=0"))
    assert await tab.diagnostics() == []
    tab.replace(", shuffle=True, random_state=0", "")
    await tab.diagnostics(["CV101"])
    tab.close()
    await editor.until(lambda: not editor.published[tab.uri].diagnostics)


async def test_positions_are_utf16_even_for_an_editor_that_prefers_utf8(editor, sorted_labels):
    result = await editor.initialize("neovim")
    assert result.capabilities.position_encoding == "utf-16"
    plain = editor.open(sorted_labels, "plain.py")
    tab = editor.open("# \u2028 \f\r\n" + sorted_labels.replace("\n", "\r\n"))
    tab.replace("scores = ", "note = '😀😀'; scores = ")
    tab.replace("'; scores", "é'; scores")
    [expected], [shown] = await plain.diagnostics(["CV101"]), await tab.diagnostics(["CV101"])
    assert tab.text_in(shown.range) == plain.text_in(expected.range)


async def test_syntax_errors_are_left_to_the_editor(editor, sorted_labels):
    tab = editor.open(sorted_labels + "def broken(:\n")
    await tab.diagnostics(["CV101"])


@pytest.mark.parametrize("uri", ["untitled:Untitled-1", "{folder}/a%20b%23/virtual.ipynb"])
async def test_any_text_document_is_a_script(editor, sorted_labels, uri):
    tab = editor.open(sorted_labels, uri=uri.format(folder=editor.folder.as_uri()))
    await tab.diagnostics(["CV101"])


async def test_two_browser_tabs_share_the_process_and_a_path(editor, sorted_labels):
    uri = (editor.folder / "train.py").as_uri()
    first = editor.open(sorted_labels, uri=f"{uri}#first")
    await editor.initialize()
    second = editor.open("x = 1\n", uri=f"{uri}#second")
    first.splice(0, 0, "\n")
    await first.diagnostics(["CV101"])
    assert await second.diagnostics() == []


async def test_superseded_versions_are_dropped(editor, sorted_labels):
    tab = editor.open(sorted_labels + "".join(f"x{n} = [{n}]\n" for n in range(2000)))
    for _ in range(100):
        tab.splice(0, 0, "\n")
    [shown] = await tab.diagnostics(["CV101"])
    assert shown.range.start.line == tab.at("scores = ").line
    versions = [each.version for each in editor.history if each.uri == tab.uri]
    assert versions == sorted(versions)
    assert len(versions) < 100


async def test_a_notebook_is_followed_across_cells_and_magics(editor, rare_label_cells):
    imports, data, evaluation = rare_label_cells
    sources = [imports, ("markdown", "X = y = None"), f"!ls\n{data}", f"%%time\n{evaluation}"]
    cells = editor.open_notebook(sources).cells
    [shown] = await cells[3].diagnostics(["CV102"])
    assert cells[3].text_in(shown.range).startswith("KFold")
    assert cells[2].uri in [step.location.uri for step in shown.related_information]
    assert cells[1].uri not in editor.published

    cells[2].replace("0.95", "0.5")
    await cells[3].diagnostics([])


async def test_cells_can_be_added_moved_and_deleted(editor, rare_label_cells):
    notebook = editor.open_notebook(rare_label_cells[:2])
    notebook.splice(2, 2, rare_label_cells[2:])
    _, data, evaluation = notebook.cells
    await evaluation.diagnostics(["CV102"])
    notebook.splice(1, 3, [evaluation, data])
    await evaluation.diagnostics([])
    notebook.splice(1, 3, [data, evaluation])
    await evaluation.diagnostics(["CV102"])
    notebook.splice(2, 3, [])
    await editor.until(lambda: not editor.published[evaluation.uri].diagnostics)


async def test_a_notebook_without_python_is_left_alone(editor, sorted_labels):
    [cell] = editor.open_notebook([("r", sorted_labels)]).cells
    assert await cell.actions(only=["source.fixAll"]) == []
    assert await cell.hover(types.Position(0, 0)) is None
    assert cell.uri not in editor.published


async def test_a_rule_that_prints_and_fails_does_not_end_the_process(
    start_editor, tmp_path, sorted_labels
):
    (tmp_path / "team-1.dist-info").mkdir()
    (tmp_path / "team-1.dist-info" / "METADATA").write_text("Name: team\nVersion: 1\n")
    (tmp_path / "team-1.dist-info" / "entry_points.txt").write_text("[cvlint.rules]\nteam = team\n")
    (tmp_path / "team.py").write_text(FRAGILE_RULE)
    async with start_editor(PYTHONPATH=str(tmp_path)) as editor:
        editor.folder = tmp_path
        tab = editor.open(sorted_labels)
        [failure] = await tab.diagnostics([None])
        assert "not checked: an internal error (SystemExit)" in failure.message
        tab.replace("n_splits=3", "3")
        fragile, _ = await tab.diagnostics(["TM001", "CV101"])
        assert await tab.actions(fragile.range.start) == []
        assert "TM001 fragile" in await tab.hover(fragile.range.start)
        log = editor.take_errors()
        assert "could not check" in log and "ZeroDivisionError" in log


async def test_a_module_that_is_closed_unsaved_counts_as_its_file_again(editor, sorted_labels):
    (editor.folder / "study.py").write_text(f"def run():\n{textwrap.indent(sorted_labels, '    ')}")
    module = editor.open("", "study.py")
    tab = editor.open("import study\nstudy.run()\n")
    await tab.diagnostics([])
    module.close()
    await tab.hover(tab.position(0))
    assert [each.code for each in await tab.diagnostics()] == ["CV101"]
