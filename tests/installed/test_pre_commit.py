import os
import subprocess
import sys

import yaml

from scratch_project import notebook


def test_the_hook_checks_and_fixes_scripts_and_notebooks(clone, workspace, tmp_path):
    script = workspace / "my code/train.py"
    mistake = script.read_text(encoding="utf-8")
    (workspace / "train.ipynb").write_text(notebook(mistake))
    (workspace / "old.py").write_text(mistake, encoding="utf-8")
    (workspace / "cvlint.toml").write_text('exclude = ["old.py"]')

    def run_hook(*args):
        hooks = [{"id": "cvlint", "args": list(args)}]
        settings = {"repos": [{"repo": str(clone), "rev": "v0.1", "hooks": hooks}]}
        (workspace / ".pre-commit-config.yaml").write_text(yaml.dump(settings))
        subprocess.run(["git", "add", "."], cwd=workspace, check=True)
        return subprocess.run(
            [sys.executable, "-m", "pre_commit", "run", "--all-files"],
            cwd=workspace,
            env={**os.environ, "PRE_COMMIT_HOME": str(tmp_path / "home")},
            capture_output=True,
            text=True,
        )

    checked = run_hook()
    assert checked.returncode == 1, checked.stdout
    assert "my code/train.py:8:6" in checked.stdout
    assert "train.ipynb:cell 2:8:6" in checked.stdout
    assert "old.py" not in checked.stdout

    assert "files were modified by this hook" in run_hook("--fix").stdout
    assert "StratifiedKFold(" in script.read_text(encoding="utf-8")
    assert "StratifiedKFold(" in (workspace / "train.ipynb").read_text()
    assert run_hook().returncode == 0
