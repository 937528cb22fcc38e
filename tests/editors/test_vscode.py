"""The packaged extension in real code-server, with neither the Python nor the Jupyter extension."""

import json
import shlex
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from editors.code_server import CodeServer, build_extension
from editors.jupyter_process import eventually
from editors.notebook_files import saved_cells, write_notebook
from editors.vscode_window import Window

INSTALLED_SERVER = Path(sys.executable).with_name("cvlint-server")
INSTALL_PATIENCE_MS = 900_000
IMPORTS = """\
from sklearn.datasets import load_iris, make_classification
from sklearn.model_selection import KFold, cross_val_score
from sklearn.svm import SVC"""
IRIS = f"{IMPORTS}\n\nX, y = load_iris(return_X_y=True)\n"
IN_ORDER = "cross_val_score(SVC(), X, y, cv=KFold(3))"
RARE_LABELS = "X, y = make_classification(1000, weights=[0.95], flip_y=0, random_state=0)"
FOLDS = "folds = KFold(5, shuffle=True, random_state=0)"
UNSTRATIFIED = 'scores = cross_val_score(SVC(), X, y, cv=folds, scoring="f1")'
LIGHT, DARK = ({"workbench.colorTheme": f"Default {name} Modern"} for name in ("Light", "Dark"))
LEAKS = [
    "from sklearn.feature_selection import SelectKBest\n"
    f"from sklearn.preprocessing import StandardScaler\n{IMPORTS}",
    "X, y = make_classification(200, random_state=0)\nX = StandardScaler().fit_transform(X)\n"
    "X = SelectKBest(k=5).fit_transform(X, y)",
    "scores = cross_val_score(SVC(), X, y)",
]
LOADER = """\
from sklearn.datasets import make_classification
from sklearn.feature_selection import SelectKBest


def load():
    X, y = make_classification(200, random_state=0)
    {step}
    return X, y
"""
CALLER = f"{IMPORTS}\nfrom loader import load\n\nprint(cross_val_score(SVC(), *load()))\n"
# The part of the API of @vscode/python-extension that cvlint uses. Its command selects `next`.
PYTHON_EXTENSION = """
const vscode = require("vscode");
exports.activate = () => {
    let [path, next] = %s;
    const changed = new vscode.EventEmitter();
    vscode.commands.registerCommand("python.setInterpreter", () => {
        path = next;
        changed.fire({ id: path, path, resource: undefined });
    });
    const environments = {
        getActiveEnvironmentPath: () => ({ id: path, path }),
        // `path` may be an environment's folder, so only this gives the interpreter.
        resolveEnvironment: async (it) => (
            { ...it, executable: { uri: vscode.Uri.file(`${it.path}/bin/python`) } }
        ),
        onDidChangeActiveEnvironmentPath: changed.event,
    };
    return { ready: Promise.resolve(), environments };
};
"""


@pytest.fixture(scope="module")
def vsix():
    return build_extension()


@pytest.fixture
def code(tmp_path, vsix, errors):
    yield CodeServer(tmp_path, vsix)
    for log in tmp_path.glob("data/logs/**/cvlint.log"):
        errors.read_log(log)


@pytest.fixture
def script_with_mistake(code):
    (code.workspace / "train.py").write_text(f"{IRIS}scores = {IN_ORDER}\n")


def write_program(path, command):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{command}\n")
    path.chmod(0o755)


def test_script_mistake_is_typed_seen_fixed_and_saved(page, code):
    (code.programs / "cvlint-server").symlink_to(INSTALLED_SERVER)
    path = code.workspace / "train.py"
    path.write_bytes(IRIS.replace("\n", "\r\n").encode())
    with code.running() as address:
        window = Window(page, address)
        window.open("train.py")
        window.expect_status("is running")
        window.type_below("return_X_y", f"scores = {IN_ORDER}")

        expect(window.line("scores =")).to_contain_text("3 fits")
        window.show_hover("cvlint(CV101)")
        window.quick_fix("(CV101)")
        expect(window.line("scores =")).not_to_contain_text(IN_ORDER)
        expect(window.squiggles).to_have_count(0)
        window.save()

    saved = path.read_bytes().decode()
    assert "shuffle=True" in saved
    assert saved.count("\n") == saved.count("\r\n")


