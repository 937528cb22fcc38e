"""Code that counts on a part being one block of the table that was cut."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from cvlint.domain.table import Table
from cvlint.domain.uses import Operand, Usage, ValueUse
from cvlint.fix.safety.change import Change
from cvlint.fix.safety.hazard import Hazard, at
from cvlint.fix.safety.verbs import short_name


def known_blocks(change: Change) -> Iterator[Hazard]:
    """Code that works out a contiguous part's rows from its size, or from its fold's number."""
    repeated = set()
    for use in change.uses.in_order if change.was_contiguous else ():
        sized = [table for each in use.operands for table in each.counted if change.is_recut(table)]
        is_list = use.usage is Usage.OPERATOR and any(each.is_container for each in use.operands)
        if sized and (is_list or short_name(use) == "repeat"):
            # A value for each row of both parts marks them in the table that was cut.
            repeated |= {table.rows.part and table.rows.part.is_test for table in sized}
            if len(repeated) > 1:
                yield Hazard(f"{at(use.site)} expects one part to follow the other", breaks=True)
        if any(map(_is_training_part, sized)) and _is_offset(use):
            yield Hazard(f"{at(use.site)} expects one part to follow the other", breaks=True)
        if use.usage is Usage.READ_ITEM and _names_a_fold(change, *use.operands):
            yield Hazard(f"{at(use.site)} names a fold after the rows in it", breaks=True)


def _is_training_part(table: Table) -> bool:
    return table.rows.part is not None and not table.rows.part.is_test


def _is_offset(use: ValueUse) -> bool:
    is_sum = isinstance(getattr(use.site.node, "operator", None), cst.Add)
    return (
        is_sum
        and not any(each.texts for each in use.operands)
        and not all(each.counted for each in use.operands)
    )


def _names_a_fold(change: Change, names: Operand, *keys: Operand) -> bool:
    is_by_fold = any(split in change.new_splits for key in keys for split in key.varies_with)
    return is_by_fold and names.is_container and bool(names.texts)
