"""A saved table stands for a query, a loader or a step, and the steps after it are replayed."""

import re

import numpy as np
import pandas as pd
import pytest

SCRIPT = """\
import pandas as pd
import warehouse
from sklearn.model_selection import KFold, cross_val_score
from sklearn.svm import SVC

{loading}
df = df[df["hours"] < 50]
folds = KFold(5, shuffle={shuffle})
print(cross_val_score(SVC(), df[["hours"]], df["failed"], cv=folds, scoring="f1"))
"""
FLIGHTS = pd.DataFrame({"hours": np.arange(1000) * 37 % 100, "failed": np.arange(1000) % 19 == 0})
RARE = f"only {FLIGHTS.failed[FLIGHTS.hours < 50].sum()} of 500 rows"
ORIGINS = {
    "read_sql": 'df = pd.read_sql("SELECT * FROM flights", warehouse.connect())',
    "read_sql_query": "df = pd.read_sql_query(warehouse.QUERY, warehouse.connect())",
    "load_flights": "df = warehouse.load_flights(2024)",
}


def write(project, loading, entry="", shuffle=True):
    project.write("train.py", SCRIPT.format(loading=loading, shuffle=shuffle))
    project.write("cvlint.toml", entry)
    FLIGHTS.to_parquet(project.root / "extract.parquet")


@pytest.mark.parametrize("loading", ORIGINS.values())
def test_an_entry_without_a_path_stands_for_the_scripts_origin(project, loading):
    write(project, loading, '[[data]]\nused-in = "train.py"\nfile = "extract.parquet"\n')
    assert RARE in project.check().out


@pytest.mark.parametrize(
    "loading",
    [*ORIGINS.values(), 'df = pd.read_csv("raw.csv").explode("hours")'],
)
def test_coverage_prints_the_entry_and_the_snapshot_outlives_the_extract(project, loading):
    write(project, loading)
    project.write("raw.csv", "hours,failed\n1,0\n")
    assert RARE not in project.check().out
    entry = re.search(r"`(data = .*?)`", project.run("coverage").out)[1]
    project.write("cvlint.toml", entry)
    project.run("snapshot")
    with_extract = project.check("--require-data")
    assert RARE in with_extract.out and "CV00" not in with_extract.out
    (project.root / "extract.parquet").unlink()
    assert project.check("--require-data") == with_extract


def test_an_extract_serves_one_call_only(project):
    loading = 'other = warehouse.load("a")\ndf = warehouse.load("b")'
    entry = '[[data]]\nused-in = "*.py"\nfile = "extract.parquet"\ncall = \'{}\'\n'
    write(project, loading, entry.format("load"))
    assert RARE not in project.check().out
    write(project, loading, entry.format('*load("b")'))
    assert RARE in project.check().out


def test_a_cloud_path_may_have_an_extract_in_another_format(project):
    entry = '[[data]]\npath = "s3://*"\nfile = "extract.parquet"\n'
    write(project, 'df = pd.read_csv("s3://fleet/flights.csv", sep=";", storage_options={})', entry)
    assert RARE in project.check().out


@pytest.mark.parametrize(
    ("query", "is_sorted"),
    [
        ("SELECT * FROM flights ORDER BY failed", True),
        ("select hours, f.broken as failed from `a.b` f where x > @x order by 2 desc", True),
        ("SELECT hours, broken AS failed FROM flights WHERE a = %(a)s ORDER BY broken", True),
        ("SELECT *, RANK() OVER (ORDER BY failed) FROM flights", False),
        ("SELECT * FROM flights -- ORDER BY failed", False),
        ("SELECT * FROM flights ORDER BY RANDOM()", False),
        ("ORDER BY ((", False),
    ],
)
def test_a_querys_own_order_is_evidence(project, query, is_sorted):
    write(project, f"df = pd.read_sql({query!r}, warehouse.connect())", shuffle=False)
    outcome = project.check()
    assert ("CV101" in outcome.out, outcome.err) == (is_sorted, "")


def saved_as(folder, form):
    """Writes the flights, and returns code that reads them."""
    if form == "feather":
        FLIGHTS.to_feather(folder / "f.feather")
        return 'df = pd.read_feather("f.feather")'
    if form == "json lines":
        FLIGHTS.assign(tags=[[1]] * 1000).to_json(folder / "f.jsonl", orient="records", lines=True)
        return 'df = pd.read_json("f.jsonl", lines=True)'
    FLIGHTS.to_parquet(folder / "parts", partition_cols=["failed"] if form == "hive" else ["hours"])
    (folder / "parts/_SUCCESS").touch()
    return 'df = pd.read_parquet("parts")'


@pytest.mark.parametrize("form", ["feather", "json lines", "hive", "parts"])
def test_further_formats(project, form):
    write(project, saved_as(project.root, form))
    assert RARE in project.check().out


def test_the_arrays_of_an_archive(project):
    np.savez_compressed(project.root / "f.npz", X=np.zeros((1000, 2, 2)), y=FLIGHTS.failed)
    code = SCRIPT.format(loading='import numpy as np\ndata = np.load("f.npz")', shuffle=True)
    code = code.replace('df[["hours"]], df["failed"]', 'data["X"], data["y"]')
    project.write("train.py", code.replace('df = df[df["hours"] < 50]', ""))
    assert "only 53 of 1,000 rows" in project.check().out


def test_a_folder_of_class_folders(project):
    for name, images in (("sound", 200), ("cracked", 10)):
        for number in range(images):
            project.write(f"images/{name}/{number}.png", "")
    project.write("images/sound/notes.txt", "")
    loading = 'from torchvision.datasets import ImageFolder\nimages = ImageFolder("images")'
    code = SCRIPT.format(loading=loading, shuffle=True)
    code = code.replace('df[["hours"]], df["failed"]', "images, images.targets")
    project.write("train.py", code.replace('df = df[df["hours"] < 50]', ""))
    out = project.check().out
    assert "only 10 of 210 rows" in out and "cracked" not in out
