"""Which stages are brought in, how often they run, and what a bad one costs."""

import itertools
import shlex
from collections import Counter

import pytest
import yaml

from cvlint import Document, Session, read_document
from cvlint.engine.stages import graph
from cvlint.engine.stages.stage import Stage
from cvlint.project.index import Index
from scratch_project import REPOSITORY
from stage_scripts import (
    EVALUATE,
    FIT,
    HEAD,
    LEAK,
    LEAKY_PREPARE,
    LOAD,
    PIPELINE,
    SCORE,
    SPLIT,
    TRAIN,
    mistakes,
    write_all,
)

LEAKY = {**PIPELINE, "prepare.py": LEAKY_PREPARE}
HOOK = shlex.split(yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())[0]["entry"])[
    2:
]
BALANCE = HEAD + "def balance(X, y):\n    return SMOTE().fit_resample(X, y)\n"
MAIN = f"""{HEAD}from helper import balance
{LOAD}X, y = balance(df.drop(columns="y"), df["y"])
A, B, a, b = train_test_split(X, y, stratify=y, random_state=0)
print(LogisticRegression().fit(A, a).score(B, b))
"""
TUNER = f"""{HEAD}class Tuner:
    def run(self, train):
        search = GridSearchCV(LogisticRegression(), {{"C": [1, 2]}})
        search.fit(train.drop(columns="y"), train["y"])
        print("score", search.best_score_)
        self.model = search.best_estimator_
"""


@pytest.fixture
def runs(monkeypatch):
    counted = Counter()

    def run(stage, *arguments, original=Stage.run):
        counted[stage.path.name] += 1
        original(stage, *arguments)

    monkeypatch.setattr(Stage, "run", run)
    return counted


def origins(session, path):
    found = session.analyze(read_document(path)).diagnostics
    return [(each.code, each.level, (each.origin or each.span).path.name) for each in found]


def test_the_order_of_the_checks_changes_nothing(project):
    write_all(project, {**LEAKY, "wrong.py": EVALUATE.replace("test.csv", "train.csv")})
    paths = sorted(project.root.glob("*.py"))
    alone = {path: origins(Session(), path) for path in paths}
    assert {each[0] for found in alone.values() for each in found} == {"CV202", "CV205"}
    for order in list(itertools.permutations(paths))[::5]:
        session = Session()
        assert {path: origins(session, path) for path in order} == alone


def test_a_helper_is_checked_as_its_caller_uses_it(project):
    write_all(project, {"helper.py": BALANCE, "main.py": MAIN})
    assert mistakes(project, "helper.py") == mistakes(project) == ["helper.py CV203"]


def test_a_component_is_not_checked_with_unknown_arguments(project):
    project.write("tuner.py", TUNER)
    call = f"{HEAD}from tuner import Tuner\n{LOAD}{SPLIT}tuner = Tuner()\ntuner.run(train)\n"
    project.write("main.py", call)
    assert mistakes(project, "tuner.py") == ["tuner.py CV301"]
    project.write("main.py", f"{call}model = tuner.model\n{SCORE}")
    assert project.found("tuner.py") == project.found() == []


JUDGE = f"{HEAD}def judge(model, test):\n    {SCORE}"


@pytest.mark.parametrize(("step", "codes"), [("", []), (LEAK, ["CV202"])])
def test_a_callers_mistake_is_shown_at_the_score_that_it_spoils(project, step, codes):
    main = f"{HEAD}from judge import judge\n{LOAD}{step}{SPLIT}{FIT}judge(model, test)\n"
    write_all(project, {"judge.py": JUDGE, "main.py": main})
    assert origins(Session(), project.root / "judge.py") == [
        (it, "advice", "main.py") for it in codes
    ]
    assert mistakes(project) == [f"main.py {code}" for code in codes]
    assert lost_because(project, "judge.py") == ""


def test_a_generic_base_class_is_followed(project):
    base = f"{HEAD}class Base(Generic[T]):\n    def cut(self, df):\n        {SPLIT}"
    base += "        return train, test\nclass Parts(Base[pd.DataFrame]):\n    pass\n"
    study = f"{HEAD}from base import Parts\n{LOAD}{LEAK}train, test = Parts().cut(df)\n{FIT}{SCORE}"
    write_all(project, {"base.py": base, "study.py": study})
    assert mistakes(project, "study.py") == ["study.py CV202"]


