"""The installed command skips most of Python's shutdown, and must lose nothing by it."""

from scratch_project import install_rules, script

FAREWELL = 'import atexit\natexit.register(print, "farewell", end="")\n'


def test_the_exit_handler_of_a_rule_runs_and_is_heard(toy, monkeypatch):
    toy.write("train.py", script("apple"))
    expected = toy.check()
    (install_rules(toy, monkeypatch, "farewell") / "farewell.py").write_text(FAREWELL)
    done = toy.spawn("check")
    assert (done.returncode, done.stdout.decode()) == (1, f"{expected.out}farewell")


def test_a_usage_error_keeps_its_status(project):
    done = project.spawn("chek")
    assert done.returncode == 2
    assert b"snapshot" in done.stderr
