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
from cvlint.patterns import Pattern

# Below this folder come those of the classes.
_PART_FOLDER = Pattern(r"(?:[^ ]*/)?(?:train|val|test|dev|holdout)\w*(?=/|$)", re.IGNORECASE)


def copy_into_folder(call: Call) -> None:
    """A loop that copies a file for each row puts those rows into the folder."""
    walked = next((it.loop.rows for it in reversed(call.state.iterations) if it.loop.rows), None)
    target = call.get(1, "dst")
    path = target.literal if isinstance(target, Text) else symbolic_path_of(target)
    folder = _PART_FOLDER.match(path or "")
    if walked and folder and not isinstance(call.first(), Const):
        save(call, folder[0], Rows(walked._replace(view=None)))


@function("torchvision", "ImageFolder")
def image_folder(call: Call) -> Value:
    is_whole = call.keywords.keys() <= {"root", "transform", "loader"}
    return written_folder(call) or (is_whole and class_folders(call)) or Unknown()


def written_folder(call: Call) -> Rows | None:
    files = loaded(call, call.get(0, "root", "directory"))
    if not isinstance(files, Rows):
        return None
    images = files.table.blended()._replace(order=None)
    return batches(images, images.holding(images.blended().column))


def class_folders(call: Call, suffixes: tuple[str, ...] = ()) -> Rows | None:
    """A folder that no script of the project writes, whose images can be counted on the disk."""
    path = path_of(call.get(0, "root", "directory"))
    if path is None or call.is_open:
        return None
    options = (("suffixes", suffixes),) if suffixes else ()
    file = DataFile(CLASS_FOLDERS, path, options, folders=call.state.folders)
    images = unknown_table(Origin(call.site, name=file_name(path), file=file))
    labels = images.holding(Column(object()))._replace(view=View(file))
    return batches(images._replace(view=View(file).then(UnknownColumns())), labels)
