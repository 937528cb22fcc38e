"""Rows made in a loop: each kind of rows, with each way to loop and to collect them."""

import random
from itertools import product
from textwrap import indent

import pytest

from cvlint import Level
from projects import describe, diagnostics_of, write_project

HEAD = """\
import glob, os, random
import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import KFold, train_test_split
from vendor import describe, flip, load, read_labels
"""
# What the outer loop walks. `{0}` is the name of its variable.
SOURCES = {
    "files": "for {0} in glob.glob('data/*'):",
    "folders": "for {0} in sorted(os.listdir('data')):",
    "unknown": "for {0} in load('index'):",
    "hundred": "for {0} in range(100):",
    "few": "for {0} in ['a', 'b', 'c', 'd', 'e']:",
    "numbered": "for number, {0} in enumerate(load('index')):",
}
# Ways to move `at` along `signal`, by `{0}` at a time.
STRIDES = {
    "range": "for at in range(0, len(signal) - 64, {0}):\n{1}",
    "arange": "for at in np.arange(0, len(signal) - 64, {0}):\n{1}",
    "product": "for step in range(len(signal) // {0}):\n    at = step * {0}\n{1}",
    "while": "at = 0\nwhile at + 64 < len(signal):\n{1}\n    at += {0}",
}
PIECES = {
    "slice": "signal[at:at + 64]",
    "channels": "signal[:, at:at + 64].ravel()",
    "unknown": "describe(signal[at:at + 64])",
    "statistics": "[signal[at:at + 64].mean(), signal[at:at + 64].std()]",
}
# The start, the addition of the row `{0}` with the label `{1}`, and the end.
COLLECTORS = {
    "append": ("X, y = [], []", "X.append({0})\ny.append({1})", "X, y = np.array(X), np.array(y)"),
    "lists": ("X, y = [], []", "X.append({0})\ny.append({1})", ""),
    "extend": ("X, y = [], []", "X.extend([{0}])\ny.extend([{1}])", "X = np.stack(X)"),
    "augmented": ("X, y = [], []", "X += [{0}]\ny += [{1}]", "X, y = np.array(X), np.array(y)"),
    "plus": ("X, y = [], []", "X = X + [{0}]\ny = y + [{1}]", "X, y = np.array(X), np.array(y)"),
    "joined": (
        "X, y = np.empty((0, 64)), np.empty(0)",
        "X = np.vstack([X, {0}])\ny = np.append(y, {1})",
        "",
    ),
    "buffer": (
        "X, y, row = np.zeros((5000, 64)), np.zeros(5000), 0",
        "X[row] = {0}\ny[row] = {1}\nrow += 1",
        "",
    ),
    "again": (
        "raw, y = [], []",
        "raw.append({0})\ny.append({1})",
        "X, y = np.array([describe(each) for each in raw]), np.array(y)",
    ),
    "generator": (
        "def rows():",
        "yield {0}, {1}",
        "pairs = list(rows())\nX = np.array([x for x, _ in pairs])\n"
        "y = np.array([label for _, label in pairs])",
    ),
}
SCORE = "print(RandomForestClassifier().fit(X_a, y_a).score(X_b, y_b))"
PICK = "X_a, X_b, y_a, y_b = " + ", ".join(f"[{v}[i] for i in {at}]" for v in "Xy" for at in "ab")
SHUFFLED = {
    "hold-out": f"X_a, X_b, y_a, y_b = train_test_split(X, y)\n{SCORE}",
    "folds": f"for a, b in KFold(5, shuffle=True).split(X):\n    {PICK}\n    {SCORE}",
    "permutation": "order = np.random.permutation(len(X))\n"
    f"a, b = order[:800], order[800:]\n{PICK}\n{SCORE}",
    "shuffled-index": "order = np.arange(len(X))\nnp.random.shuffle(order)\n"
    f"cut = int(0.8 * len(X))\na, b = order[:cut], order[cut:]\n{PICK}\n{SCORE}",
    "shuffled-range": "order = list(range(len(X)))\nrandom.shuffle(order)\n"
    f"cut = int(0.8 * len(X))\na, b = order[:cut], order[cut:]\n{PICK}\n{SCORE}",
    "split-index": f"a, b = train_test_split(np.arange(len(X)))\n{PICK}\n{SCORE}",
}
CONTIGUOUS = {
    "hold-out": f"X_a, X_b, y_a, y_b = train_test_split(X, y, shuffle=False)\n{SCORE}",
    "folds": f"for a, b in KFold(5).split(X):\n    {PICK}\n    {SCORE}",
}


def block(head, *body):
    return "\n".join([head, *(indent(line, "    ") for line in body)])


def windows(pick, add, hop=16, name="path", label="labels[at]"):
    inner = pick(STRIDES).format(hop, indent(add(pick(PIECES), label), "    "))
    loading = f"signal, labels = load({name}), read_labels({name})"
    return block(pick(SOURCES).format(name), loading, inner)


def one_for_each(pick, add):
    return block(pick(SOURCES).format("patient"), add("load(patient)", "read_labels(patient)"))


