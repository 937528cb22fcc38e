"""The entry points that jupyter-lsp loads. tests/editors/ runs them in real Jupyter."""

import subprocess
from importlib.metadata import entry_points


def registered_spec():
    return entry_points(group="jupyter_lsp_spec_v1")["cvlint"].load()(None)["cvlint"]


def test_spec_leaves_python_to_the_users_own_language_server():
    assert "python" not in registered_spec()["languages"]


def test_server_starts_without_running_modules_in_jupyters_folder(tmp_path):
    for module in "json", "argparse", "cvlint":
        (tmp_path / f"{module}.py").write_text("raise SystemExit('the module was run')")
    command = [*registered_spec()["argv"], "--version"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