def test_notebook_fix_edits_two_cells(page, code):
    code.write_settings("Machine", {"cvlint.path": str(INSTALLED_SERVER)})
    path = write_notebook(code.workspace / "train.ipynb", IMPORTS, RARE_LABELS, f"%%time\n{FOLDS}")
    with code.running() as address:
        window = Window(page, address)
        window.open("train.ipynb")
        window.expect_status("is running")
        window.type_below("folds =", UNSTRATIFIED)

        expect(window.line("scores =")).to_contain_text("5 fits")
        window.quick_fix("(CV102)")
        expect(window.line("folds =")).to_contain_text("StratifiedKFold")
        expect(window.line("model_selection")).to_contain_text("StratifiedKFold")
        expect(window.squiggles).to_have_count(0)
        window.save()

    imports, data, evaluation = saved_cells(path)
    assert "StratifiedKFold" in imports
    assert data == RARE_LABELS
    assert evaluation == f"%%time\n{FOLDS.replace('KFold', 'StratifiedKFold')}\n{UNSTRATIFIED}"


def test_notebook_is_fixed_once_on_saving(page, code):
    (code.programs / "cvlint-server").symlink_to(INSTALLED_SERVER)
    title = {"cell_type": "markdown", "source": "# Rare labels"}
    cells = [title, IMPORTS, RARE_LABELS, FOLDS]
    path = write_notebook(code.workspace / "train.ipynb", *cells)
    with code.running({"notebook.codeActionsOnSave": {"source.fixAll": "explicit"}}) as address:
        window = Window(page, address)
        window.open("train.ipynb")
        window.expect_status("is running")
        window.type_below("folds =", UNSTRATIFIED)
        expect(window.line("scores =")).to_contain_text("5 fits")
        expect(window.squiggles).to_have_count(1)
        page.keyboard.press("Control+s")
        eventually(lambda: "Stratified" in path.read_text())
        expect(page.locator(".tab.active.dirty")).to_have_count(0)

    assert [cell.count("Stratified") for cell in saved_cells(path)] == [0, 1, 0, 1]


@pytest.mark.usefixtures("script_with_mistake")
def test_install_button_says_why_it_fails_and_then_works(page, code, errors):
    errors.expect("cvlint could not install its server")
    python = code.programs / "python3"
    write_program(python, "echo Python 3.9.2")
    constraints = code.home / "constraints.txt"
    constraints.write_text("libcst<0.1\n")
    with code.running(environment={"PIP_CONSTRAINT": str(constraints)}) as address:
        window = Window(page, address)
        window.open("train.py")
        window.expect_status("found no server")
        window.run("Notifications: Show Notifications")
        expect(window.messages.filter(has_text="cvlint")).to_have_count(1)
        page.get_by_role("button", name="Install", exact=True).click()
        window.expect_status("it needs Python 3.11 or later, and found only Python 3.9.2")

        write_program(python, f'exec {shlex.quote(sys.executable)} "$@"')
        window.run("cvlint: Install Bundled Server")
        window.expect_status("installing the packages failed. ERROR: Cannot install cvlint")

        constraints.write_text("")
        window.run("cvlint: Install Bundled Server")
        expect(window.squiggles).to_have_count(1, timeout=INSTALL_PATIENCE_MS)
        window.expect_status("globalStorage/cvlint.cvlint/environments")

        [environment] = code.home.glob("data/**/cvlint.cvlint/environments/*")
        write_program(python, '[ "$1" = --version ] && echo Python 3.12.0 || exit 1')
        window.run("cvlint: Install Bundled Server")
        window.expect_message("creating an environment failed")
        waiting = code.home / "waiting"
        blocked = f"open({str(waiting)!r}, 'w'); import time; time.sleep(900)"
        never_ends = shlex.join(["exec", sys.executable, "-c", blocked])
        write_program(python, f'[ "$1" = --version ] && echo Python 3.12.0 || {never_ends}')
        window.run("cvlint: Install Bundled Server")
        eventually(waiting.exists)
        window.run("Notifications: Show Notifications")
        cancel = page.get_by_role("button", name="Cancel", exact=True)
        # VS Code shows the failed install's progress for a moment longer.
        expect(cancel).to_have_count(1)
        cancel.click()
        eventually(lambda: list(environment.parent.iterdir()) == [environment])

        assert (environment / "bin" / "python").exists()
        window.run("cvlint: Apply Safe Fixes")
        expect(window.line("scores =")).to_contain_text("shuffle=True")


