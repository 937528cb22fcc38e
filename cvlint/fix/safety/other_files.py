"""Other files that import what a fix changes, or that repeat its split."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from cvlint.domain.events import Split
from cvlint.domain.rowsets import Origin
from cvlint.domain.uses import Usage
from cvlint.fix.safety.change import Change
from cvlint.fix.safety.escapes import changed_variables
from cvlint.fix.safety.hazard import Hazard
from cvlint.fix.safety.verbs import is_saving
from cvlint.project.neighbours import Neighbours, SplitCall, code_of, split_calls

_SETTINGS = ("random_state", "test_size", "train_size", "n_splits", "shuffle")
_LITERAL = re.compile(r"[\d.]+|True|False|None")


def imported_elsewhere(change: Change, neighbours: Neighbours) -> Iterator[Hazard]:
    for importer in neighbours.importers_of(change.after.document.path):
        text, name = code_of(importer), importer.path.name
        changed = list(changed_variables(change, Usage.GLOBAL, Usage.LOCAL))
        for use in changed:
            is_splitter = use.usage is Usage.GLOBAL and use.operands[0].splitters
            if is_splitter and re.search(rf"\b{use.name}\b", text):
                yield Hazard(f"{name} imports the splitter `{use.name}`", breaks=True)
        if changed or change.new_splits:
            yield Hazard(f"{name} imports this file")


def repeated_elsewhere(change: Change, neighbours: Neighbours) -> Iterator[Hazard]:
    for split in {each.splitter.site: each for each in change.repeatable_splits}.values():
        own = next(iter(split_calls(split.splitter.site.code)), SplitCall(split.splitter.name, {}))
        links = None
        for path, calls in neighbours.splitting(change.after.document.path):
            if not any(_may_be_twins(own, call) for call in calls):
                continue
            links = _links(change, split) if links is None else links
            document = neighbours.load(path) if links else None
            if document and any(link in code_of(document) for link in links):
                yield Hazard(f"{path.name} repeats this split, and would fall out of step", True)


def _may_be_twins(one: SplitCall, other: SplitCall) -> bool:
    """Only two different literals, or a setting that one call lacks, tell them apart."""
    if one.name != other.name or ("stratify" in one.keywords) != ("stratify" in other.keywords):
        return False
    if ("random_state" in one.keywords) != ("random_state" in other.keywords):
        return "False" in (one.keywords.get("shuffle"), other.keywords.get("shuffle"))
    pairs = [(one.keywords.get(name, ""), other.keywords.get(name, "")) for name in _SETTINGS]
    return all(
        a.strip("0") == b.strip("0") or not (_LITERAL.fullmatch(a) and _LITERAL.fullmatch(b))
        for a, b in pairs
    )


def _links(change: Change, split: Split) -> set[str]:
    """Words that show another file to work on the same rows, or on this file's output."""
    saving = [use for use in change.uses.in_order if is_saving(use) and change.affects(use)]
    links = {PurePosixPath(each.path).name for use in saving for each in use.operands if each.path}
    root = split.features.rows.root
    if not isinstance(root, Origin):
        return links - {""}
    # Many unrelated scripts split a bundled data set alike. They matter only if something is saved.
    if saving or (root.file and split.splitter.shuffle):
        links.add(PurePosixPath(root.file.path).name if root.file else root.name)
        document = change.before.trace.document
        loaders = (site.chunk.document for site in (root.site.call_path if root.site else ()))
        links |= {each.path.stem for each in loaders if each is not document}
        links |= {path.stem for path in change.before.trace.imported}
    return links - {""}
