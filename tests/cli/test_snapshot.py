import shutil

import pandas as pd
import pytest

from scratch_project import CASES

SNAPSHOT = "cvlint-snapshot.json"


@pytest.fixture(autouse=True)
def _flights(project):
    shutil.copy(CASES / "textbook/flights.csv", project.root)
    shutil.copy(CASES / "textbook/rare-labels-in-file.py", project.root / "train.py")


def codes(project, *options):
    return [each.split()[1] for each in project.found(*options)]


def test_a_machine_without_the_data_agrees_with_one_that_has_it(project):
    with_data = project.check()
    assert "CV102" in with_data.out
    assert project.run("snapshot") == (
        0,
        f"Saved the counts for 1 source file in {SNAPSHOT}.\n",
        "",
    )
    saved = project.read(SNAPSHOT)
    assert project.check() == with_data
    (project.root / "flights.csv").unlink()
    assert project.check("--require-data") == with_data
    assert project.run("snapshot").status == 0
    assert project.read(SNAPSHOT) == saved


def test_a_stale_snapshot_is_advice_until_it_is_renewed(project):
    project.run("snapshot")
    project.write("flights.csv", "".join(project.read("flights.csv").splitlines(True)[:-100]))
    assert "CV003" in codes(project)
    project.run("snapshot")
    assert "CV003" not in codes(project)


def test_a_snapshot_of_other_code_does_not_pass_for_the_data(project):
    project.run("snapshot")
    (project.root / "flights.csv").unlink()
    project.write("train.py", project.read("train.py").replace('.csv")', '.csv").dropna()'))
    outcome = project.check("--require-data")
    assert outcome.status == 1
    assert "the snapshot was taken for other code" in outcome.out
    assert "1 evaluation (1 without the data)" in outcome.out


def test_missing_data_is_counted_explained_and_can_be_required(project):
    (project.root / "flights.csv").unlink()
    outcome = project.check("--verbose")
    assert outcome.status == 0
    assert "1 evaluation (1 without the data)" in outcome.out
    assert "train.py: no evidence from flights.csv: the file does not exist" in outcome.err
    assert codes(project, "--require-data") == ["CV004"]
    assert project.check("--require-data").status == 1
    assert "there is no data for 1 evaluation" in project.run("snapshot").err


def test_rows_of_unknown_origin_count_as_without_data_but_cannot_be_required(project):
    project.write("train.py", project.read("train.py").replace('"flights.csv"', "input()"))
    outcome = project.check("--verbose", "--require-data")
    assert outcome.status == 0
    assert "1 evaluation (1 without the data)" in outcome.out
    assert "no-data: the rows that `read_csv` gives come from no file" in outcome.err


def test_the_secret_in_a_url_is_not_printed(project):
    url = "https://user:secret@data.invalid/flights.csv?token=secret"
    project.write("train.py", project.read("train.py").replace("flights.csv", url))
    outcome = project.check("--verbose", "--require-data", "--output-format=json")
    assert [each["code"] for each in outcome.json] == ["CV004"]
    assert "secret" not in outcome.out + outcome.err


@pytest.mark.parametrize("command", ["check", "snapshot"])
def test_a_damaged_snapshot_is_named_and_kept(project, command):
    project.write(SNAPSHOT, "<<<<<<<")
    outcome = project.run(command)
    assert outcome.status == 2
    assert outcome.err.count(f"{SNAPSHOT}: invalid JSON") == 1
    assert project.read(SNAPSHOT) == "<<<<<<<"


def spoil(project):
    project.write("flights.csv", project.read("flights.csv").replace(",", ";"))


def test_a_file_that_is_here_decides_even_if_it_is_of_no_use(project):
    project.run("snapshot")
    spoil(project)
    assert codes(project) == ["CV003"]
    stale, missing = project.check("--require-data", "--output-format=json").json
    assert (stale["code"], missing["code"]) == ("CV003", "CV004")
    for each in (stale, missing):
        assert "the file lacks the column `" in each["message"]
        assert each["help"].startswith("check the file")


def test_the_snapshot_does_not_vouch_for_a_file_of_no_use(project):
    sound = project.read("flights.csv")
    spoil(project)
    outcome = project.run("snapshot")
    assert "0 source files" in outcome.out and "there is no data for 1 evaluation" in outcome.err
    saved = project.read(SNAPSHOT)
    assert codes(project, "--require-data") == ["CV004"]
    (project.root / "flights.csv").unlink()
    assert codes(project, "--require-data") == ["CV004"]
    assert "when the snapshot was taken" in project.check("--require-data").out
    project.run("snapshot")
    assert project.read(SNAPSHOT) == saved
    project.write("flights.csv", sound)
    assert codes(project, "--require-data") == ["CV003", "CV102"]


def test_gaps_in_the_labels_are_explained_with_and_without_the_file(project):
    table = pd.read_csv(project.root / "flights.csv")
    table.loc[:2, "failed"] = None
    project.write("flights.csv", table.to_csv(index=False))
    project.run("snapshot")
    outcome = project.check("--verbose", "--require-data")
    assert outcome.status == 0
    assert "flights.csv: 3 rows have a gap in the labels" in outcome.err
    (project.root / "flights.csv").unlink()
    assert project.check("--verbose", "--require-data") == outcome


@pytest.mark.parametrize("declaration", ['groups = ["vibraton"]', 'time = "vibraton"'])
def test_a_misspelt_column_in_the_configuration_is_an_error(project, declaration):
    project.write("cvlint.toml", f'[[data]]\npath = "flights.csv"\n{declaration}\n')
    outcome = project.check()
    assert outcome.status == 2
    assert "`vibraton`, which is not in flights.csv" in outcome.err
    assert "cvlint.toml" in outcome.err and "the nearest is `vibration`" in outcome.err
    assert project.check("--no-data").status < 2


@pytest.mark.parametrize(
    "making",
    [
        "flights = flights.assign(fleet=flights.index // 10)",
        'flights = flights.merge(pd.read_csv("aircraft.csv"), on="tail")',
        'flights = flights.join(pd.read_csv("aircraft.csv"))',
        'flights = pd.concat([flights, pd.read_csv("aircraft.csv")], axis=1)',
        "flights.columns = flights.columns.str.lower()",
        "flights = flights.rename(columns=str.lower)",
        "flights[input()] = 1",
    ],
)
def test_a_declared_column_that_the_code_may_make_is_accepted(project, making):
    project.write("cvlint.toml", '[[data]]\npath = "flights.csv"\ngroups = ["fleet"]\n')
    project.write("train.py", project.read("train.py").replace("X, y =", f"{making}\nX, y ="))
    assert project.check().status < 2