@pytest.mark.usefixtures("script_with_mistake")
def test_workspace_environment_runs_only_once_trusted(page, code):
    starts = code.home / "starts.txt"
    logged = f'echo "$@" >> {shlex.quote(str(starts))}; exec {shlex.quote(sys.executable)} "$@"'
    write_program(code.workspace / ".venv" / "bin" / "python", logged)
    with code.running(trusted=False) as address:
        window = Window(page, address)
        window.open("train.py")
        expect(window.line("scores =")).to_be_visible()
        window.run("Extensions: Show Installed Extensions")
        listed = page.locator(".extension-list-item", has_text="cvlint")
        expect(listed.locator(".codicon-extension-workspace-trust")).to_be_visible()
        assert not starts.exists()

        window.run("Workspaces: Manage Workspace Trust")
        page.locator(".workspace-trust-editor .monaco-button", has_text="Trust").first.click()
        eventually(starts.exists)
        expect(page.locator('[id="status.problems"]')).to_have_attribute(
            "aria-label", "Warnings: 1"
        )

        window.run("cvlint: Restart Server")
        eventually(lambda: starts.read_text().splitlines().count("-P -m cvlint_server") == 2)
        window.expect_status("is running")


@pytest.mark.usefixtures("script_with_mistake")
def test_the_selected_interpreter_is_followed(page, code, errors):
    errors.expect("No server is running: cvlint found no server")
    without, having = code.home / "without cvlint", code.home / "with cvlint"
    write_program(without / "bin" / "python", "echo No module named cvlint_server >&2; exit 1")
    write_program(having / "bin" / "python", f'exec {shlex.quote(sys.executable)} "$@"')
    select = {"command": "python.setInterpreter", "title": "Python: Select Interpreter"}
    manifest = {"publisher": "ms-python", "name": "python", "contributes": {"commands": [select]}}
    code.add_extension(manifest, PYTHON_EXTENSION % json.dumps([str(without), str(having)]))
    with code.running() as address:
        window = Window(page, address)
        window.open("train.py")
        window.expect_status("found no server")
        window.run("cvlint: Apply Safe Fixes")
        window.expect_message("No server is running")

        window.run(select["title"])
        window.expect_status(f"is running: {having}/bin/python")
        expect(window.squiggles).to_have_count(1)


def test_status_lists_what_was_not_checked_and_the_plan_is_drawn(page, code):
    (code.programs / "cvlint-server").symlink_to(INSTALLED_SERVER)
    (code.workspace / "cvlint.toml").write_text('exclude = ["old.py"]')
    (code.workspace / "old.py").write_text(IRIS)
    reading = 'import pandas as pd\nframe = pd.read_csv("flights.csv")'
    scoring = 'cross_val_score(SVC(), frame[["load"]], frame["failed"], cv=4)'
    made = f"{IMPORTS}\n{RARE_LABELS}\nscores = cross_val_score(SVC(), X, y, scoring='f1')"
    write_notebook(code.workspace / "train.ipynb", made, reading, scoring)
    with code.running(LIGHT) as address:
        window = Window(page, address)
        window.open("old.py")
        expect(window.status).to_contain_text("not checked: excluded")
        window.open("train.ipynb")
        expect(window.status).to_contain_text("no findings · 1 of 2 evaluations checked")
        window.show_coverage("the file does not exist")
        window.photograph("coverage")
        window.choices.filter(has_text="What to do").click()
        expect(page.locator(".monaco-editor.focused")).to_contain_text("read_csv")

        window.show_coverage("Show Plan").click()
        expect(window.plan.locator("svg").first).to_contain_text("2 classes of 950 and 50 rows")
        rows = "".join(f"{n * 37 % 101},{n % 2}\n" for n in range(120))
        (code.workspace / "flights.csv").write_text(f"load,failed\n{rows}")
        expect(window.plan.locator("svg").last).to_contain_text("test: 30 rows")
        expect(window.status).to_contain_text("2 evaluations checked")


