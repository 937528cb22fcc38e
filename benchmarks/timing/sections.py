"""One function for each group of rows."""

from __future__ import annotations

import re
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import editing

import cvlint
from timing import downloads, inputs
from timing.clock import Command, CommandFailed, best_costs, best_cpu_times
from timing.growth import FILES, GROWTHS, Growth
from timing.table import Row, duration, heading, ratio, speed_up
from timing.workloads import Workload, experiments, workloads

MEGABYTE = 1_000_000
BARE_PARSE = """\
import pathlib, sys, libcst
for file in pathlib.Path(sys.argv[1]).rglob("*.py"):
    try:
        libcst.parse_module(file.read_bytes())
    except libcst.ParserSyntaxError:
        pass
"""
# Start-up is most of a small check, and varies by more than the rest takes.
SECOND_CHECK = """\
import sys, time
from cvlint.cli.main import main
first, second, *flags = sys.argv[1:]
for folder in (first, second):
    sys.argv[1:] = ["check", "--jobs=1", folder, *flags]
    start = time.process_time()
    status = main()
print(time.process_time() - start, file=sys.stderr)
sys.exit(status)
"""
MODELLING_IMPORT = re.compile(
    rb"(?:import|from) (?:sklearn|torch|keras|tensorflow|xgboost|lightgbm)"
)
# What ten times the work may cost, and what still counts as no more at all.
MOST_GROWTH, NO_GROWTH = 12, 1.15


class Setup(NamedTuple):
    # The ML scripts, or None for the example galleries.
    scripts: Path | None
    # A folder of projects, and a script that reads what other scripts of its project save.
    projects: Path
    last_stage: Path
    cache: Path
    scratch: Path
    rounds: int


class Peer(NamedTuple):
    """Static checks only: whatever runs code or uses the network is behind other flags."""

    name: str
    version: str
    arguments: Sequence[str]
    statuses: Sequence[int] = (0, 1)
    # It finds no scripts in a folder by itself.
    needs_names: bool = False


MLGUARD = Peer("mlguard-lint", "0.1.1", ["."])
LEAKPROOF = Peer("ml-leakproof", "0.2.0rc2", ["check", "--allow-partial", "."])
WALDEAN = Peer("waldean", "0.6.0", ["check", "--keep-going"], (0, 1, 2), needs_names=True)
TIMELEAK = Peer("timeleak", "0.1.0", ["."])


def _cvlint(folder: Path, *arguments: str) -> Command:
    return Command([Path(sysconfig.get_path("scripts"), "cvlint"), *arguments], folder, (0, 1))


def _python(code: str, *arguments: str | Path) -> Command:
    """Started away from the inputs, which hold modules named like the standard library's."""
    return Command([sys.executable, "-P", "-c", code, *arguments], Path(__file__).parent)


def _bare_parse(folder: Path) -> Command:
    return _python(BARE_PARSE, folder)


def _against(setup: Setup, peer: Peer, folder: Path, ours: Command, least: float | None) -> Row:
    work, name = "`check --no-data`, wall", f"{peer.name} {peer.version}"
    names = sorted(file.name for file in folder.glob("*.py")) if peer.needs_names else []
    try:
        program = downloads.tool(setup.cache, peer.name, peer.version)
        command = Command([program, *peer.arguments, *names], folder, peer.statuses)
        theirs, own = best_costs([command, ours], setup.rounds)
    except subprocess.CalledProcessError:
        return Row(work, against=f"{name} could not be installed")
    except CommandFailed as error:
        print(error, file=sys.stderr)
        return Row(work, against=f"{name} did not finish")
    return speed_up(work, own.wall, name, theirs.wall, least)


def _copy_scripts(setup: Setup) -> Path:
    source = setup.scripts or downloads.gallery_scripts(setup.cache)
    return inputs.copy_scripts(source.rglob("*.py"), setup.scratch / "scripts")


def scripts(setup: Setup) -> Iterator[Row]:
    copy = partial(_copy_scripts, setup)
    folder = copy()
    yield heading(f"ML scripts: {inputs.size_of(folder)}")
    check = _cvlint(folder, "check", "--no-data")
    bare, ours = best_costs([_bare_parse(folder), check], setup.rounds)
    yield ratio("`check --no-data`, CPU", ours.cpu, "bare parse", bare.cpu, 1.5)
    for peer, least in ((MLGUARD, 2), (LEAKPROOF, 2), (WALDEAN, 10), (TIMELEAK, None)):
        yield _against(setup, peer, folder, check, least)
    peak = ours.megabytes
    yield Row("Peak memory", f"{peak:.0f} MB", target="< 300 MB", is_met=peak < 300)
    for flags in (["--fix"], ["--fix", "--unsafe-fixes"]):
        fix = _cvlint(folder, "check", "--no-data", *flags)._replace(prepare=copy)
        [fixing] = best_costs([fix], min(setup.rounds, 2))
        yield ratio(f"`{' '.join(flags)}`, CPU", fixing.cpu, "`check`", ours.cpu)


