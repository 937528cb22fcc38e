"""Ends a real `cvlint check --fix` while its workers are busy."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from scratch_project import install_rules, script

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")

FILES = 40
PATIENCE = 60
# Enough text for the run to repay two workers.
SOURCE = script("apple") + "#" * 10_000 + "\n"
LAUNCHER = """\
import sys
from cvlint.cli import main, pool
pool.START_METHOD = sys.argv.pop(1)
sys.exit(main.main())
"""
# Holds each worker in the middle of its first file, until there is a file named `go`.
GATE_RULE = """\
import multiprocessing, os, pathlib, time
from cvlint import Level, rule

@rule("TOY199", "toy-gate", Level.ADVICE)
def gate(trace):
    if multiprocessing.parent_process():
        pathlib.Path(f"{os.getpid()}.worker").touch()
        while not os.path.exists("go"):
            time.sleep(0.01)
    return []
"""


@pytest.fixture(params=["fork", "spawn"])
def busy_run(request, toy, monkeypatch):
    site = install_rules(toy, monkeypatch, "gate_rule")
    (site / "gate_rule.py").write_text(GATE_RULE)
    for number in range(FILES):
        toy.write(f"{number}.py", SOURCE)
    run = subprocess.Popen(
        [sys.executable, "-c", LAUNCHER, request.param, "check", "--fix", "--jobs=2"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | {"PYTHONPATH": toy.python_path},
        start_new_session=True,
        # A shell's background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        deadline = time.monotonic() + PATIENCE
        while len(list(toy.root.glob("*.worker"))) < 2:
            assert run.poll() is None and time.monotonic() < deadline
            time.sleep(0.01)
        yield run
    finally:
        if not run.stdout.closed:
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)
            run.communicate()


def fixed(project):
    return sum(path.read_text() != SOURCE for path in project.root.glob("*.py"))


@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_workers_end_with_a_killed_run(toy, busy_run, name):
    before = fixed(toy)
    busy_run.send_signal(signal.Signals[name])
    # The output ends only when every process that holds it has ended.
    busy_run.communicate(timeout=PATIENCE)
    assert busy_run.returncode == -signal.Signals[name]
    assert fixed(toy) == before == 1


def test_workers_start_no_further_file_after_an_interrupt(toy, busy_run):
    busy_run.send_signal(signal.SIGINT)
    with pytest.raises(subprocess.TimeoutExpired):
        busy_run.wait(timeout=0.5)
    toy.write("go", "")
    output, _ = busy_run.communicate(timeout=PATIENCE)
    assert (busy_run.returncode, output) == (130, b"")
    assert fixed(toy) == 3  # one by the main process, and the one that each worker had begun