def summed_up_frames(pick, add):
    frames = "energy = [signal[at:at + 64].std() for at in range(0, len(signal), 16)]"
    row = add("describe(energy)", "read_labels(path)")
    return block(pick(SOURCES).format("path"), "signal = load(path)", frames, row)


def class_folders(pick, add, name="label"):
    files = block(f"for file in glob.glob(f'data/{{{name}}}/*'):", add("load(file)", name))
    return block(pick(SOURCES).format(name), files)


def flipped(pick, add):
    loading = "image, label = load(path), read_labels(path)"
    twice = (add("image", "label"), add("flip(image)", "label"))
    return block(pick(SOURCES).format("path"), loading, *twice)


def repeated(pick, add):
    versions = block("for _ in range(20):", add("flip(image)", "label"))
    return block("for image, label in zip(load('x'), load('y')):", versions)


def patches(pick, add, hop=1):
    patch = add("cube[r:r + 9, c:c + 9]", "truth[r, c]")
    columns = block(f"for c in range(0, cube.shape[1] - 9, {hop}):", patch)
    rows = block(f"for r in range(0, cube.shape[0] - 9, {hop}):", columns)
    return f"cube, truth = load('scene'), load('truth')\n{rows}"


LISTS = ["append", "lists", "extend", "augmented", "again"]
ALL = list(COLLECTORS)
# The loops, the ways to split, the collectors, and what is reported.
KINDS = {
    "windows": (windows, SHUFFLED, ALL, {"CV108"}),
    "patches": (patches, SHUFFLED, ALL, {"CV108"}),
    "flipped": (flipped, SHUFFLED, [*LISTS, "buffer"], {"CV108"}),
    "repeated": (repeated, SHUFFLED, [*LISTS, "buffer"], {"CV108"}),
    "subjects": (lambda *a: windows(*a, hop=64, name="subject"), SHUFFLED, ALL, {"CV104"}),
    "recordings": (lambda *a: windows(*a, hop=64), SHUFFLED, ALL, {"advice CV104"}),
    "classes": (class_folders, CONTIGUOUS, LISTS, {"CV101"}),
    "ok-windows-in-order": (windows, CONTIGUOUS, ALL, set()),
    "ok-subjects-in-order": (
        lambda *a: windows(*a, hop=64, name="subject"),
        CONTIGUOUS,
        ALL,
        set(),
    ),
    "ok-tiles": (lambda *a: patches(*a, hop=9), SHUFFLED, ALL, set()),
    "ok-one-for-each": (one_for_each, SHUFFLED | CONTIGUOUS, ALL, set()),
    "ok-summed-up-frames": (summed_up_frames, SHUFFLED, ALL, set()),
    "ok-classes-shuffled": (class_folders, SHUFFLED, ALL, set()),
    "ok-person-is-the-class": (lambda *a: class_folders(*a, name="person"), SHUFFLED, ALL, set()),
    "ok-file-is-the-class": (lambda *a: windows(*a, hop=64, label="path"), SHUFFLED, ALL, set()),
}


def collecting(make_loops, collector, pick):
    start, addition, end = COLLECTORS[collector]
    loops = make_loops(pick, addition.format)
    return "\n".join([block(start, loops) if start.endswith(":") else f"{start}\n{loops}", end])


def picker(*seed):
    choose = random.Random(repr(seed)).choice
    return lambda options: choose(list(options.values()))


def assert_reports(script, expected, folder):
    write_project(folder, {"train.py": HEAD + script + "\n"})
    found = diagnostics_of(folder / "train.py")
    codes = {f"advice {each.code}" if each.level == Level.ADVICE else each.code for each in found}
    assert codes == expected, "\n".join([script, *map(describe, found)])


@pytest.mark.parametrize(
    ("kind", "collector"), [(kind, each) for kind, spec in KINDS.items() for each in spec[2]]
)
def test_rows_come_from_what_the_loop_walks(kind, collector, tmp_path):
    make_loops, splits, _, expected = KINDS[kind]
    for seed in range(3):
        pick = picker(kind, collector, seed)
        assert_reports(
            f"{collecting(make_loops, collector, pick)}\n{pick(splits)}", expected, tmp_path
        )


FILE_SPLITS = {
    "hold-out": "first, second = train_test_split(glob.glob('data/*'))",
    "slices": "files = glob.glob('data/*')\nrandom.shuffle(files)\n"
    "first, second = files[:80], files[80:]",
}


@pytest.mark.parametrize(("collector", "split"), list(product(ALL, FILE_SPLITS)))
def test_sources_that_are_split_first_stay_silent(collector, split, tmp_path):
    def make_loops(pick, add):
        inner = pick(STRIDES).format(16, indent(add(pick(PIECES), "labels[at]"), "    "))
        return block("for subject in subjects:", "signal, labels = load(subject)", inner)

    body = collecting(make_loops, collector, picker(collector, split))
    uses = f"(X_a, y_a), (X_b, y_b) = build(first), build(second)\n{SCORE}"
    function = block("def build(subjects):", body, "return X, y")
    assert_reports(f"{function}\n{FILE_SPLITS[split]}\n{uses}", set(), tmp_path)
