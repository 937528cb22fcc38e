"""Withholds an action's edit until the user picks it.

VS Code pays no heed to the versions in a code action, and its menu stays open when the file is
reloaded from disk. An editor that can ask for the edit later gets it only if the text is the same.
"""

from __future__ import annotations

from collections import OrderedDict
from itertools import count
from weakref import ref

from lsprotocol import types

from cvlint_server.buffers import Buffer, Buffers

_MOST_OFFERS_KEPT = 1000


def can_resolve_edits(capabilities: types.ClientCapabilities) -> bool:
    actions = capabilities.text_document and capabilities.text_document.code_action
    if not actions or not actions.data_support or not actions.resolve_support:
        return False
    return "edit" in actions.resolve_support.properties


class Offers:
    def __init__(self, buffers: Buffers) -> None:
        self._buffers = buffers
        self._tickets = count()
        self._edits: OrderedDict[object, tuple[ref[Buffer], types.WorkspaceEdit | None]]
        self._edits = OrderedDict()

    def withhold(self, action: types.CodeAction, buffer: Buffer) -> None:
        action.data = ticket = next(self._tickets)
        self._edits[ticket] = ref(buffer), action.edit
        action.edit = None
        if len(self._edits) > _MOST_OFFERS_KEPT:
            self._edits.popitem(last=False)

    def redeem(self, action: types.CodeAction) -> types.WorkspaceEdit | None:
        if action.data not in self._edits:
            return None
        offered_for, edit = self._edits[action.data]
        return edit if offered_for() in self._buffers.by_uri.values() else None
