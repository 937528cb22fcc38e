import os
import re
import subprocess
import sys

import yaml


def test_the_shell_steps_of_the_action_annotate_a_workspace(clone, workspace, tmp_path):
    action = yaml.safe_load((clone / "action.yml").read_text())
    values = {f"inputs.{name}": each["default"] for name, each in action["inputs"].items()}
    values["steps.python.outputs.python-path"] = sys.executable

    def run(step):
        env = {"RUNNER_TEMP": str(tmp_path), "GITHUB_ACTION_PATH": str(clone)}
        for name, text in step["env"].items():
            env[name] = re.sub(r"\$\{\{ (.*?) \}\}", lambda found: values[found[1]], text)
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        return subprocess.run(
            command, cwd=workspace, env=os.environ | env, capture_output=True, text=True
        )

    _, install, check = action["runs"]["steps"]
    installed = run(install)
    assert installed.returncode == 0, installed.stderr
    checked = run(check)
    assert checked.returncode == 1
    assert "file=my code/train.py,line=8" in checked.stdout

    values |= {"inputs.paths": "my code\n", "inputs.args": "--ignore CV102\n--exclude $(>ran)"}
    assert run(check).returncode == 0
    assert not (workspace / "ran").exists()