def test_unsafe_fix_shows_its_diff_and_a_missing_fix_its_reason(page, code):
    (code.programs / "cvlint-server").symlink_to(INSTALLED_SERVER)
    path = write_notebook(code.workspace / "train.ipynb", *LEAKS)
    with code.running(DARK) as address:
        window = Window(page, address)
        window.open("train.ipynb")
        expect(window.squiggles).to_have_count(2)
        window.show_quick_fixes("Fix CV202 in cell 2, line 3 first", line="StandardScaler()")
        window.photograph("no-fix")

        for choice in ("Cancel", "Apply the fix"):
            window.show_quick_fixes("(CV202, unsafe)", line="SelectKBest(k=5)")
            page.keyboard.press("Enter")
            expect(window.line("+++ cell 3")).to_be_visible()
            expect(window.choices.filter(has_text=choice)).to_be_visible()
            expect(page.locator(".tab.dirty")).to_have_count(0)
            window.photograph("diff")
            window.choices.filter(has_text=choice).click()
            expect(window.line("+++ cell 3")).to_have_count(0)
        expect(window.squiggles).to_have_count(1)
        window.save()

    assert "make_pipeline(" in saved_cells(path)[2]


def write_loader_and_caller(code, step):
    (code.programs / "cvlint-server").symlink_to(INSTALLED_SERVER)
    loader = code.workspace / "loader.py"
    loader.write_text(LOADER.format(step=step))
    (code.workspace / "train.py").write_text(CALLER)
    return loader


def test_findings_follow_the_disk_and_are_listed_once(page, code):
    loader = write_loader_and_caller(code, "X = SelectKBest(k=5).fit_transform(X, y)")
    with code.running() as address:
        window = Window(page, address)
        window.open("train.py")
        expect(window.squiggles).to_have_count(1)
        away = loader.rename(code.home / "loader.py")
        expect(window.squiggles).to_have_count(0)
        away.rename(loader)
        expect(window.squiggles).to_have_count(1)

        window.open("loader.py")
        expect(window.status).to_contain_text("1 finding")
        window.open("train.py")
        expect(window.status).to_contain_text("1 finding in loader.py")
        expect(window.squiggles).to_have_count(0)


def test_the_configuration_counts_while_a_line_is_unfinished(page, code):
    write_loader_and_caller(code, "X = SelectKBest(k=5).fit_transform(X, y)")
    with code.running() as address:
        window = Window(page, address)
        window.open("train.py")
        expect(window.squiggles).to_have_count(1)
        window.type_below("load()", "size = 1 +")
        expect(window.status).to_contain_text("1 finding · some code does not parse")
        (code.workspace / "cvlint.toml").write_text('ignore = ["CV202"]\n')
        expect(window.status).to_contain_text("no findings · some code does not parse")


def test_a_comment_that_a_caller_needs_is_not_called_unused(page, code):
    write_loader_and_caller(code, "X = X - X.mean(axis=0)  # cvlint: ignore[CV201]")
    with code.running() as address:
        window = Window(page, address)
        window.open("loader.py")
        expect(window.status).to_contain_text("no findings")
        (code.workspace / "train.py").unlink()
        expect(window.status).to_contain_text("1 finding")
