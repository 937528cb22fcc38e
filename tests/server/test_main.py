import json
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

SERVER = [sys.executable, "-P", "-m", "cvlint_server"]


def test_version_is_what_the_extension_probes_for(tmp_path):
    (tmp_path / "argparse.py").write_text("raise SystemExit('a workspace file was run')")
    result = subprocess.run([*SERVER, "--version"], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, f"cvlint-server {version('cvlint')}\n")


def test_the_extension_has_the_version_of_the_wheel_that_it_carries():
    manifest = Path(__file__).parents[2] / "extension" / "vscode" / "package.json"
    assert json.loads(manifest.read_text())["version"] == version("cvlint")


def initialize_and_hang_up(capabilities):
    params = {"capabilities": capabilities}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params})
    message = f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
    result = subprocess.run([*SERVER, "--stdio"], input=message, capture_output=True, timeout=120)
    assert (result.returncode, result.stderr) == (0, b"")
    return json.loads(result.stdout.partition(b"\r\n\r\n")[2])["result"]


def test_it_ends_when_the_editor_goes_away():
    assert initialize_and_hang_up({})["serverInfo"]["name"] == "cvlint"


def test_it_asks_for_the_saves_of_scripts_and_notebooks():
    server = initialize_and_hang_up({"notebookDocument": {"synchronization": {}}})["capabilities"]
    assert server["textDocumentSync"]["save"] and server["notebookDocumentSync"]["save"]
