"""Code that depends on which rows fall into which part of a split."""

from __future__ import annotations

from collections.abc import Iterator

from cvlint.domain.events import Via
from cvlint.domain.rowsets import Side
from cvlint.domain.table import Form, Table
from cvlint.domain.uses import Operand, Usage, ValueUse
from cvlint.domain.values import Rows, resolved
from cvlint.fix.safety.change import Change, returns_folds
from cvlint.fix.safety.hazard import Hazard, at
from cvlint.fix.safety.other_files import shuffles_alike_here
from cvlint.fix.safety.verbs import is_pairing, is_position_free, short_name

_KEYS = {"on", "left_on", "right_on"}
_APPLIES_A_MODEL = ("predict", "score", "evaluate", "decision_function")


def position_hazards(change: Change) -> Iterator[Hazard]:
    if not change.new_splits:
        return
    scored = {each.split for each in change.after.evaluations if not each.score.is_presumed}
    for twin in sorted(change.twins - scored, key=change.after.splits.index):
        if twin.via in (Via.HOLD_OUT, Via.LOOP):
            breaks = bool(twin.splitter.shuffle) or twin.via is Via.HOLD_OUT
            yield Hazard(f"{at(twin.call)} repeats this split, and would fall out of step", breaks)
    is_renumbered = False
    for use in change.uses.in_order:
        is_renumbered = is_renumbered or _renumbers(change, use)
        if use.usage is Usage.READ_ITEM:
            yield from _lookups(change, use)
            yield from _unseen_groups(change, use)
        elif short_name(use) == "drop" and change.repeatable_splits and _drops_rows(change, use):
            yield Hazard(f"{at(use.site)} expects a certain row in one part", breaks=True)
        is_mention = use.usage in (Usage.GLOBAL, Usage.LOCAL, Usage.ATTRIBUTE)
        # A new index holds positions, so a join on it goes by position.
        is_joined = (
            is_renumbered and short_name(use) in ("join", "merge") and not _KEYS & {*use.keywords}
        )
        if is_joined or not (is_mention or is_position_free(use)):
            yield from _mixtures(change, use)
            yield from _models_of_other_rows(change, use)


def _renumbers(change: Change, use: ValueUse) -> bool:
    resets = short_name(use) == "reset_index" or "ignore_index" in use.keywords
    return resets and any(change.is_recut(t) for each in use.operands for t in each.tables)


def _drops_rows(change: Change, use: ValueUse) -> bool:
    frame, *given = use.operands
    is_by_label = given and given[0].is_integer and not {"axis", "columns"} & {*use.keywords}
    return bool(is_by_label) and any(map(change.is_recut, frame.tables))


def _lookups(change: Change, use: ValueUse) -> Iterator[Hazard]:
    whole, *keys = use.operands
    if whole.is_container or not (whole.tables and use.result.tables):
        return
    table = whole.tables[0]
    if use.result.tables[0].rows.key == table.rows.key or any(key.tables for key in keys):
        return
    if not change.is_recut(table):
        roots = {split.features.rows.root.key for split in change.new_splits}
        if change.was_contiguous and table.rows.root.key in roots:
            # The trace cannot tell whether a returned model is given these rows.
            breaks = any(map(returns_folds, change.old_splits))
            yield Hazard(f"{at(use.site)} picks rows by their position", breaks)
    elif keys and _is_written(keys[0], use) and change.repeatable_splits:
        by_label = use.name in ("loc", "at") or (not use.name and table.form is Form.FRAME)
        is_bound = table.form is Form.POSITIONS and change.was_contiguous
        yield Hazard(f"{at(use.site)} expects a certain row in one part", by_label or is_bound)


