"""The saved answers that stand in for data where it is absent. docs/evidence.md has the format."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from itertools import groupby
from pathlib import Path
from types import GenericAlias, UnionType
from typing import Any, get_args, get_type_hints

from cvlint.data import facts
from cvlint.data.privacy import CLASS_CODES
from cvlint.data.reading.locating import Unavailable, read_bytes

SNAPSHOT_NAME = "cvlint-snapshot.json"
VERSION = 2
# Format 1 differs only in its keys, and lacks `STEPS` and `FEATURES`.
READ_VERSIONS = (1, VERSION)
MAX_BYTES = 50_000_000
MAX_CLASSES = 100_000_000
# Among a data file's answers: why the file, though it was there, could not be used.
UNUSABLE = "unusable"
# Likewise: hashes of the steps that gave the rows and labels, by which an edit is found.
STEPS = "steps"
# Likewise: for each answer about features, which they were.
FEATURES = "features"

# What one source file asked: data file, then question, then the answer as JSON.
Answers = dict[str, dict[str, Any]]
Snapshot = Mapping[str, Answers]

_REMEDY = "delete it and run `cvlint snapshot`"
_FACTS: dict[str, type[facts.Fact]] = {
    "chronology": facts.Chronology,
    "class_counts": facts.ClassCounts,
    "copies": facts.Copies,
    "distinct": facts.Distinct,
    "gaps": facts.Gaps,
    "drift": facts.Drift,
    "entity": facts.Entity,
    "label_gaps": facts.Gaps,
    "row_count": facts.RowCount,
    "shared_entities": facts.SharedEntities,
    "shared_rows": facts.SharedRows,
    "split_entities": facts.SharedEntities,
    "target_among_features": facts.SharedColumn,
}


class SnapshotError(Exception):
    """The snapshot cannot be read or written. The text names the file and the cause."""


def section_name(root: Path, source: Path) -> str | None:
    """What the snapshot calls a source file. One outside the project has no place in it."""
    return source.relative_to(root).as_posix() if source.is_relative_to(root) else None


def read_snapshot(root: Path) -> Snapshot | None:
    path = root / SNAPSHOT_NAME
    if not os.path.lexists(path):
        return None
    try:
        content = json.loads(read_bytes(path, MAX_BYTES))
        if content["version"] not in READ_VERSIONS:
            raise SnapshotError(f"{path}: it is from another version of cvlint; {_REMEDY}")
        snapshot: Snapshot = content["files"]
        for answers in snapshot.values():
            for questions in answers.values():
                _check(questions)
    except Unavailable as error:
        raise SnapshotError(f"{path}: {error}") from None
    except json.JSONDecodeError as error:
        raise SnapshotError(f"{path}: invalid JSON on line {error.lineno}; {_REMEDY}") from None
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise SnapshotError(f"{path}: it is not in the snapshot format; {_REMEDY}") from None
    return snapshot


def _check(questions: dict[str, Any]) -> None:
    from cvlint.data.snapshot.features import FeatureSet

    for question, answer in questions.items():
        if question == FEATURES:
            for key, features in answer.items():
                FeatureSet.decoded(features)
                decode(key, questions[key], only_check=True)
        else:
            decode(question, answer, only_check=True)
            _drop_private_labels(answer)


def _drop_private_labels(answer: Any) -> None:
    """Version 1 allows any text as a label. It must reach neither output nor the next snapshot."""
    if isinstance(answer, dict) and not CLASS_CODES.issuperset(answer.get("labels") or ()):
        answer["labels"] = None


def write_snapshot(root: Path, answers: Mapping[Path, Answers]) -> Path:
    """Replaces the sections of these source files, and drops those of files that are gone."""
    path = root / SNAPSHOT_NAME
    sections = {
        name: old for name, old in (read_snapshot(root) or {}).items() if (root / name).exists()
    }
    for source, new in answers.items():
        if name := section_name(root, source):
            sections[name] = new
    content = {"version": VERSION, "files": {name: it for name, it in sections.items() if it}}
    text = json.dumps(content, indent=2, sort_keys=True) + "\n"
    temporary = path.with_name(f".{SNAPSHOT_NAME}.{os.getpid()}")
    try:
        with temporary.open("xb") as stream:
            stream.write(text.encode())
        temporary.replace(path)
    except OSError as error:
        temporary.unlink(missing_ok=True)
        raise SnapshotError(f"{path}: it cannot be written ({error.strerror})") from None
    return path


def encode(answer: object) -> Any:
    if not isinstance(answer, facts.Fact):
        return list(answer) if isinstance(answer, tuple) else answer
    fields = {name: encode(getattr(answer, name)) for name in answer.__dataclass_fields__}
    if isinstance(answer, facts.ClassCounts):
        # A continuous target has about as many counts as rows, and most of them are 1.
        runs = [(count, len(list(run))) for count, run in groupby(answer.counts)]
        fields["counts"] = " ".join(f"{n}*{times}" if times > 1 else str(n) for n, times in runs)
    return fields


def decode(question: str, answer: Any, only_check: bool = False) -> object:
    if question in (STEPS, UNUSABLE):
        return _checked(answer, str)
    if answer is None:
        return None
    measure = question.partition(" ")[0]
    if measure == "columns":
        return _checked(answer, tuple[str | int, ...])
    if measure == "class_counts":
        # A few bytes can stand for millions of classes, so they are listed only when asked for.
        runs = _runs(answer["counts"])
        counts = [] if only_check else [count for count, times in runs for _ in range(times)]
        answer = {**answer, "counts": counts}
    types = get_type_hints(_FACTS[measure])
    return _FACTS[measure](**{name: _checked(value, types[name]) for name, value in answer.items()})


def _runs(text: str) -> list[tuple[int, int]]:
    """Each count, and how many classes have it."""
    parts = (run.partition("*") for run in text.split(" "))
    runs = [(int(count), int(times or 1)) for count, _, times in parts]
    if min(map(min, runs)) < 1 or sum(times for _, times in runs) > MAX_CLASSES:
        raise ValueError(text)
    return runs


def _checked(value: Any, expected: Any) -> Any:
    """The JSON value as the annotated type, since anyone may have edited the file."""
    for option in get_args(expected) if isinstance(expected, UnionType) else [expected]:
        if isinstance(option, GenericAlias):
            item = get_args(option)[0]
            if isinstance(value, list) and all(isinstance(it, item) for it in value):
                return tuple(value)
        elif isinstance(value, option):
            return value
    raise TypeError(expected)
