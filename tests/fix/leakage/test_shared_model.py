import sys
from types import SimpleNamespace

import pytest

from structural_programs import ARRAYS, fixed, has_no_fix

LOOP = """
for train, test in StratifiedKFold(3, shuffle=True, random_state=0).split(X, y):
    # One fold.
    net.fit(X[train], y[train], callbacks=stops)
    print(net.evaluate(X[test], y[test]))
"""


class Part:
    """Stands in for every Keras object, and refuses to take part in a second fit."""

    def __init__(self, *parts, **named):
        self.parts, self.rows = [], None
        self.add(*parts, **named)

    def add(self, *parts, **named):
        for part in (*parts, *named.values()):
            self.parts += part if isinstance(part, list) else [part]
        return self

    compile = __call__ = add

    def fit(self, rows, *_, callbacks=()):
        assert self.rows is None or self.rows is rows
        self.rows = rows
        for part in (*self.parts, *callbacks):
            if isinstance(part, Part):
                part.fit(rows)

    def evaluate(self, *_):
        return 0.5


@pytest.fixture(autouse=True)
def keras(monkeypatch):
    kinds = dict.fromkeys(["Dense", "Adam", "EarlyStopping", "Sequential", "Model", "Input"], Part)
    module = SimpleNamespace(**kinds)
    module.layers = module.optimizers = module.callbacks = module
    monkeypatch.setitem(sys.modules, "keras", module)


@pytest.mark.parametrize(
    "building",
    [
        """
        def make():
            return keras.Sequential([keras.layers.Dense(1)])

        stops = []
        net = make()
        """,
        """
        width = 8
        # The network.
        net = keras.Sequential()
        net.add(keras.layers.Dense(width))  # hidden
        adam = keras.optimizers.Adam()
        net.compile(optimizer=adam)
        # ---
        stops = [keras.callbacks.EarlyStopping(monitor="loss")]
        """,
        """
        stops = []
        inputs = keras.Input(shape=(20,))
        x = keras.layers.Dense(8)(inputs)
        x = keras.layers.Dense(1)(x)
        net = keras.Model(inputs, x)
        """,
    ],
    ids=["by a function", "with optimizer and callbacks", "from layers"],
)
def test_nothing_with_state_is_shared_between_folds(tmp_path, building):
    fix = fixed(tmp_path, "CV206", "import keras\n", ARRAYS, building, LOOP)
    assert fix.output.split() == ["0.5"] * 3


def test_an_optimizer_moves_with_its_network(tmp_path):
    source = """
        import torch
        from torch import nn
        inputs, labels = torch.tensor(X), torch.tensor(y)
        net = nn.Sequential(nn.Linear(20, 2))
        criterion = nn.CrossEntropyLoss()
        optimizer = torch.optim.Adam(net.parameters())
        for train, test in KFold(5, shuffle=True, random_state=0).split(X):
            criterion(net(inputs[train]), labels[train]).backward()
            optimizer.step()
            print(accuracy_score(y[test], net(inputs[test]).argmax(1)))
        """
    text = fixed(tmp_path, "CV206", ARRAYS, source, runs=False).text
    assert ".split(X):\n    net = nn.Sequential(nn.Linear(20, 2))\n    optimizer = " in text
    assert "\ncriterion = " in text


def test_no_fix_for_a_network_that_was_trained_before_the_loop(tmp_path):
    building = """
        stops = []
        net = keras.Sequential([keras.layers.Dense(1)])
        net.fit(np.load("other.npy"), np.load("other_labels.npy"))
        """
    assert has_no_fix(tmp_path, "CV206", "import keras\n", ARRAYS, building, LOOP)
