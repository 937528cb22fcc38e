import os
from pathlib import Path

import pytest

from cvlint import ConfigError, Overrides, Session
from scratch_project import script


def config_of(path, **overrides):
    return Session(Overrides(**overrides)).config_for(path)


def test_the_nearest_configuration_counts_alone(project):
    project.write("pyproject.toml", "[tool.cvlint]\nmax-fits = 1\nread-data = false\n")
    project.write("a/pyproject.toml", "[project]\nname = 'about-cvlint'\n")
    project.write("b/cvlint.toml", "max-fits = 2\n")
    project.write("b/pyproject.toml", "[tool.cvlint]\nmax-fits = 3\n")
    a, b = (config_of(project.root / folder / "x.py") for folder in "ab")
    assert (a.max_fits, a.data.read_data) == (1, False)
    assert (b.max_fits, b.data.read_data) == (2, True)


def test_overrides_win(project):
    project.write("cvlint.toml", "max-fits = 1\n")
    other = project.write("ci/other.toml", "max-fits = 2\n")
    file = project.root / "x.py"
    assert config_of(file, max_fits=5).max_fits == 5
    assert config_of(file, config=other).max_fits == 2
    assert config_of(file, isolated=True).max_fits is None


def test_the_root_is_git_then_the_configuration_then_the_working_folder(project):
    project.write("a/cvlint.toml", "")
    assert config_of(project.root / "a/b/x.py").root == project.root
    (project.root / ".git").rmdir()
    assert config_of(project.root / "a/b/x.py").root == project.root / "a"
    assert config_of(project.root / "c/d/x.py").root == project.root
    outside = project.root.parent / "elsewhere"
    assert config_of(outside / "x.py").root == outside


def test_data_settings_start_at_the_configuration(project):
    project.write(
        "a/pyproject.toml",
        '[tool.cvlint]\ndata-roots = ["../../shared"]\n[[tool.cvlint.data]]\npath = "s3://x/*"\n'
        'used-in = "*.py"\nfile = "x.csv"\ngroups = ["tail"]\ntime = "day"\n',
    )
    data = config_of(project.root / "a/x.py").data
    assert data.data_roots == (project.root.parent / "shared",)
    [entry] = data.entries
    assert (entry.base, entry.path, entry.used_in) == (project.root / "a", "s3://x/*", "*.py")
    assert (entry.file, entry.groups, entry.time) == ("x.csv", ("tail",), "day")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("selct = []", "unknown key `selct`; the nearest is `select`"),
        ("max_fits = 3", "unknown key `max_fits`; the nearest is `max-fits`"),
        ("[[data]]\npath = 'a'\ngroup = ['b']", "in data entry 1; the nearest is `groups`"),
        ("[[data]]\ngroups = ['b']", "data entry 1 needs `path` or `used-in`"),
        ("[[data]]\nused-in = '!'", "`used-in` in data entry 1 must be"),
        ("[[data]]\npath = 'a'\nfile = ''", "`file` in data entry 1 must be a string that is not"),
        ("[data]\npath = 'a'", "`data` must be a list of tables"),
        ("select = 'CV101'", "`select` must be a list of strings"),
        ("max-fits = true", "`max-fits` must be a whole number above 0"),
        ("max-fits = 0", "`max-fits` must be a whole number above 0"),
        ("read-data = 'no'", "`read-data` must be true or false"),
        ("per-file-ignores = {a = 'CV101'}", "`per-file-ignores` must be a table"),
        ('data-roots = ["a\\u0000"]', "`data-roots` must be a list of strings"),
        ("[tool.cvlint]", "without [tool.cvlint]"),
        ("select = [", "invalid TOML"),
        pytest.param("a = " + "[" * 5000, "nested too deeply", id="deep"),
        pytest.param("#" * 2**21, "over the limit of 1 MiB", id="large"),
        ("select = []".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_configuration_names_its_file_and_the_cause(project, content, cause):
    file = project.write("cvlint.toml", content)
    with pytest.raises(ConfigError) as raised:
        config_of(project.root / "x.py")
    assert raised.value.path == file
    assert str(raised.value).startswith(f"{file}: ")
    assert cause in str(raised.value)


def test_a_named_pipe_is_not_opened(project):
    os.mkfifo(project.root / "cvlint.toml")
    with pytest.raises(ConfigError, match="not a regular file"):
        config_of(project.root / "x.py")


def test_a_named_configuration_must_exist_and_have_the_table(project):
    project.write("pyproject.toml", "[project]\n")
    for name, cause in (("gone.toml", "No such file"), ("pyproject.toml", "no .tool.cvlint.")):
        with pytest.raises(ConfigError, match=cause):
            config_of(project.root / "x.py", config=Path(name))


def test_a_file_as_notepad_saves_it(project):
    project.write("cvlint.toml", "\ufeff# caf\u00e9\r\nmax-fits = 7\r\n")
    assert config_of(project.root / "x.py").max_fits == 7


def test_a_bad_configuration_costs_only_its_own_files(toy):
    toy.write("bad/cvlint.toml", "selct = []")
    for name in ("bad/a.py", "bad/b.py", "good.py"):
        toy.write(name, script("apple"))
    outcome = toy.check("--output-format=json", "bad/a.py", "bad/b.py", "good.py")
    assert outcome.status == 2
    assert [each["filename"] for each in outcome.json] == ["good.py"]
    assert outcome.err.count("unknown key") == 1


def test_a_session_sees_a_new_configuration_once_it_is_told(project):
    session, file = Session(), project.root / "x.py"
    assert project.root / "cvlint.toml" in session.config_for(file).candidates
    session.forget(project.write("cvlint.toml", "exclude = ['x.py']"))
    assert session.is_excluded(file)
