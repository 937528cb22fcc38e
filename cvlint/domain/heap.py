"""Every write to a variable or an object that already exists goes through this module.

What the program writes goes through a `Heap`, whose journal lets a branch be rolled back. What the
analysis learns about a value held before the branch too, so `refine`, `materialize` and `retain`
leave no journal entry.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from cvlint.domain.models import Model
from cvlint.domain.values import Mutable, Rows, Unknown, Value, tick

MISSING: Any = object()

# Plain tuples, since every assignment and branch makes some: an owner, its slots, a key, a value.
Change = tuple[Mutable, dict[Any, Any], Hashable, Any]
Changes = dict[tuple[int, Hashable], Change]
# The journal's length, and the `tick()` at that moment.
Checkpoint = tuple[int, int]


class Heap:
    def __init__(self) -> None:
        # Each entry holds the value that the write replaced.
        self.journal: list[Change] = []

    def store(self, owner: Mutable, slots: dict[Any, Any], key: Hashable, value: object) -> None:
        self.journal.append((owner, slots, key, slots.get(key, MISSING)))
        if value is MISSING:
            slots.pop(key, None)
        else:
            slots[key] = value

    def set(self, owner: Mutable, attribute: str, value: object) -> None:
        self.store(owner, owner.__dict__, attribute, value)

    def set_child(self, owner: Unknown, key: Hashable, value: Value) -> None:
        """Assigns an attribute or an item of an unknown value."""
        if owner.children is None:
            owner.children = {}
        self.store(owner, owner.children, key, value)

    def checkpoint(self) -> Checkpoint:
        return len(self.journal), tick()

    def replaced_since(self, checkpoint: Checkpoint) -> Changes:
        """What the slots that have been written held at the checkpoint."""
        position, time = checkpoint
        return {
            (id(change[1]), change[2]): change
            for change in reversed(self.journal[position:])
            if change[0].created_at < time
        }

    def has_changed(self, checkpoint: Checkpoint) -> bool:
        """Whether anything that existed at the checkpoint has been written."""
        position, time = checkpoint
        return any(change[0].created_at < time for change in self.journal[position:])

    def undo(self, checkpoint: Checkpoint) -> Changes:
        """Goes back to a checkpoint, and returns the values that were undone."""
        undone: Changes = {}
        for place, (owner, slots, key, old) in reversed(self.replaced_since(checkpoint).items()):
            undone[place] = owner, slots, key, slots.get(key, MISSING)
            if old is MISSING:
                slots.pop(key, None)
            else:
                slots[key] = old
        del self.journal[checkpoint[0] :]
        return undone


def refine(unknown: Unknown, value: Rows | Model) -> None:
    """Records what the use of an unknown value has shown it to be."""
    unknown.refined = value
    if isinstance(value, Model):
        value.loss = unknown.loss
    # Predates every branch, so a rollback undoes later writes to it.
    value.created_at = -1


def materialize(slots: dict[Any, Value], key: Hashable, value: Value) -> Value:
    """Fills a slot that is read before it is written, so that every read gives the same value."""
    return slots.setdefault(key, value)


def retain(owner: object, attribute: str, fact: object) -> None:
    """Records a fact or a cached result about an object. A rollback keeps it."""
    setattr(owner, attribute, fact)
