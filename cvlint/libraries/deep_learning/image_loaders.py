"""Keras' loaders of folders, frames and arrays, each of which may return one `subset`."""

from __future__ import annotations

from cvlint.domain.models import Scheme, Splitter
from cvlint.domain.rowsets import Origin
from cvlint.domain.table import Arrangement, Column, Order, Table, unknown_table
from cvlint.domain.values import Const, Handle, Rows, Unknown, Value, constant, key_of, tuple_of
from cvlint.libraries.call import Call, function, handle_method
from cvlint.libraries.deep_learning.datasets import side_of
from cvlint.libraries.io.image_folders import class_folders, written_folder
from cvlint.libraries.io.paths import path_of, symbolic_path_of
from cvlint.libraries.tables import columns
from cvlint.libraries.tables.conversion import as_inputs, as_table, batches, some_table
from cvlint.libraries.tables.indexing import take

SIDES = {"training": [False], "validation": [True], "both": [False, True]}

SUFFIXES = {
    "image_dataset_from_directory": (".bmp", ".gif", ".jpeg", ".jpg", ".png"),
    "flow_from_directory": (".bmp", ".jpeg", ".jpg", ".png", ".ppm", ".tif", ".tiff"),
}


def _folder(call: Call, classes: Value | None) -> Table:
    given = call.get(0, "directory") or Unknown()
    if files := written_folder(call):
        return files.table
    is_whole = call.short_name in SUFFIXES and not (classes or "labels" in call.keywords)
    if is_whole and (files := class_folders(call, SUFFIXES[call.short_name])):
        labels = files.table.labels
        return files.table._replace(order=None, labels=labels and labels._replace(order=None))
    rows = Origin(call.site, name="the folder")
    # Two subsets are surely meant to be of one folder, even if its path is not known in full.
    path = (symbolic_path_of(given) or given) if "subset" in call.keywords else path_of(given)
    if path:
        rows.key = ("folder", path, key_of(classes)) if classes else ("file", path)
    images = unknown_table(rows)._replace(order=None)
    return batches(images, images.holding(Column(object()))).table


def _subset(call: Call, table: Table, share: Value | None, splitter: Splitter) -> Value:
    subset = call.keywords.get("subset", Const(None))
    if constant(subset, ...) is None:
        return Rows(table)
    if constant(subset) not in SIDES:
        return Rows(take(table, Unknown(), call.site))
    splitter.test_size = constant(share)
    sides = [Rows(side_of(call, table, splitter, side)) for side in SIDES[constant(subset)]]
    return tuple_of(*sides) if len(sides) > 1 else sides[0]


def _cut(call: Call, stratified: bool = False) -> Splitter:
    return Splitter(
        "validation_split", call.site, Scheme.RANDOM, stratified, n_splits=1, cuts_one_order=True
    )


@function("keras", "image_dataset_from_directory text_dataset_from_directory")
@function("keras", "audio_dataset_from_directory")
def from_directory(call: Call) -> Value:
    table, splitter = _folder(call, call.keywords.get("class_names")), _cut(call)
    shuffles = call.flag(None, "shuffle", True)
    splitter.shuffle, splitter.seed = shuffles is not False, call.get(None, "seed") or Unknown()
    splitter.stratified = None
    if shuffles is None:
        splitter.site = call.site.assuming("this call shuffles the files")
    elif not shuffles and table.labels:
        cause = "a folder is read one class after another"
        order = Order(Arrangement.SORTED, call.site, table.labels.column, cause=cause)
        table = table._replace(order=order, labels=table.labels._replace(order=order))
        splitter.stratified = False
    return _subset(call, table, call.get(None, "validation_split"), splitter)


@function("keras", "ImageDataGenerator")
def image_generator(call: Call) -> Value:
    return Handle("images", call.site, share=call.get(None, "validation_split") or Const(0.0))


@handle_method("images", "flow flow_from_dataframe flow_from_directory")
def flow(call: Call) -> Value:
    """A subset is cut before any shuffling: from each class of a folder, or else from all rows."""
    site, is_folder = call.site, call.name == "flow_from_directory"
    if is_folder:
        rows = Rows(_folder(call, call.get(3, "classes")))
    elif call.name == "flow":
        rows = batches(as_inputs(call.get(0, "x"), site), as_table(call.get(1, "y"), site))
    else:
        frame = some_table(call.get(0, "dataframe"), site)
        files = columns.select(frame, call.get(2, "x_col") or Const("filename"))
        labels = columns.select(frame, call.get(3, "y_col") or Const("class"))
        rows = batches(files._replace(single=False), labels)
    return _subset(call, rows.table, call.fields["share"], _cut(call, is_folder))
