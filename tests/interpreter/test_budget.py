"""Programs whose full run would never end are cut short, and say so where that matters."""

import pytest

from projects import diagnostics_of

MISTAKE = """\
from sklearn.datasets import load_iris
from sklearn.model_selection import KFold, cross_val_score
from sklearn.svm import SVC
X, y = load_iris(return_X_y=True)
"""
LAST_LINE = "print(cross_val_score(SVC(), X, y, cv=KFold(3)))\n"


def codes_of(folder, code, **modules):
    for name, text in {"main": MISTAKE + code + LAST_LINE, **modules}.items():
        (folder / f"{name}.py").write_text(text)
    return {each.code for each in diagnostics_of(folder / "main.py")}


def nested(header, depth, body):
    lines = [" " * level + header.format(level) for level in range(depth)]
    return "\n".join([*lines, " " * depth + body, ""])


HARMLESS = {
    "recursion": "def f(n):\n    return f(n - 1) + f(n - 2)\nf(50)\n",
    "a list that holds itself": "a = [X]\na.append(a)\nprint(a, a + a)\nSVC().fit(a, y)\n",
    "a dict that holds itself": "a = {}\na['a'] = a\nprint(a)\nSVC().fit(a, y)\n",
    "an object that holds itself": "class A: pass\na = A()\na.a = a\na.X = X\nSVC().fit(a, y)\n",
    "a list that doubles": "a = [X, 1]\n"
    + "a = [a, a]\n" * 60
    + "b = a if c else [a, a]\nprint(b)\n",
    "rows that double": "import numpy as np\nZ = X\n" + "Z = np.vstack([Z, Z[1:]])\n" * 200,
    "a pipeline that doubles": "from sklearn.pipeline import make_pipeline\nm = SVC()\n"
    + "m = make_pipeline(m, m)\n" * 60
    + "m.fit(X, y)\n",
    "a list that doubles in branches": "a = [1]\n"
    + "if c:\n    a = [*a, b]\nelse:\n    a = [d.e, d.f, *a[1:]]\n" * 60,
    "an object that calls itself": "class A: pass\nA.__call__ = A()\nA()()\n",
    "huge constants": "a = 9**9**9\nb = 'x' * 10**12\nc = '%999999999d' % 1\nd = [0] * 10**12\n",
    "a huge range": "for i in range(10**14):\n    pass\n",
    "a long elif chain": "if a == 0: b = 0\n"
    + "".join(f"elif a == {n}: b = {n}\n" for n in range(1500)),
    "a long method chain": "Z = X" + ".copy()" * 1500 + "\n",
}


@pytest.mark.parametrize("code", HARMLESS.values(), ids=HARMLESS)
def test_the_rest_of_the_file_is_checked(code, tmp_path):
    assert codes_of(tmp_path, code) == {"CV101"}


def test_mutual_imports(tmp_path):
    modules = {"a": "import b\nv = b.v\n", "b": "from a import v\nfrom main import X\n"}
    assert codes_of(tmp_path, "from a import v\nprint(v)\n", **modules) == {"CV101"}


ENDLESS = {
    "a call tree": "".join(
        f"def f{n}(m):\n    f{n + 1}(m)\n    f{n + 1}(m)\n    f{n + 1}(m)\n" for n in range(20)
    )
    + "def f20(m):\n    m.fit(X, y)\nf0(SVC())\n",
    "nested loops": nested("for i{} in range(100):", 30, "SVC().fit(X, y)"),
}


@pytest.mark.parametrize("code", ENDLESS.values(), ids=ENDLESS)
def test_a_spent_budget_is_announced(code, tmp_path):
    assert codes_of(tmp_path, code) == {"CV101", "CV001"}
