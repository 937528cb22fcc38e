"""A real code-server on loopback with the extension installed, and nothing of the user's."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path

from editors.jupyter_process import eventually

EXTENSION = Path(__file__).parents[2] / "extension" / "vscode"
SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    # A suggestion that arrives late would take the next Enter.
    "editor.quickSuggestions": {"other": "off"},
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
OPTIONS = [
    "--bind-addr=127.0.0.1:0",
    "--auth=none",
    "--disable-getting-started-override",
    "--disable-proxy",
    "--disable-telemetry",
    "--disable-update-check",
    "--ignore-last-opened",
]


def build_extension():
    for command in (["ci", "--no-audit", "--no-fund"], ["run", "package"]):
        subprocess.run(["npm", *command], cwd=EXTENSION, stdout=sys.stderr, check=True)
    return EXTENSION / "cvlint.vsix"


class CodeServer:
    def __init__(self, home, vsix):
        self.home = home
        self.extensions = [Path(shutil.copy(vsix, home)).name]
        self.executable = Path(os.environ["CVLINT_CODE_SERVER"])
        self.workspace = home / "my project"
        self.workspace.mkdir()
        # The only programs on its PATH, so that each test decides what the extension can find.
        self.programs = home / "programs"
        self.programs.mkdir()
        for name in ("dirname", "readlink", "uname"):
            (self.programs / name).symlink_to(shutil.which(name))

    def write_settings(self, scope, settings):
        path = self.home / "data" / scope / "settings.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings))

    def add_extension(self, manifest, script):
        required = {"version": "1.0.0", "engines": {"vscode": "^1.91.0"}, "main": "main.js"}
        self.extensions.append(f"{manifest['name']}.vsix")
        with zipfile.ZipFile(self.home / self.extensions[-1], "w") as vsix:
            vsix.writestr("extension/package.json", json.dumps(required | manifest))
            vsix.writestr("extension/main.js", script)

    @contextmanager
    def running(self, settings=(), trusted=True, environment=()):
        """Gives the address of the workspace."""
        self.write_settings("User", SETTINGS | dict(settings))
        environment = {
            **os.environ,
            "PATH": f"{self.programs}{os.pathsep}{self.executable.parent}",
            "EXTENSIONS_GALLERY": "{}",
            # Otherwise it takes PATH from a login shell.
            "VSCODE_CLI": "1",
            **{f"XDG_{kind}_HOME": str(self.home / kind) for kind in ("CONFIG", "DATA")},
            **dict(environment),
        }
        folders = ["--user-data-dir=data", "--extensions-dir=extensions"]
        command = [self.executable, *folders]
        shared = {"cwd": self.home, "env": environment}
        installs = [f"--install-extension={name}" for name in self.extensions]
        subprocess.run([*command, *installs], stdout=sys.stderr, check=True, **shared)

        log = self.home / "code-server.log"
        command += [*OPTIONS, *(["--disable-workspace-trust"] if trusted else [])]
        with log.open("w") as output:
            process = subprocess.Popen(
                command, stdout=output, stderr=output, start_new_session=True, **shared
            )
        try:
            address = eventually(lambda: re.search(r"http://127\.0\.0\.1:\d+/", log.read_text()))
            yield f"{address[0]}?folder={self.workspace}"
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
