"""Makes a single split fit its rows: `train_test_split`, slices, and Keras' `validation_split`."""

from __future__ import annotations

import libcst as cst

from cvlint.domain.events import Split, Via
from cvlint.domain.table import Form, Table
from cvlint.domain.trace import Evaluation
from cvlint.fix.editing.patch import Patch
from cvlint.fix.reading.names import bindings, means_the_same, read_in, scope_of, uses
from cvlint.fix.reading.splitting import slice_of
from cvlint.fix.reading.syntax import (
    argument,
    assigned_to,
    callee,
    elements,
    enclosing,
    is_name,
    known,
    mentions,
    operand,
    place,
    positional,
    require,
)
from cvlint.fix.reading.usage import repeatable, table_of
from cvlint.fix.splits.designs import Design
from cvlint.fix.splits.seeding import require_single_draw
from cvlint.fix.splits.split_inputs import groups_at, labels_at
from cvlint.fix.splits.splitter_calls import folds_for, set_seed
from cvlint.source.site import Site


def redesign_hold_out(patch: Patch, design: Design, split: Split, evaluation: Evaluation) -> str:
    call, old = split.call, split.splitter
    if split.via is not Via.HOLD_OUT:
        require(design.shuffled and not design.grouped)
        return _shuffle_first(patch, evaluation)
    require(old.name == "train_test_split" and old.shuffle is not None)
    if design.in_time:
        patch.set_argument(call, "shuffle", "False")
        patch.remove_argument(call, "stratify")
        patch.remove_argument(call, "random_state")
        return "hold out the last rows, with shuffle=False"
    if design.grouped:
        return _split_by_group(patch, design, split, evaluation)
    if not old.shuffle:
        require(known(argument(call, "shuffle")).text in ("False", "0"))
        patch.set_argument(call, "shuffle", "True")
        set_seed(patch, old)
    if not design.stratified:
        return "shuffle the rows, with a seed"
    labels = labels_at(patch, split, evaluation)
    patch.set_argument(call, "stratify", labels)
    return f"{'' if old.shuffle else 'shuffle, and '}pass stratify={labels}"


def _taker(site: Site, table: Table) -> str:
    """The text to index for rows by position: `X` for an array, `X.iloc` for a frame."""
    require(table.form in (Form.FRAME, Form.ARRAY) and repeatable(site))
    return operand(site) + ".iloc" * (table.form is Form.FRAME)


def _split_by_group(patch: Patch, design: Design, split: Split, evaluation: Evaluation) -> str:
    call, old = split.call, split.splitter
    arrays, targets = positional(call), elements(assigned_to(call))
    require(len(targets) == 2 * len(arrays) == 2 * len(split.arrays))
    require(isinstance(old.test_size, float))
    require(not mentions(patch.document, "polars"))
    # The parts are assigned one array at a time.
    require(not {t.text for t in targets[:-2]} & {name for a in arrays for name in read_in(a)})
    seed = f"random_state={seed.text if (seed := argument(call, 'random_state')) else 0}"
    inputs = [arrays[0].text]
    if design.stratified:
        name, options = "StratifiedGroupKFold", f"n_splits={folds_for(old)}"
        require_single_draw(evaluation)
        inputs.append(labels_at(patch, split, evaluation))
    else:
        sizes = [f"{n}={v.text}" for n in ("test_size", "train_size") if (v := argument(call, n))]
        name = "GroupShuffleSplit"
        options = f"n_splits=1, {', '.join(sizes) or f'test_size={old.test_size}'}, {seed}"
    groups = groups_at(patch, split, evaluation)
    splitter = patch.free_name("splitter", "group_splitter")
    train, test = patch.free_name("train_rows"), patch.free_name("test_rows")
    maker = patch.spell(f"sklearn.model_selection.{name}", call)
    rows = [
        f"{splitter} = {maker}({options})",
        f"{train}, {test} = next({splitter}.split({', '.join(inputs)}, groups={groups}))",
    ]
    for index, (array, table) in enumerate(zip(arrays, split.arrays, strict=True)):
        names = ", ".join(target.text for target in targets[2 * index : 2 * index + 2])
        rows.append(f"{names} = {_taker(array, table)}[{train}], {_taker(array, table)}[{test}]")
    patch.insert_before(call, "\n".join(rows[:-1]))
    patch.replace(call.statement, rows[-1])
    return f"hold out whole groups, with {name}"


def _sliced(evaluation: Evaluation) -> list[Site]:
    """The variables that are cut, where they are cut."""
    fit, score = evaluation.fit, evaluation.score
    if evaluation.split.via is Via.VALIDATION_SPLIT:
        require(callee(fit.call) == "fit" and not argument(fit.call, "sample_weight"))
        return [known(argument(fit.call, "x", 0)), known(argument(fit.call, "y", 1))]
    tables = (fit.features, fit.labels, score.test, score.truth)
    return [table_of(slice_of(table).site) for table in tables]


def _shuffle_first(patch: Patch, evaluation: Evaluation) -> str:
    cuts = _sliced(evaluation)
    first = min(cuts, key=place).statement
    require(not enclosing(first, cst.For, cst.While))
    for cut in cuts:
        require(is_name(cut) and cut.chunk.document is patch.document)
        require(scope_of(cut) == scope_of(first) and means_the_same(cut, first))
    names = list(dict.fromkeys(cut.text for cut in cuts))
    # Any other variable with these rows would no longer be aligned with them.
    for name, table in evaluation.split.variables.items():
        if name in names:
            require(table.form in (Form.FRAME, Form.ARRAY, Form.LIST))
        elif table.rows.key == evaluation.rows.key:
            require(all(place(use) < place(first) for use in uses(name, first)))
    require(scope_of(first) is None or all(_is_local(cut) for cut in cuts))
    listed, shuffle = ", ".join(names), patch.spell("sklearn.utils.shuffle", first)
    line = f"{listed} = {shuffle}({listed}, random_state=0)"
    patch.insert_before(first, line, above_comments=True)
    return "shuffle the rows first, with a seed"


def _is_local(name: Site) -> bool:
    return all(scope_of(each) == scope_of(name) for each in bindings(name.text, name))
