"""What a loop walks: overlapping slices, classes or entities, and what changes between passes."""

from __future__ import annotations

import re
from collections.abc import Hashable
from functools import lru_cache

import libcst as cst

from cvlint.data.column_names import looks_like_entity
from cvlint.domain.events import Iteration, Loop
from cvlint.domain.heap import retain
from cvlint.domain.table import Form
from cvlint.domain.taint import Marks, Step, StepKind, Varied, having, merge
from cvlint.domain.values import (
    NONE,
    Const,
    Dict,
    Mutable,
    OneOf,
    Rows,
    Seq,
    Slice,
    Text,
    Unknown,
    Value,
    contents,
    items_of,
    key_of,
    marks_of,
    resolved,
)
from cvlint.libraries.state import State
from cvlint.libraries.tables.offsets import distance
from cvlint.patterns import Pattern
from cvlint.source.site import Site

CLASS_NAME = Pattern("class|cls|label|categor|emotion|genre|species|digit|gesture|fault", re.I)
# Words around the name of an entity that only say how it is stored or counted.
PACKAGING = Pattern(r"^(n|num|all|each)_|_(dir|folder|file|path|name|list|data|df)s?$|s$")


def loop_steps(value: Value) -> Marks:
    """The steps that loops gave to the rows of a list or a table."""
    marks = value.table.marks if isinstance(value, Rows) else value.marks
    return marks and tuple(step for step in having(marks, Step) if step.loop)


def note_read(state: State, source: Value, key: Value, site: Site) -> None:
    """Tells the running loops of a subscript, so that they know what they walk."""
    keys = key.items.values if isinstance(key, Seq) and key.is_tuple else (key,)
    cuts = [each for each in keys if isinstance(each, Slice) and each.stop is not NONE]
    innermost = state.iterations[-1].loop
    if not cuts:
        if isinstance(source, Seq) and source.marks and varies(key, innermost):
            innermost.walk.steps = merge(innermost.walk.steps, loop_steps(source))
        return
    if not isinstance(source, Rows | Seq | Unknown) or isinstance(source, Text):
        return
    if len(cuts) > 1 and all(_is_pixel(cut.start) for cut in cuts[:2]):
        _note_windows(innermost, site.assuming("neighbouring pixels get a patch each"), source)
    for current in state.iterations:
        loop = current.loop
        if varies(source, loop) or _whole(held_before(current, site, source)) is not _whole(source):
            loop.walk.new_sources.add(site)
        for axis, cut in enumerate(cuts):
            start, stop = key_of(cut.start), key_of(cut.stop)
            earlier = held_before(current, (site, axis), start)
            if earlier == start or is_item_of(source, loop):
                continue
            loop.walk.moving_cuts.add(site)
            stride, width = distance(earlier, start), distance(start, stop)
            if stride and (stride == 1 if width is None else abs(stride) < width):
                _note_windows(loop, site, source)


def _whole(source: Hashable) -> Hashable:
    source = resolved(source) if isinstance(source, Value) else source
    return source.table.rows.root if isinstance(source, Rows) else source


def held_before(current: Iteration, place: Hashable, now: Hashable) -> Hashable:
    """What a place first held in the pass before. Asked again in one pass, it gives `now`."""
    seen = current.loop.walk.seen
    number, earlier = seen.setdefault(place, (current.number, now))
    if number == current.number:
        return now
    seen[place] = (current.number, now)
    return earlier


def _is_pixel(bound: Value) -> bool:
    tables = (bound.table,) if isinstance(bound, Rows) else getattr(bound, "sources", ())
    return any(table.form is Form.INDEX for table in tables)


def _note_windows(loop: Loop, site: Site, source: Value) -> None:
    if not any(step.loop is loop for step in having(loop.walk.steps, Step)):
        source = resolved(source)
        seen = source.table.rows if isinstance(source, Rows) else None
        loop.walk.steps += (Step(StepKind.WINDOW, "a sliding window", site, seen, loop=loop),)


def is_class_of(value: Value, loop: Loop) -> bool:
    """Whether a value, or the label of a pair, is the loop's own item or a number for it."""
    if isinstance(value, Seq) and value.items.length == 2:
        value = value.items.values[1]
    if isinstance(value, Const):
        return Varied(loop) in value.marks and not (entity_of(loop) and not is_item_of(value, loop))
    item = loop.walk.item
    if isinstance(item, Seq) and item.items.length == 2 and is_counter(item.items.values[0]):
        item = item.items.values[1]
    if item and resolved(value) is resolved(item):
        return not isinstance(item, Rows) or item.table.single
    return isinstance(value, Unknown) and is_named_as_class(loop) and not entity_of(loop)


def is_counter(value: Value) -> bool:
    return isinstance(value, Const) and type(value.value) is int


def is_item_of(value: Value, loop: Loop) -> bool:
    items = contents(loop.walk.item) if loop.walk.item else []
    return resolved(value) in items


def varies(value: Value, loop: Loop) -> bool:
    """Whether a value may differ from one pass of a loop to the next."""
    items = contents(loop.walk.item) if loop.walk.item else []
    for part in items_of(value).values:
        if isinstance(part, Seq | Dict | OneOf) or Varied(loop) in marks_of(part):
            return True
        while isinstance(part, Unknown) and part.parent and part not in items:
            part, key = part.parent
            if key in items or any(key == key_of(item) for item in items):
                return True
        if resolved(part) in items or (
            isinstance(part, Mutable) and part.created_at > loop.created_at
        ):
            return True
    return False


def repeats_its_item(current: Iteration) -> bool:
    """Whether a pass got the value of the pass before, which stands for each unknown item."""
    return current.number > 0 and _is_part_of_unknown(current.loop.walk.item)


def _is_part_of_unknown(value: Value | None) -> bool:
    if isinstance(value, Seq) and value.is_tuple:
        return any(map(_is_part_of_unknown, value.items.values))
    return isinstance(value, Unknown) and value.parent is not None


def head_names(loop: Loop) -> list[str]:
    """The names in the head of a `for`: its variables, then what it walks."""
    if loop.walk.names is None:
        node = loop.site.node
        heads = (node.target, node.iter) if isinstance(node, cst.For | cst.CompFor) else ()
        retain(loop.walk, "names", [name for head in heads for name in _names_in(head)])
    return loop.walk.names or []


def _names_in(node: cst.CSTNode) -> list[str]:
    if isinstance(node, cst.Name | cst.Attribute):
        return [(node if isinstance(node, cst.Name) else node.attr).value]
    if isinstance(node, cst.Tuple | cst.Call):
        inner = node.elements if isinstance(node, cst.Tuple) else node.args[:2]
        return [name for each in inner for name in _names_in(each.value)]
    return []


def entity_of(loop: Loop) -> str:
    """What the loop calls its sources, if that is the name of an entity."""
    return next(filter(None, map(_entity_in, head_names(loop))), "")


@lru_cache(maxsize=1024)
def _entity_in(name: str) -> str:
    stem = PACKAGING.sub("", name.lower())
    # A `unit` in a loop is more often part of a network than a machine.
    return stem if looks_like_entity(stem) and stem != "unit" else ""


def is_named_as_class(loop: Loop) -> bool:
    names = head_names(loop)
    # Beside another variable, `label` is only the label of that one.
    return not isinstance(loop.walk.item, Seq) and any(map(CLASS_NAME.search, names[:2]))