def _unseen_groups(change: Change, use: ValueUse) -> Iterator[Hazard]:
    """The test rows' groups are looked up in a table, which may come from the training rows."""
    keys = (
        [table for each in use.operands[1:] for table in each.tables] if use.name == "loc" else []
    )
    for key in keys:
        part = key.rows.part
        if part and part.is_test and part.split in change.new_splits and part.split.groups:
            groups = resolved(part.split.groups)
            if isinstance(groups, Rows) and key.column.identity == groups.table.column.identity:
                yield Hazard(f"{at(use.site)} may need each group in both parts", breaks=True)


def _is_written(key: Operand, use: ValueUse) -> bool:
    return key.is_integer or (bool(key.texts) and use.name in ("loc", "at"))


def _mixtures(change: Change, use: ValueUse) -> Iterator[Hazard]:
    """Rows of a changed part meet rows that did not move with them."""
    operands = _side_by_side(change, use)
    tables = [table for each in operands for table in each.tables if table.every_column]
    others = [table for table in tables if not change.is_recut(table)]
    if len(others) == len(tables):
        return
    # Nothing is known of the rows behind a plain list, such as a list of names.
    has_untraced = is_pairing(use) and any(
        each.holds_unknown
        or each.holds_list
        or (short_name(use) in ("zip", "enumerate") and not each.is_traced)
        for each in operands[1:]
    )
    if others or has_untraced:
        # Shuffled rows can have matched only by their index, or through a twin split.
        is_first_cut = bool(others and (change.new_filters or not change.old_splits))
        was_aligned = change.was_contiguous or is_first_cut
        breaks = was_aligned or any(_is_of_twin(change, table) for table in others)
        breaks = breaks or bool(others and shuffles_alike_here(change))
        is_followed = use.usage is not Usage.UNKNOWN_CALL or change.was_contiguous
        yield Hazard(f"{at(use.site)} matches rows by their position", breaks and is_followed)


def _side_by_side(change: Change, use: ValueUse) -> tuple[Operand, ...]:
    """The operands whose rows have to line up."""
    first, *rest = use.operands
    if use.usage is Usage.OPERATOR:
        return use.operands
    if first.is_container:
        return ()
    if use.usage in (Usage.READ_ITEM, Usage.WRITE_ITEM):
        keys = rest[:-1] if use.usage is Usage.WRITE_ITEM else rest
        # An index that comes from the split finds the same rows anywhere, but a mask does not.
        indices = [t for key in keys for t in key.tables if t.form is not Form.MASK]
        if any(map(change.is_recut, (*indices, *(t for key in keys for t in key.made_from)))):
            return tuple(rest)
    return use.operands


def _models_of_other_rows(change: Change, use: ValueUse) -> Iterator[Hazard]:
    """A model is applied to rows that were held out from it only under the old split."""
    receiver, *arguments = use.operands
    if not (change.repeatable_splits and short_name(use).startswith(_APPLIES_A_MODEL)):
        return
    given = [table for each in arguments for table in each.tables]
    fitted = [fit.features for fit in receiver.fits]
    if any(map(change.is_recut, fitted)):
        is_stale = any(_stands_for_a_part(change, table, fitted[0]) for table in given)
    else:
        is_loaded = not fitted and (receiver.holds_unknown or bool(receiver.models))
        is_of_old_part = any(_stands_for_a_part(change, f, t) for f in fitted for t in given)
        is_stale = (is_loaded or is_of_old_part) and any(map(change.is_recut, given))
    if is_stale:
        yield Hazard(f"the model on {at(use.site)} would be tested on rows that it has seen", True)


def _stands_for_a_part(change: Change, table: Table, recut: Table) -> bool:
    if change.is_recut(table):
        return False
    is_cut = any(isinstance(node, Side) for node in table.rows.lineage())
    is_same_source = table.rows.root.key == recut.rows.root.key
    return _is_of_twin(change, table) or (change.was_contiguous and is_cut and is_same_source)


def _is_of_twin(change: Change, table: Table) -> bool:
    return any(part.split in change.twins for part in table.rows.parts)