def repositories(setup: Setup) -> Iterator[Row]:
    django, library = setup.scratch / "django", setup.scratch / "library"
    inputs.copy_tree(downloads.django_source(setup.cache), django / "django")
    # timeleak would pass over `venv`.
    left_out = ["site-packages", "test", "tests", "idle_test", "venv"]
    inputs.copy_tree(Path(sysconfig.get_path("stdlib")), library, left_out)
    for name, folder in (("Django", django), ("The standard library, less its tests", library)):
        yield heading(f"{name}: {inputs.size_of(folder)}")
        check = _cvlint(folder, "check", "--no-data")
        ours, bare = best_costs([check, _bare_parse(folder)], setup.rounds)
        yield ratio("`check --no-data`, CPU", ours.cpu, "bare parse", bare.cpu, 0.1)
        yield _against(setup, TIMELEAK, folder, check, 2)


def _modelling_scripts(folder: Path) -> Iterator[Path]:
    return (file for file in folder.rglob("*.py") if MODELLING_IMPORT.search(file.read_bytes()))


def projects(setup: Setup) -> Iterator[Row]:
    folder = setup.scratch / "projects"
    copy = partial(inputs.copy_projects, setup.projects, folder)
    count = len(list(copy().iterdir()))
    yield heading(f"Whole projects: {count}, with {inputs.size_of(folder)} of scripts")
    check = _cvlint(folder, "check", "--no-data")
    bare, ours = best_costs([_bare_parse(folder), check], min(setup.rounds, 2))
    yield ratio("`check --no-data`, CPU", ours.cpu, "bare parse", bare.cpu, 1.5)
    apart = inputs.copy_scripts(_modelling_scripts(folder), setup.scratch / "apart")
    commands = [_bare_parse(apart), _cvlint(apart, "check", "--no-data")]
    parsed, checked = best_costs(commands, setup.rounds)
    work = f"Their ML scripts apart ({inputs.size_of(apart)}), CPU"
    yield ratio(work, checked.cpu, "bare parse", parsed.cpu, 1.5)
    for words in (["coverage"], ["check", "--no-data", "--fix"]):
        [cost] = best_costs([_cvlint(folder, *words)._replace(prepare=copy)], 1)
        yield ratio(f"`{' '.join(words)}`, CPU", cost.cpu, "`check`", ours.cpu)
    plans = best_costs([_cvlint(each, "plan", ".") for each in folder.iterdir()], 1)
    yield ratio("`plan` on each folder, CPU", sum(it.cpu for it in plans), "`check`", ours.cpu)
    root = cvlint.Session().config_for(setup.last_stage).root
    hook_run = _cvlint(
        root, "check", "--no-data", "--force-exclude", "--affected", str(setup.last_stage)
    )
    staged, start = best_costs([hook_run, _python("import libcst")], setup.rounds)
    yield ratio("The hook on a last stage, wall", staged.wall, "`import libcst`", start.wall)


