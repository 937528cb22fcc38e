import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types

from cvlint import Position
from cvlint_server.text import ProtocolText

# Only CR and LF end a line, and the emoji is two UTF-16 units.
lines = st.text("a é😀\f\x85\u2028", max_size=5)


def changed(source, start, end, new):
    place = types.Range(types.Position(*start), types.Position(*end))
    return (
        ProtocolText("", source)
        .changed(types.TextDocumentContentChangePartial(place, new), 2)
        .source
    )


@settings(derandomize=True, deadline=None)
@given(st.lists(lines, max_size=3), lines, lines, lines, st.sampled_from(["\n", "\r\n", "\r"]))
def test_a_change_lands_where_the_editor_made_it(above, before, old, after, line_end):
    head = "".join(line + line_end for line in above) + before
    start, end = (
        (len(above), len(each.encode("utf-16-le")) // 2) for each in (before, before + old)
    )
    assert changed(head + old + after, start, end, "new") == head + "new" + after
    position = ProtocolText("", head + old + after).position_of(
        Position(len(above) + 1, len(before) + 1)
    )
    assert position == types.Position(*start)


@pytest.mark.parametrize(
    ("place", "expected"), [((0, 99), "ab!\r\ncd"), ((1, 99), "ab\r\ncd!"), ((7, 0), "ab\r\ncd!")]
)
def test_a_position_past_the_end_means_the_end(place, expected):
    assert changed("ab\r\ncd", place, place, "!") == expected
