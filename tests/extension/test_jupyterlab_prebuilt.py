"""The committed labextension is the one that its sources build."""

import json
import subprocess
import sys
from pathlib import Path

EXTENSION = Path(__file__).parents[2] / "extension" / "jupyterlab"


def test_sources_are_unchanged_since_the_build():
    current = subprocess.check_output([sys.executable, EXTENSION / "sources_hash.py"], text=True)
    stored = (EXTENSION / "prebuilt.sha256").read_text()
    assert current == stored, "run `npm run build` in extension/jupyterlab, and commit its output"


def test_manifest_names_a_bundle_that_is_there():
    manifest = json.loads((EXTENSION / "prebuilt" / "package.json").read_text())
    assert (EXTENSION / "prebuilt" / manifest["jupyterlab"]["_build"]["load"]).is_file()