def hook(setup: Setup) -> Iterator[Row]:
    yield heading("One file, wall")
    folder = inputs.data_project(setup.scratch / "hook", MEGABYTE // 10)
    texts = {"plain.py": inputs.PLAIN_SCRIPT, "study.py": "".join(experiments(range(4)))}
    inputs.project(folder, texts)
    commands = [
        _python("pass"),
        _cvlint(folder, "check", "plain.py"),
        _python("import libcst"),
        _cvlint(folder, "check", "study.py"),
        _cvlint(folder, "plan", "study.py"),
        _python("import sys, libcst, pandas; pandas.read_csv(sys.argv[1])", folder / "flights.csv"),
        _cvlint(folder, "check", "train_0.py"),
    ]
    times = (cost.wall for cost in best_costs(commands, 3 * setup.rounds))
    start, plain, libcst, study, plan, read, with_data = times
    yield ratio("No ML code", plain, "`python -c pass`", start)._replace(
        result=f"+ {duration(plain - start)}", target="≤ + 50 ms", is_met=plain - start <= 0.05
    )
    yield ratio("200 lines of ML code, with a finding", study, "`import libcst`", libcst, 2)
    yield ratio("`plan` on that file", plan, "`check`", study)
    yield ratio(
        "Reading a 100 kB CSV", with_data, "importing libcst and pandas, and the read", read, 1.3
    )


def evidence(setup: Setup) -> Iterator[Row]:
    """In this process, since importing pandas takes longer than the read, and varies more."""
    import pandas

    yield heading("Evidence from a CSV file, CPU after imports")
    small = inputs.data_project(setup.scratch / "small", 10 * MEGABYTE)
    large = inputs.data_project(setup.scratch / "large", 100 * MEGABYTE, scripts=10)
    actions = [
        partial(pandas.read_csv, large / "flights.csv"),
        partial(cvlint.check, large / "train_0.py"),
        partial(cvlint.check, large),
        partial(cvlint.check, small),
    ]
    read, one, ten, tenth = best_cpu_times(actions, 2 * setup.rounds)
    yield ratio("A check that reads 100 MB", one, "`read_csv`", read, 1)
    yield ratio("Ten scripts that use that file", ten, "one", one, 1.5)
    yield ratio("Ten times the rows", one, "10 MB", tenth, MOST_GROWTH)


def _second_check(scratch: Path, growth: Growth, size: int) -> Command:
    """Follows a check of the smallest input, which pays for the imports."""
    folders = {count: Path(tempfile.mkdtemp(dir=scratch)) for count in (1, size)}

    def write() -> None:
        for count, folder in folders.items():
            (inputs.project(folder, growth.files(count)) / ".git").mkdir(exist_ok=True)

    command = _python(SECOND_CHECK, *folders.values(), *growth.flags)
    return command._replace(statuses=(0, 1), prepare=write, times_itself=True)


def scaling(setup: Setup) -> Iterator[Row]:
    yield heading("Ten times the input, CPU in one process beyond start-up")
    for growth in GROWTHS:
        sizes = (growth.count, 10 * growth.count)
        commands = [_second_check(setup.scratch, growth, size) for size in sizes]
        small, large = best_costs(commands, setup.rounds)
        fewer = growth.count * growth.units_each
        work = f"{10 * fewer:,} {growth.unit}"
        yield ratio(work, large.cpu, f"{fewer:,}", small.cpu, MOST_GROWTH)
        if growth is FILES:
            yield _memory(f"Peak memory, {work}", large.megabytes, f"{fewer}", small.megabytes)


def server(setup: Setup) -> Iterator[Row]:
    yield heading("The language server, wall, 95th percentiles")
    generated = workloads()
    documents = map(cvlint.read_document, _copy_scripts(setup).iterdir())
    text = max((document.cells[0].text for document in documents), key=len)
    real = Workload(f"the largest ML script ({len(text.splitlines()):,} lines)", [text])
    stage = editing.read_workload(
        setup.last_stage, cvlint.Session().config_for(setup.last_stage).root
    )
    rows = sum(len(cell.splitlines()) for cell in stage.cells)
    stage = stage._replace(name=f"a project's last stage ({rows:,} lines)")
    for work in (*generated, real, stage):
        most = 1 / 3 if work in generated else None
        took = editing.measure_latency(work, keystrokes=20 * setup.rounds)
        row = ratio(f"An edit, {work.name}", took.edit / 1000, "parse", took.parse / 1000, most)
        yield row if most else row._replace(target="≤ 50 ms", is_met=took.edit <= 50)
        if work is generated[0]:
            yield Row("Hover", duration(took.hover / 1000))
            yield Row("Code actions", duration(took.code_actions / 1000))
            yield Row("An edit just after code actions", duration(took.later_edit / 1000))
            yield Row("From launch to first diagnostics", duration(took.first_diagnostics / 1000))
    short = Workload("50-line script", ["".join(experiments([0]))])
    first, *_, last = editing.measure_memory(short)
    yield _memory(f"Memory after 10,000 edits, {short.name}", last, "after 2,000", first)
    paste = editing.measure_paste(short, "".join(experiments(range(1, 1_000))))
    yield Row("Undoing a 2 MB paste while it is analysed", duration(paste.early_undo / 1000))
    work = "Memory after that paste is analysed and undone"
    yield _memory(work, paste.megabytes_after, "before", paste.megabytes_before)


def _memory(work: str, later: float, other: str, earlier: float) -> Row:
    growth = later / earlier
    measured, against = f"{later:.0f} MB", f"{other}: {earlier:.0f} MB"
    target = f"≤ {NO_GROWTH} ×"
    return Row(work, measured, against, f"{growth:.2f} ×", target, growth <= NO_GROWTH)


# The last two make this process grow, and a child's peak memory starts from its size.
SECTIONS = {
    it.__name__: it for it in (scaling, scripts, projects, repositories, hook, server, evidence)
}