def test_a_unit_test_is_no_entry_point(project):
    write_all(project, {"helper.py": BALANCE, "tests/test_helper.py": MAIN})
    assert project.found("helper.py") == []


def test_a_component_keeps_its_fix(project):
    body = (
        "    print(cross_val_score(LogisticRegression(), X, y, cv=KFold(5, shuffle=True)).mean())\n"
    )
    imports = "from sklearn.model_selection import KFold, cross_val_score\n"
    project.write("cvlint.toml", 'select = ["ALL"]\n')
    project.write("helper.py", f"{HEAD}{imports}def study(X, y):\n{body}")
    project.write("main.py", f'{HEAD}from helper import study\n{LOAD}study(df[["a"]], df["y"])\n')
    assert ".std(" in project.check("--diff", "--unsafe-fixes", "helper.py").out


def test_a_scaler_that_stays_in_an_earlier_stage_gives_a_finding_without_a_fix(project):
    scaling = (
        "from sklearn.preprocessing import StandardScaler\nscaler = StandardScaler()\n"
        'model = LogisticRegression().fit(scaler.fit_transform(train.drop(columns="y")), train.y)\n'
    )
    write_all(project, {**PIPELINE, "train.py": TRAIN.replace(FIT, scaling)})
    assert mistakes(project) == ["evaluate.py CV204"]
    assert project.check("--diff", "--unsafe-fixes").out == ""


def test_the_hook_checks_what_a_changed_module_bears_on(project):
    parts = "def parts(df):\n    return df, df.sample(frac=0.2, random_state=0)\n"
    main = f"{HEAD}from helper import parts\n{LOAD}train, test = parts(df)\n{FIT}{SCORE}"
    write_all(project, {"helper.py": parts, "main.py": main, "other.py": MAIN})
    assert mistakes(project, "helper.py") == []
    assert mistakes(project, *HOOK, "helper.py") == ["main.py CV205"]


def test_the_hook_checks_the_readers_of_changed_settings_and_the_stages_after_them(project):
    path = 'yaml.safe_load(open("params.yaml"))["fit_on"]'
    train = "import yaml\n" + TRAIN.replace('"data/train.csv"', path)
    write_all(project, {**PIPELINE, "train.py": train, "params.yaml": "fit_on: raw.csv\n"})
    project.write("other.yaml", "a: 1\n")
    assert mistakes(project, *HOOK, "params.yaml") == ["evaluate.py CV205"]
    assert project.found(*HOOK, "other.yaml") == []


def test_only_what_bears_on_a_file_is_run_and_a_shared_stage_once(project, runs):
    write_all(project, PIPELINE)
    for n in range(6):
        project.write(f"train_{n}.py", TRAIN.replace("model.joblib", f"model_{n}.joblib"))
    project.found("evaluate.py")
    assert runs.keys() == PIPELINE.keys()
    runs.clear()
    project.found()
    assert runs["prepare.py"] == 1
    assert max(runs.values()) <= 2


def test_a_keystroke_neither_scans_nor_runs_the_earlier_stages(project, runs, monkeypatch):
    write_all(project, LEAKY)
    session, path = Session(), project.root / "evaluate.py"
    first = session.analyze(Document.script(path, EVALUATE))
    assert {project.root / "prepare.py", project.root / "train.py"} <= first.dependencies
    runs.clear()
    monkeypatch.setattr(Index, "_read", None)
    monkeypatch.setattr(Index, "_rescan", None)
    second = session.analyze(Document.script(path, EVALUATE + "x = 1\n"))
    assert [each.code for each in second.diagnostics] == ["CV202"]
    assert runs == {"evaluate.py": 1}


def test_a_session_notices_a_changed_stage(project):
    write_all(project, LEAKY)
    session, path = Session(), project.root / "evaluate.py"
    assert origins(session, path)
    project.write("prepare.py", LEAKY_PREPARE.replace(LEAK, ""))
    assert origins(session, path) == []


def lost_because(project, name="study.py"):
    entries = project.run("coverage", "--output-format=json", name).json
    return " ".join(each["reason"] for each in entries if each["state"] == "not-followed")


