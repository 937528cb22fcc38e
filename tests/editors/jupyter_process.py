"""A real Jupyter server on loopback, which shares no settings with the user's."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

from editors.browser import PATIENCE_MS

SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},
    # On a busy machine pylsp needs more than the default second.
    "@jupyterlab/completer-extension:manager": {"providerTimeout": PATIENCE_MS},
}


def eventually(condition):
    """Wait for `condition` to return something true, and return that."""
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not (result := condition()):
        assert time.monotonic() < deadline, f"{condition.__qualname__} never came true"
        time.sleep(0.2)
    return result


def python_of(environment):
    """One of the environments that `tests/editors/run` installs."""
    return Path(os.environ["CVLINT_EDITOR_TOOLS"], environment, "bin", "python")


class JupyterProcess:
    def __init__(self, home, config="", app="jupyterlab", python=sys.executable):
        self.home, self.command = home, [python, "-m", app]
        self.root = home / "root folder"
        self.root.mkdir()
        (home / "elsewhere").mkdir()
        (home / "jupyter_server_config.py").write_text(config)
        (home / "labconfig").mkdir()
        (home / "labconfig" / "page_config.json").write_text('{"buildCheck": false}')
        for plugin, values in SETTINGS.items():
            path = home / "settings" / f"{plugin.replace(':', '/')}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        self.token = os.urandom(16).hex()
        self.port = 0
        self.log = home / "jupyter.log"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def environment(self):
        folders = {
            "JUPYTER_CONFIG_DIR": self.home,
            "JUPYTER_DATA_DIR": self.home / "data",
            "JUPYTER_RUNTIME_DIR": self.home / "runtime",
            "JUPYTERLAB_SETTINGS_DIR": self.home / "settings",
            "JUPYTERLAB_WORKSPACES_DIR": self.home / "workspaces",
            "IPYTHONDIR": self.home / "ipython",
        }
        return os.environ | {name: str(path) for name, path in folders.items()}

    def start(self):
        options = [
            "--allow-root",
            "--no-browser",
            "--ServerApp.log_level=WARN",
            "--ServerApp.ip=127.0.0.1",
            f"--ServerApp.port={self.port}",
            f"--ServerApp.root_dir={self.root}",
            "--ServerApp.base_url=/user/ada/",
            f"--IdentityProvider.token={self.token}",
            "--LabApp.expose_app_in_browser=True",
            "--JupyterNotebookApp.expose_app_in_browser=True",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ]
        with self.log.open("a") as log:
            self.process = psutil.Popen(
                [*self.command, *options],
                cwd=self.home / "elsewhere",
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stderr=log,
            )
        self.port = eventually(self._listening_port)
        self.url = f"http://127.0.0.1:{self.port}/user/ada"

    def stop(self):
        processes = [self.process, *self.process.children(recursive=True)]
        self.process.terminate()
        _, alive = psutil.wait_procs(processes, timeout=10)
        for process in alive:
            process.kill()

    def language_server(self):
        """The running cvlint process, if there is one."""
        for child in self.process.children():
            try:
                if "cvlint_server" in child.cmdline():
                    return child
            except psutil.NoSuchProcess:
                continue
        return None

    def _listening_port(self):
        assert self.process.poll() is None, f"Jupyter did not start:\n{self.log.read_text()}"
        sockets = self.process.net_connections()
        return next((each.laddr.port for each in sockets if each.status == "LISTEN"), None)
