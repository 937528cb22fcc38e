"""Quick fixes, ignore comments, and all safe fixes at once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from lsprotocol import types

from cvlint import Document, Edit, Position, Session, Span, find_rule, ignore_edit
from cvlint_server.buffers import Buffer
from cvlint_server.review import Review
from cvlint_server.text import meet

QUICK_FIX = types.CodeActionKind.QuickFix.value
FIX_ALL = "source.fixAll.cvlint"


def code_actions(
    session: Session, params: types.CodeActionParams, review: Review
) -> list[types.CodeAction]:
    if review.analysis is None:
        return []
    document, uri, only = review.analysis.document, params.text_document.uri, params.context.only
    actions = []
    if not only or _is_among(QUICK_FIX, only):
        actions += _quick_fixes(review, document, uri, params.range)
    # On saving, VS Code asks every cell at once and applies every answer, so only one may answer.
    is_first = uri == next(iter(review.buffer.code.values())).uri
    if only and _is_among(FIX_ALL, only) and is_first:
        edits = list(_differences(document, session.fix(document, unsafe=False)))
        if edits:
            edit = _workspace_edit(review.buffer, edits)
            actions.append(types.CodeAction("cvlint: Apply all safe fixes", FIX_ALL, edit=edit))
    return actions


def _is_among(kind: str, wanted: Sequence[str]) -> bool:
    return any(f"{kind}.".startswith(f"{each}.") for each in wanted)


def _quick_fixes(
    review: Review, document: Document, uri: str, place: types.Range
) -> list[types.CodeAction]:
    fixes, ignores = [], []
    for shown in review.shown:
        finding = shown.source
        if finding is None or shown.uri != uri or not meet(shown.diagnostic.range, place):
            continue
        for rank, fix in enumerate(finding.fixes()):
            title = f"{fix.title[:1].upper()}{fix.title[1:]} ({finding.code})"
            edit = _workspace_edit(review.buffer, fix.edits)
            # Editors apply a preferred fix without showing it.
            is_preferred = fix.safe and rank == 0
            fixes.append(
                types.CodeAction(title, QUICK_FIX, [shown.diagnostic], is_preferred, edit=edit)
            )
        # Engine notices, such as CV002, cannot be suppressed with an ignore comment.
        if find_rule(finding.code).check:
            edit = _workspace_edit(review.buffer, [ignore_edit(document, finding)])
            title = f"Ignore {finding.code} on this line"
            ignores.append(types.CodeAction(title, QUICK_FIX, [shown.diagnostic], edit=edit))
    return fixes + ignores


def _differences(before: Document, after: Document) -> Iterator[Edit]:
    """A line diff, so that the cursor and the markers on unchanged lines do not move."""
    for cell in before.cells:
        old, new = _rows(before, cell.number), _rows(after, cell.number)
        for tag, first, end, new_first, new_end in SequenceMatcher(None, old, new).get_opcodes():
            if tag != "equal":
                span = Span(before.path, cell.number, Position(first + 1, 1), Position(end + 1, 1))
                yield Edit(span, "".join(new[new_first:new_end]))


def _rows(document: Document, cell: int | None) -> list[str]:
    *ended, last = document.lines(cell)
    return [*(f"{row}\n" for row in ended), last]


def _workspace_edit(buffer: Buffer, edits: Iterable[Edit]) -> types.WorkspaceEdit:
    by_text = defaultdict(list)
    for span, new_text in edits:
        text = buffer.code[span.cell]
        edit = types.TextEdit(text.range_of(span), new_text.replace("\n", text.line_end))
        by_text[text].append(edit)
    return types.WorkspaceEdit(
        document_changes=[
            types.TextDocumentEdit(
                types.OptionalVersionedTextDocumentIdentifier(text.uri, text.version), text_edits
            )
            for text, text_edits in by_text.items()
        ]
    )
