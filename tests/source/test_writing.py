import errno
import json
import os

import pytest

from cvlint.errors import SourceError
from cvlint.source.document import Document
from cvlint.source.reading import decode_document, read_document
from cvlint.source.span import Edit, Position, Span
from cvlint.source.writing import encode_document, write_document


def with_line(document, line="new\n"):
    """The document with a line before row 2 of its last cell."""
    span = Span(document.path, document.cells[-1].number, Position(2, 1), Position(2, 1))
    return document.edited([Edit(span, line)])


def fix(path, line="new\n"):
    document = read_document(path)
    write_document(document, with_line(document, line))


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.py").write_bytes(b"a\nb\n")
    return tmp_path / "a.py"


def assert_refused(path, reason, write):
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    with pytest.raises(SourceError, match=f"not written: .*{reason}"):
        write()
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before


@pytest.mark.parametrize(
    ("first", "new", "rest"),
    [
        (b"\xef\xbb\xbfa\r\n", b"\xc3\xa9\r\n", b"b"),
        (b"# coding: latin-1\r", b"\xe9\r", b"'\xfc'\r"),
        (b"a \t\r\n", b"\xc3\xa9\n", b"\x0cb\nc\r\n"),
    ],
)
def test_a_script_keeps_its_other_bytes(path, first, new, rest):
    path.write_bytes(first + rest)
    fix(path, "é\n")
    assert path.read_bytes() == first + new + rest


@pytest.mark.parametrize(
    ("key", "old", "new"),
    [
        ("source", ["a\n", "b"], ["a\n", "é\n", "b"]),
        ("source", ["a\n"], ["a\n", "é\n"]),
        ("source", ["a\r\n", "b"], ["a\r\n", "é\r\n", "b"]),
        ("source", "a\\n\nb", "a\\n\né\nb"),
        ("source", ["a\nb"], ["a\né\nb"]),
        ("input", ["a", "b"], ["a", "é", "b"]),
    ],
)
@pytest.mark.parametrize(
    "style",
    [{"indent": 1, "ensure_ascii": False}, {"indent": "\t"}, {}, {"separators": (",", ":")}],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_notebook_is_saved_as_its_writer_would(tmp_path, key, old, new, style, line_end):
    def saved(source):
        decoy = {"cell_type": "markdown", "source": old, "metadata": {"source": "ü"}}
        cells = [decoy, {"id": "x", "cell_type": "code", "outputs": [{"n": 1e-07}], key: source}]
        content = {"cells": cells} if key == "source" else {"worksheets": [{"cells": cells}]}
        return json.dumps(content, **style).replace("\n", line_end).encode()

    path = tmp_path / "a.ipynb"
    path.write_bytes(saved(old))
    fix(path, "é\n")
    assert path.read_bytes() == saved(new)


def test_unchanged_lines_keep_their_escapes(tmp_path):
    data = rb'{"cells": [{"cell_type": "code", "source": "a \u003c b\nc \/ d"}]}'
    document = decode_document(tmp_path / "a.ipynb", data)
    assert encode_document(document, with_line(document)) == data.replace(rb"\nc", rb"\nnew\nc")


def test_modes_and_symbolic_links_stay(path):
    path.chmod(0o750)
    link = path.with_name("link.py")
    link.symlink_to(path.name)
    fix(link)
    assert link.is_symlink()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"a\nnew\nb\n", 0o750)
    assert sorted(path.parent.iterdir()) == [path, link]


def test_a_hard_link_is_not_cut(path):
    path.with_name("twin.py").hardlink_to(path)
    assert_refused(path, "hard links", lambda: fix(path))


def test_a_read_only_file_is_refused(path):
    path.chmod(0o444)
    assert_refused(path, "read-only", lambda: fix(path))


@pytest.mark.parametrize("load", [read_document, lambda path: Document.script(path, "a\nb\n")])
def test_a_file_changed_meanwhile_is_refused(path, load):
    document = load(path)
    path.write_bytes(b"a\nc\n")
    assert_refused(path, "changed after", lambda: write_document(document, with_line(document)))


def test_a_change_during_the_write_is_kept(path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: path.write_bytes(b"theirs"))
    with pytest.raises(SourceError, match="changed after"):
        fix(path)
    assert path.read_bytes() == b"theirs"


def test_a_full_disk_leaves_the_original(path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    assert_refused(path, "the disk is full", lambda: fix(path))


def test_text_that_the_encoding_would_damage_is_refused(path):
    path.write_bytes(b"# coding: ascii\na\n")
    assert_refused(path, "a character that ascii lacks", lambda: fix(path, "é\n"))
    # This code page has two spellings of one character.
    path.write_bytes(b"# coding: cp932\n'\x87\x90'\n")
    assert_refused(path, "would change other bytes", lambda: fix(path))
