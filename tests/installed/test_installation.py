import json
import subprocess
import sys

import pytest


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", *map(str, arguments), "--quiet"], check=True)


def message(content):
    body = json.dumps({"jsonrpc": "2.0", **content})
    return f"Content-Length: {len(body)}\r\n\r\n{body}".encode()


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_both_commands_work_outside_the_checkout(clone, workspace, tmp_path, kind):
    source = f"git+{clone.as_uri()}"
    if kind == "wheel":
        pip("wheel", "--no-deps", "--wheel-dir", tmp_path, clone)
        [source] = tmp_path.glob("*.whl")
    commands = tmp_path / "environment/bin"
    subprocess.run([sys.executable, "-m", "venv", commands.parent], check=True)
    pip("--python", commands / "python", "install", "--no-compile", source)

    check = subprocess.run([commands / "cvlint", "check"], cwd=workspace, capture_output=True)
    assert (check.returncode, check.stderr) == (1, b"")
    assert b"warning[CV102]" in check.stdout

    capabilities = {"notebookDocument": {"synchronization": {}}}
    initialize = {"id": 1, "method": "initialize", "params": {"capabilities": capabilities}}
    talk = [initialize, {"id": 2, "method": "shutdown"}, {"method": "exit"}]
    server = subprocess.run(
        [commands / "cvlint-server"],
        cwd=workspace,
        input=b"".join(map(message, talk)),
        capture_output=True,
        timeout=120,
    )
    assert b"notebookDocumentSync" in server.stdout
