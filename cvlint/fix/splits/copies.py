"""Keeps copies of a row on one side of a split."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from cvlint.data.view import DropCopies, View
from cvlint.domain.events import Via
from cvlint.domain.taint import Step, StepKind
from cvlint.domain.trace import Evaluation
from cvlint.findings import Fix
from cvlint.fix.editing.patch import Patch, offer
from cvlint.fix.reading.cuts import Cut, cut_made_by
from cvlint.fix.reading.names import binder, bound_in, origin, reaching, read_in, readers, variables
from cvlint.fix.reading.syntax import (
    are_siblings,
    argument,
    callee,
    calls_in,
    elements,
    enclosing,
    holds,
    is_name,
    known,
    node_of,
    place,
    positional,
    require,
    statements_between,
    walk,
)
from cvlint.fix.reading.usage import binding_of, passed_to, sources_of
from cvlint.source.site import Site

_STACKING = ("vstack", "hstack", "concatenate", "concat", "repeat", "tile")
_WRITING = (
    *("to_csv", "to_excel", "to_feather", "to_gbq", "to_hdf", "to_json", "to_orc", "to_parquet"),
    *("to_pickle", "to_sql", "to_stata", "to_xml", "savetxt", "savez", "writerow", "writerows"),
)


def split_before_copying(evaluation: Evaluation, step: Step | None) -> Iterator[Fix]:
    def build(patch: Patch) -> str:
        return _copy_after(patch, evaluation, step) if step else _drop_copies(patch, evaluation)

    return offer(evaluation.trace.document, build)


def _drop_copies(patch: Patch, evaluation: Evaluation) -> str:
    reader, labels = known(evaluation.source), evaluation.labels and evaluation.labels.view
    features = known(evaluation.features.view)
    require(features.file.reader.startswith("pandas.") and callee(reader).startswith("read_"))
    # A table that is written out would lose the rows too.
    require(not calls_in(patch.document, *_WRITING))
    # Labels from elsewhere would keep their length, and an index from the file would be lost.
    require(known(evaluation.labels).rows.root is evaluation.features.rows.root)
    index = argument(reader, "index_col")
    require(index is None or index.text in ("None", "False"))
    # Rows that differ only in an unused column would stay.
    require(not evaluation.trace.evidence.copies(_unique(features), labels and _unique(labels)))
    patch.wrap(reader, "", ".drop_duplicates(ignore_index=True)")
    return "drop the copies when the file is read"


def _unique(view: View) -> View:
    return View(view.file, (DropCopies(), *view.operations))


def _copy_after(patch: Patch, evaluation: Evaluation, step: Step) -> str:
    require(step.kind is StepKind.COPY and evaluation.split.via is Via.HOLD_OUT)
    cut = cut_made_by(evaluation.call)
    copying = {binding_of(piece.whole).statement for piece in cut.pieces}
    require(any(holds(s, step.call.caller or step.call) for s in copying))
    _require_only_copies(step, copying)
    originals = {piece.whole.text: _original(piece.whole) for piece in cut.pieces}
    require(len(set(originals.values())) == len(originals))
    moved = _with_variants(copying, set(originals.values()))
    _require_movable(moved, cut, known(step.seen).size)
    renamed = {
        name: piece.train.text
        for piece in cut.pieces
        for name in (piece.whole.text, originals[piece.whole.text])
    }
    for name in variables(cut.call):
        if name.text in originals:
            patch.replace(name, originals[name.text])
    for name in (each for statement in moved for each in variables(statement)):
        if name.text in renamed:
            patch.replace(name, renamed[name.text])
    patch.insert_after(cut.last, "\n".join(map(patch.cut, moved)))
    return "split first, and copy only the training rows"


def _stacked(call: Site) -> list[Site]:
    given = positional(call) if callee(call) in _STACKING else []
    return (elements(given[0]) or given[:1]) if given else []


def _require_only_copies(step: Step, statements: set[Site]) -> None:
    """The test rows will skip this code, so it must leave the original rows as they are."""
    kept = [each for each in _stacked(step.call) if is_name(each)]
    require(kept and (step.call.caller is None or step.call.caller.statement in statements))
    if function := step.call.caller and enclosing(step.call, cst.FunctionDef):
        require(any(isinstance(known(binder(binding_of(each))).node, cst.Param) for each in kept))
        returns = [each.node for each in walk(function) if isinstance(each.node, cst.Return)]
        require(len(returns) == 1)
        result = function.at(known(returns[0].value))
        require(all(_stacked(origin(each)) for each in elements(result) or [result]))


def _original(whole: Site) -> str:
    """The name of the rows that a copied array was made from."""
    binding = binding_of(whole)
    line = known(enclosing(binding, cst.Assign))
    value = line.at(node_of(line, cst.Assign).value)
    targets = elements(enclosing(binding, cst.Tuple))
    index = targets.index(binding) if targets else 0
    value = elements(value)[index] if elements(value) else value
    sources = _stacked(value)[:1] or positional(value)[index : index + 1]
    require(sources and is_name(sources[0]))
    return sources[0].text


def _with_variants(copying: set[Site], originals: set[str]) -> list[Site]:
    """The copying statements, and those before them that work on the original rows."""
    sources = {line for statement in copying for line in sources_of(statement)}
    reads = [name for line in copying for name in variables(line) if name.text in originals]
    # What made the original rows stays where it is.
    makers = {b.statement for n in reads if not binder(n) for b in reaching(n.text, n)} - copying
    sources -= {line for maker in makers for line in (maker, *sources_of(maker))}
    moved: list[Site] = []
    names = set(originals)
    for line in sorted(sources | copying, key=place):
        if line in copying or read_in(line) & names:
            moved.append(line)
            names |= bound_in(line)
    return moved


def _require_movable(moved: list[Site], cut: Cut, size: int | None) -> None:
    needed = {name for statement in moved for name in read_in(statement)}
    require(all(are_siblings(statement, cut.last) for statement in moved))
    between = statements_between(moved[0], cut.last)
    require(not any(bound_in(each) & needed for each in between if each not in moved))
    for statement in moved:
        # A hard-coded total row count would be wrong for the training rows.
        numbers = (each.text for each in walk(statement) if isinstance(each.node, cst.Integer))
        require(str(size) not in numbers)
        for name in filter(binder, variables(statement)):
            require(all(u.statement in moved or passed_to(u) == cut.call for u in readers(name)))
