"""Splits whose parts are assigned to variables."""

from __future__ import annotations

from typing import NamedTuple

import libcst as cst

from cvlint.fix.reading.names import readers, variables
from cvlint.fix.reading.syntax import (
    argument,
    assigned_to,
    callee,
    elements,
    enclosing,
    is_name,
    known,
    node_of,
    place,
    positional,
    receiver,
    require,
)
from cvlint.fix.reading.usage import name_given, passed_to, squeezed, table_of
from cvlint.source.site import Site


class Piece(NamedTuple):
    """One array that is split, and the names that its parts are assigned to."""

    whole: Site
    train: Site
    test: Site
    # Where a fold loop takes its rows: `X` in `X[train]`.
    indexed: tuple[Site, ...] = ()

    @property
    def parts(self) -> tuple[Site, Site]:
        return self.train, self.test


class Cut(NamedTuple):
    call: Site
    pieces: list[Piece]

    @property
    def last(self) -> Site:
        """The statement after which every part exists."""
        return max((p for piece in self.pieces for p in piece.parts), key=place).statement

    def piece(self, whole: Site) -> Piece:
        return known(next((p for p in self.pieces if squeezed(p.whole) == squeezed(whole)), None))

    def reads(self, use: Site) -> bool:
        """Whether a use of an array is part of splitting it."""
        return passed_to(use) == self.call or any(use in piece.indexed for piece in self.pieces)


def cut_made_by(call: Site) -> Cut:
    if callee(call) == "train_test_split":
        wholes, parts = positional(call), elements(assigned_to(call))
        require(len(parts) == 2 * len(wholes) and all(map(is_name, parts)))
        return Cut(
            call, [Piece(*each) for each in zip(wholes, parts[::2], parts[1::2], strict=True)]
        )
    train, test = (_parts_named_by(index) for index in fold_indices(call))
    pieces = [
        Piece(train[text][0], train[text][1], test[text][1], (train[text][0], test[text][0]))
        for text in train
        if text in test
    ]
    require(pieces)
    cut = Cut(call, pieces)
    parts = [part for piece in pieces for part in piece.parts]
    end = max(map(place, variables(cut.last)))
    require(all(place(use) > end for part in parts for use in readers(part)))
    return cut


def fold_indices(call: Site) -> tuple[Site, Site]:
    """`train` and `test` in `for train, test in folds.split(X)`, also under `enumerate`."""
    loop = known(enclosing(call, cst.For))
    node = node_of(loop, cst.For)
    source, names = loop.at(node.iter), elements(loop.at(node.target))
    if callee(source) == "enumerate" and len(names) == 2:
        source, names = known(argument(source, "iterable", 0)), elements(names[1])
    require(source == call and callee(call) == "split")
    require(len(names) == 2 and all(map(is_name, names)))
    return names[0], names[1]


def rows_taken_by(index: Site) -> list[tuple[Site, Site]]:
    """Each `X[index]` or `X.iloc[index]`, with its `X`."""
    found = []
    for use in readers(index):
        taken = enclosing(use, cst.Subscript)
        base = taken and receiver(taken)
        if taken and base and squeezed(taken).removeprefix(squeezed(base)) in _forms(index.text):
            found.append((table_of(taken), taken))
    return found


def _forms(index: str) -> tuple[str, str]:
    return f"[{index}]", f"[{index},:]"


def _parts_named_by(index: Site) -> dict[str, tuple[Site, Site]]:
    loop = index.statement
    found = {}
    for whole, taken in rows_taken_by(index):
        name = name_given(taken)
        block = name and name.statement.parent
        if name and is_name(name) and block and block.parent == loop:
            found[squeezed(whole)] = (whole, name)
    return found
