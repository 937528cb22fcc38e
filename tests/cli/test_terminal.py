import json
import os
import pty

import pytest

from cvlint.cli import terminal
from scratch_project import script


def on_a_terminal(toy, *options, **env):
    ours, theirs = pty.openpty()
    toy.spawn("check", "--output-format=concise", *options, stdout=theirs, TERM="xterm", **env)
    os.close(theirs)
    with open(ours, "rb", buffering=0) as screen:
        return screen.read(4096)


def test_colour_follows_the_terminal_and_no_color(toy):
    toy.write("a.py", script("apple"))
    assert b"\x1b[" in on_a_terminal(toy)
    plain = on_a_terminal(toy, NO_COLOR="1") + toy.spawn("check").stdout
    assert plain.count(b"warning[TOY101]: apple") == 2
    assert b"\x1b" not in plain
    assert "\x1b[" in toy.check("--color=always").out


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_on_a_terminal_and_is_wiped(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(terminal, "_SECONDS_BEFORE_PROGRESS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: is_terminal)
    assert list(terminal.with_progress("a", 1)) == ["a"]
    line = "Checked 1 of 1 files"
    assert capsys.readouterr().err == (f"\r{line}\r{' ' * len(line)}\r" if is_terminal else "")


def test_a_cp1252_pipe_loses_nothing(toy):
    toy.write("é.py", script("hostile"))
    text = toy.spawn("check", PYTHONIOENCODING="cp1252")
    assert (text.returncode, text.stderr) == (1, b"")
    assert "é.py:5:1" in text.stdout.decode("cp1252")
    assert rb"\u65e5\u672c" in text.stdout
    data = toy.spawn("check", "--output-format=json", PYTHONIOENCODING="cp1252").stdout
    assert json.loads(data)[0]["message"].endswith("日本")


def test_a_closed_pipe_is_no_traceback(toy):
    toy.write("a.py", script("apple"))
    reader, writer = os.pipe()
    os.close(reader)
    done = toy.spawn("check", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (2, b"")
