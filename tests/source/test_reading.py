import json
import os
from pathlib import Path

import pytest

from cvlint.errors import SourceError
from cvlint.source.document import Cell
from cvlint.source.limits import MAX_CODE_SIZE, MAX_NOTEBOOK_SIZE
from cvlint.source.notebook.layout import file_line
from cvlint.source.reading import decode_document, read_document


def notebook(content, indent=1):
    return decode_document(Path("a.ipynb"), json.dumps(content, indent=indent).encode())


def code(source, **fields):
    return {"cell_type": "code", "source": source, **fields}


def cause(path):
    with pytest.raises(SourceError) as caught:
        read_document(path)
    assert str(caught.value).startswith(f"{path}: ")
    return caught.value.cause


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("é = 1\r\n", "utf-8"),
        ("é = 1\n", "utf-8-sig"),
        ("#!/bin/python\n# -*- coding: latin-1 -*- é\né = 1\n", "latin-1"),
        ("# coding: shift_jis\r表 = 1\r", "shift_jis"),
        ("# é\ra\ropen(b, encoding='ascii')\r", "utf-8"),
    ],
)
def test_a_script_is_decoded_as_python_does(text, encoding):
    assert decode_document(Path("a.py"), text.encode(encoding)).cells == (Cell(None, text),)


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("a.py", b"\x89PNG\0\0", "a binary file"),
        ("a.py", "a".encode("utf-16"), "UTF-16"),
        ("a.py", b"a\r\nb\r\n\xe9", "line 3 is not valid UTF-8"),
        ("a.py", b"# coding: klingon\n", "unknown encoding: klingon"),
        ("a.py", b"# coding: hex\n", "names hex"),
        ("a.ipynb", b'{\n"cells": [,]}', "invalid JSON at line 2, column 11"),
        ("a.ipynb", b'{\n<<<<<<< HEAD\n"cells": []', "merge conflict at line 2"),
        ("a.ipynb", b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        ("a.ipynb", b"[]", "not a notebook"),
        ("a.ipynb", b'{"cells": [1]}', "not a notebook"),
        ("a.ipynb", b'{"cells": [{"cell_type": "code", "source": [1]}]}', "cell 1 is not text"),
        ("a.ipynb", b'{"nbformat": 5, "cells": []}', "format 5 is newer"),
        pytest.param("a.ipynb", b"[" * 1_000_000, "nested too deeply", id="deep"),
    ],
)
def test_bad_content_names_its_cause(tmp_path, name, data, expected):
    (tmp_path / name).write_bytes(data)
    assert expected in cause(tmp_path / name)


def test_what_is_not_a_file_names_its_cause(tmp_path):
    os.mkfifo(tmp_path / "pipe.py")
    (tmp_path / "loop.py").symlink_to("loop.py")
    assert cause(tmp_path / "missing.py") == "no such file"
    assert cause(tmp_path / "pipe.py") == "a named pipe, not a regular file"
    assert cause(tmp_path / "loop.py") == "symbolic links form a loop"
    assert cause(tmp_path) == "a folder, not a regular file"


@pytest.mark.skipif(os.geteuid() == 0, reason="the superuser can read any file")
def test_an_unreadable_file_names_its_cause(tmp_path):
    (tmp_path / "a.py").touch(mode=0)
    assert cause(tmp_path / "a.py") == "permission denied"


@pytest.mark.parametrize(
    ("name", "limit"), [("a.py", MAX_CODE_SIZE), ("a.ipynb", MAX_NOTEBOOK_SIZE)]
)
def test_a_file_past_the_limit_is_refused(tmp_path, name, limit):
    with open(tmp_path / name, "wb") as file:
        file.truncate(limit + 1)
    assert "larger than the limit" in cause(tmp_path / name)


def test_images_do_not_count_as_code():
    bulk = "a" * (MAX_CODE_SIZE + 1)
    image = {"output_type": "display_data", "data": {"image/png": bulk, "text/plain": "<Figure>"}}
    assert notebook({"cells": [code("a", outputs=[image])]}).cells == (Cell(1, "a"),)
    with pytest.raises(SourceError, match="more code than the limit"):
        notebook({"cells": [code(bulk)]})


def test_code_cells_keep_their_numbers_counts_and_plain_outputs():
    outputs = [
        {"output_type": "stream", "name": "stdout", "text": ["0.9", "5"]},
        {"output_type": "stream", "name": "stderr", "text": "a warning"},
        {"output_type": "stream", "name": "stdout", "text": "1\n"},
        {"output_type": "execute_result", "data": {"text/plain": ["(3, 4)"], "text/html": "<p>"}},
        {"output_type": "error", "traceback": ["no"]},
        None,
    ]
    cells = [
        {"cell_type": "markdown", "source": "# Title"},
        code(["a\n", "b"], execution_count=4, outputs=outputs),
        code("SELECT 1", metadata={"vscode": {"languageId": "sql"}}),
        code("c", execution_count=None, metadata=None),
    ]
    expected = (Cell(2, "a\nb", 4, ("0.951\n", "(3, 4)")), Cell(4, "c"))
    assert notebook({"cells": cells}).cells == expected


@pytest.mark.parametrize("source", [["a\n", "b"], ["a", "b"], "a\nb"])
def test_old_formats_are_read(source):
    outputs = [{"output_type": "pyout", "text": ["1"]}]
    cell = {"cell_type": "code", "input": source, "prompt_number": 2, "outputs": outputs}
    sheets = [{"cells": [{"cell_type": "heading", "source": "T"}]}, {"cells": [cell]}]
    assert notebook({"nbformat": 3, "worksheets": sheets}).cells == (Cell(2, "a\nb", 2, ("1",)),)


@pytest.mark.parametrize(
    ("metadata", "is_python"),
    [
        ({"kernelspec": {"language": "R"}}, False),
        ({"language_info": {"name": "julia"}}, False),
        ({"language_info": {"name": "pyspark"}}, True),
        ({"kernelspec": {"name": "mine", "language": ""}}, True),
    ],
)
def test_other_kernels_are_skipped(metadata, is_python):
    assert bool(notebook({"metadata": metadata, "cells": [code("a")]}).cells) == is_python


@pytest.mark.parametrize("indent", [None, 1, 4])
@pytest.mark.parametrize(
    "source", [["one\n", "\n", "three"], ["one\n\n", "thr", "ee\n"], "one\n\nthree"]
)
def test_a_row_is_found_in_the_saved_file(indent, source):
    content = {"cells": [{"cell_type": "raw", "source": ["x\n", "y"]}, code(source)]}
    document = notebook(content, indent)
    lines = json.dumps(content, indent=indent).split("\n")
    assert "one" in lines[file_line(document, 2, 1) - 1]
    assert "thr" in lines[file_line(document, 2, 3) - 1]
