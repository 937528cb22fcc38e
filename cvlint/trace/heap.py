"""Every change to a variable or an object goes through the heap, so a branch can be undone."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

from cvlint.trace.values import Mutable, tick

MISSING: Any = object()


class Change(NamedTuple):
    owner: Mutable
    slots: dict[Any, Any]
    key: Hashable
    value: Any


Changes = dict[tuple[int, Hashable], Change]


class Checkpoint(NamedTuple):
    position: int
    time: int


class Heap:
    def __init__(self) -> None:
        # Owner, slots, key and the value that was replaced.
        self.journal: list[tuple[Mutable, dict[Any, Any], Hashable, Any]] = []

    def store(self, owner: Mutable, slots: dict[Any, Any], key: Hashable, value: object) -> None:
        self.journal.append((owner, slots, key, slots.get(key, MISSING)))
        if value is MISSING:
            slots.pop(key, None)
        else:
            slots[key] = value

    def set(self, owner: Mutable, attribute: str, value: object) -> None:
        self.store(owner, owner.__dict__, attribute, value)

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(len(self.journal), tick())

    def replaced_since(self, checkpoint: Checkpoint) -> Changes:
        """What the slots that have been written held at the checkpoint."""
        return {
            (id(slots), key): Change(owner, slots, key, old)
            for owner, slots, key, old in reversed(self.journal[checkpoint.position :])
            if owner.born < checkpoint.time
        }

    def has_changed(self, checkpoint: Checkpoint) -> bool:
        """Whether anything that existed at the checkpoint has been written."""
        return any(entry[0].born < checkpoint.time for entry in self.journal[checkpoint.position :])

    def undo(self, checkpoint: Checkpoint) -> Changes:
        """Goes back to a checkpoint, and returns the values that were undone."""
        undone: Changes = {}
        for place, (owner, slots, key, old) in reversed(self.replaced_since(checkpoint).items()):
            undone[place] = Change(owner, slots, key, slots.get(key, MISSING))
            if old is MISSING:
                slots.pop(key, None)
            else:
                slots[key] = old
        del self.journal[checkpoint.position :]
        return undone
