"""Hovers and inlay hints: a finding's rule page, an evaluation's plan and its count of fits."""

from __future__ import annotations

from lsprotocol import types

from cvlint import find_rule, page
from cvlint_server.review import Review
from cvlint_server.text import meet


def hover(params: types.HoverParams, review: Review) -> types.Hover | None:
    uri, point = params.text_document.uri, types.Range(params.position, params.position)
    topics = [
        (shown.diagnostic.range, page(find_rule(str(shown.diagnostic.code))))
        for shown in review.shown
        if shown.diagnostic.code and shown.uri == uri and meet(shown.diagnostic.range, point)
    ]
    if not topics:
        return None
    markdown = "\n\n---\n\n".join(dict.fromkeys(text for _, text in topics))
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, markdown), topics[0][0])