STUDY = HEAD + 'df = pd.read_csv("clean.csv")\n' + LEAK + SPLIT + FIT + SCORE
CLEAN = HEAD + LOAD + 'df.to_csv("clean.csv")\n'


def test_a_circle_costs_only_its_links(project):
    write_all(project, {"study.py": STUDY + 'df.to_csv("raw.csv")\n', "clean.py": CLEAN})
    assert mistakes(project, "study.py") == mistakes(project) == ["study.py CV202"]
    assert "feed each other in a circle" in lost_because(project)


@pytest.mark.parametrize(
    ("neighbour", "reason"),
    [
        (CLEAN.replace("df.to_csv(", "df.to_csv(,"), "only followed in part"),
        (CLEAN + "#" * graph.LARGEST_NEIGHBOUR, "too large"),
    ],
    ids=["broken", "huge"],
)
def test_a_bad_neighbour_costs_only_its_link(project, neighbour, reason):
    write_all(project, {"study.py": STUDY, "clean.py": neighbour})
    assert mistakes(project, "study.py") == ["study.py CV202"]
    assert reason in lost_because(project)


def test_an_endless_chain_is_cut(project, monkeypatch):
    monkeypatch.setattr(graph, "MOST_STAGES", 3)
    for n in range(5):
        target = f"step_{n - 1}.csv" if n else "clean.csv"
        project.write(f"s{n}.py", f'{HEAD}pd.read_csv("step_{n}.csv").to_csv("{target}")\n')
    project.write("study.py", STUDY)
    assert "more than 3 stages" in lost_because(project)


@pytest.mark.parametrize(("count", "is_cut"), [(2, False), (3, True)])
@pytest.mark.parametrize(
    "other", [f"import study\n{HEAD}study.judge(model, df)\n", EVALUATE], ids=["callers", "readers"]
)
def test_coverage_names_the_limit_on_related_stages(project, monkeypatch, other, count, is_cut):
    monkeypatch.setattr(graph, "MOST_STAGES", 2)
    write_all(project, {f"other_{n}.py": other for n in range(count)})
    project.write("study.py", JUDGE + (PIPELINE["prepare.py"] if other == EVALUATE else ""))
    assert ("more than 2 scripts" in lost_because(project)) is is_cut


def test_a_split_that_a_later_stage_repeats_is_listed_there(project):
    study = f'{HEAD}{LOAD}{SPLIT}{FIT}joblib.dump(model, "model.joblib")\n'
    project.write("study.py", study)
    assert "no score on them" in lost_because(project)
    project.write("later.py", f'{HEAD}{LOAD}{SPLIT}model = joblib.load("model.joblib")\n{SCORE}')
    assert lost_because(project) == ""


def test_a_package_of_the_same_name_brings_in_no_caller(project, runs):
    write_all(project, {"old/helper.py": BALANCE, "helper/__init__.py": BALANCE, "main.py": MAIN})
    assert project.found("old/helper.py") == []
    assert runs.keys() == {"helper.py"}


def test_a_caller_may_reach_the_helper_through_sys_path(project):
    write_all(
        project,
        {"lib/helper.py": BALANCE, "main.py": f"import sys\nsys.path.append('lib')\n{MAIN}"},
    )
    assert mistakes(project, "lib") == ["lib/helper.py CV203"]


def test_a_script_that_reads_the_file_and_writes_others_of_its_type_is_not_run(project, runs):
    report = HEAD + 'train = pd.read_csv("data/train.csv")\ntrain.to_csv(sys.argv[1] + ".csv")\n'
    report += 'train.to_json(f"{train.shape}")\n'
    write_all(project, {**PIPELINE, "report.py": report})
    project.found("evaluate.py")
    assert runs.keys() == PIPELINE.keys()


def test_a_file_of_unknown_name_brings_in_only_the_writers_of_its_folder(project, runs):
    path = 'os.path.join("clean", os.environ["NAME"])'
    clean = f"import os\n{HEAD}{LOAD}{LEAK}df.to_csv({path})\n"
    study = f"import os\n{HEAD}df = pd.read_csv({path})\n{SPLIT}{FIT}{SCORE}"
    write_all(project, {"study.py": study, "writer.py": clean, "other.py": PIPELINE["prepare.py"]})
    assert mistakes(project, "study.py") == ["study.py CV202"]
    assert runs.keys() == {"study.py", "writer.py"}
