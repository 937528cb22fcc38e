"""Folders that one stage fills with the files of a part, and another reads as a data set."""

from __future__ import annotations

import re

from cvlint.data.reading.locating import file_name
from cvlint.data.view import CLASS_FOLDERS, DataFile, UnknownColumns, View
from cvlint.domain.rowsets import Origin
from cvlint.domain.table import Column, unknown_table
from cvlint.domain.values import Const, Rows, Text, Unknown, Value
from cvlint.libraries.call import Call, function
from cvlint.libraries.io.paths import path_of, symbolic_path_of
from cvlint.libraries.io.storage import loaded, save
from cvlint.libraries.tables.conversion import batches

# Below this folder come those of the classes.
_PART_FOLDER = re.compile(r"(?:[^ ]*/)?(?:train|val|test|dev|holdout)\w*(?=/|$)", re.IGNORECASE)


def copy_into_folder(call: Call) -> None:
    """A loop that copies a file for each row puts those rows into the folder."""
    walked = next((it.loop.rows for it in reversed(call.state.iterations) if it.loop.rows), None)
    target = call.get(1, "dst")
    path = target.literal if isinstance(target, Text) else symbolic_path_of(target)
    folder = _PART_FOLDER.match(path or "")
    if walked and folder and not isinstance(call.first(), Const):
        save(call, folder[0], Rows(walked._replace(view=None)))


@function("torchvision", "ImageFolder")
@function("keras", "image_dataset_from_directory")
def read_folder(call: Call) -> Value:
    files = loaded(call, call.get(0, "root", "directory"))
    if not isinstance(files, Rows) or "subset" in call.keywords:
        return _class_folders(call) if call.short_name == "ImageFolder" else Unknown()
    images = files.table.blended()._replace(order=None)
    return batches(images, images.holding(images.blended().column))


def _class_folders(call: Call) -> Value:
    """A folder that no script of the project writes, whose images can be counted on the disk."""
    path = path_of(call.get(0, "root"))
    if path is None or call.is_open or not call.keywords.keys() <= {"root", "transform", "loader"}:
        return Unknown()
    file = DataFile(CLASS_FOLDERS, path, folders=call.state.folders)
    images = unknown_table(Origin(call.site, name=file_name(path), file=file))
    labels = images.holding(Column(object()))._replace(view=View(file))
    return batches(images._replace(view=View(file).then(UnknownColumns())), labels)
