"""A client is sent only what it has declared support for."""

import pytest
from lsprotocol import types

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKDOWN, PLAIN = types.MarkupKind.Markdown, types.MarkupKind.PlainText
TAKES_ACTIONS = types.CodeActionClientCapabilities(
    code_action_literal_support=types.ClientCodeActionLiteralOptions(
        types.ClientCodeActionKindOptions(["quickfix"])
    )
)


async def declare(editor, workspace=None, **text_document):
    capabilities = types.ClientCapabilities(
        workspace=workspace,
        text_document=types.TextDocumentClientCapabilities(**text_document),
    )
    return (
        await editor.client.initialize_session(types.InitializeParams(capabilities))
    ).capabilities


async def hover_on(tab, words):
    params = types.HoverParams(tab.id, tab.at(words))
    return (await tab.client.text_document_hover_async(params)).contents


async def run(editor, command):
    params = types.ExecuteCommandParams(command.command, command.arguments)
    await editor.client.workspace_execute_command_async(params)


async def test_a_fix_has_no_optional_part_that_was_not_declared(editor, rare_label_cells):
    await declare(editor, code_action=TAKES_ACTIONS)
    imports, _, evaluation = editor.open_notebook(rare_label_cells).cells
    [shown] = await evaluation.diagnostics(["CV102"])
    fix, *_ = await evaluation.actions(shown.range.start)
    assert (shown.related_information, shown.data) == (None, None)
    assert (fix.is_preferred, fix.data, fix.edit.document_changes) == (None, None, None)
    assert list(fix.diagnostics) == [shown]
    assert fix.edit.changes.keys() == {imports.uri, evaluation.uri}
    editor.apply(await editor.client.code_action_resolve_async(fix))
    await evaluation.diagnostics([])
    assert editor.messages == []


@pytest.mark.parametrize("is_declared", [True, False])
async def test_edits_have_versions_only_if_declared(editor, sorted_labels, is_declared):
    edits = types.WorkspaceEditClientCapabilities(document_changes=is_declared)
    workspace = types.WorkspaceClientCapabilities(workspace_edit=edits)
    await declare(editor, workspace, code_action=TAKES_ACTIONS)
    [action] = await editor.open(sorted_labels).actions(only=["source.fixAll"])
    assert bool(action.edit.document_changes) == is_declared
    assert bool(action.edit.changes) != is_declared


async def test_a_client_without_code_actions_gets_commands(editor, sorted_labels):
    server = await declare(editor, types.WorkspaceClientCapabilities(apply_edit=True))
    assert server.code_action_provider is True
    tab = editor.open(sorted_labels)
    [shown] = await tab.diagnostics(["CV101"])
    fix, *_, ignore = await tab.actions(shown.range.start)
    assert fix.command in server.execute_command_provider.commands
    await run(editor, fix)
    await tab.diagnostics([])

    await run(editor, ignore)
    assert "ignore" not in tab.text
    assert "the text has changed" in editor.messages[0]


async def test_a_client_that_can_apply_no_edit_is_offered_no_fixes(editor):
    assert (await declare(editor)).code_action_provider is False


@pytest.mark.parametrize(
    ("formats", "kind"),
    [(None, PLAIN), ([PLAIN], PLAIN), ([PLAIN, MARKDOWN], PLAIN), ([MARKDOWN, PLAIN], MARKDOWN)],
)
async def test_a_hover_is_in_the_preferred_format(editor, case, formats, kind):
    await declare(editor, hover=types.HoverClientCapabilities(content_format=formats))
    tab = editor.open(case("headline-best-score.py"))
    page, plan = await hover_on(tab, "best_score_"), await hover_on(tab, "GridSearchCV(")
    assert page.kind == plan.kind == kind
    assert "4 settings × 5 folds = 20" in plan.value
    assert ("```" in plan.value) == ("```" in page.value) == (kind == MARKDOWN)
    if kind == PLAIN:
        assert page.value.startswith("CV301 ")
        assert "\nExample\n\n    from sklearn" in page.value
        assert "\n*" not in page.value


async def test_hints_are_not_refreshed_unless_declared(editor, rare_label_cells):
    await declare(editor)
    refreshes = editor.hint_refreshes
    _, data, evaluation = editor.open_notebook(rare_label_cells).cells
    await evaluation.diagnostics(["CV102"])
    data.replace("0.95", "0.5")
    await evaluation.diagnostics([])
    assert editor.hint_refreshes == refreshes
