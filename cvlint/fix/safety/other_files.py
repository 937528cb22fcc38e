"""Other files that import what a fix changes, or that repeat its split."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

import libcst as cst

from cvlint.domain.events import Split
from cvlint.domain.rowsets import Origin
from cvlint.domain.uses import Usage, ValueUse
from cvlint.fix.reading.syntax import ancestors, keywords
from cvlint.fix.safety.change import Change
from cvlint.fix.safety.escapes import changed_variables
from cvlint.fix.safety.fingerprints import shape_of
from cvlint.fix.safety.hazard import Hazard
from cvlint.fix.safety.verbs import is_saving
from cvlint.patterns import Pattern
from cvlint.project.imports import scripts_run
from cvlint.project.index import code_of
from cvlint.project.neighbours import Neighbours
from cvlint.project.split_calls import SHUFFLE, SplitCall, split_calls

_SETTINGS = ("random_state", "test_size", "train_size", "n_splits", "shuffle")
_DEFINITIONS = (cst.FunctionDef, cst.ClassDef)
_LITERAL = Pattern(r"[\d.]+|True|False|None")


def imported_elsewhere(change: Change, neighbours: Neighbours) -> Iterator[Hazard]:
    for importer in neighbours.importers_of(change.after.document.path):
        text, name = code_of(importer), importer.path.name
        changed = list(changed_variables(change, Usage.GLOBAL, Usage.LOCAL))
        for use in changed:
            is_splitter = use.usage is Usage.GLOBAL and use.operands[0].splitters
            if is_splitter and re.search(rf"\b{use.name}\b", text):
                yield Hazard(f"{name} imports the splitter `{use.name}`", breaks=True)
        for variable in change.reshaped_globals:
            if _takes(text, variable):
                yield Hazard(f"{name} imports `{variable}`, which would change", breaks=True)
        for definition in _more_demanding_definitions(change):
            if re.search(rf"\b{definition}\b", text):
                yield Hazard(f"{name} uses `{definition}`, which may need its splitter", True)
        if changed or change.new_splits:
            yield Hazard(f"{name} imports this file")


def _takes(importer: str, name: str) -> bool:
    """Whether code takes a name from some module."""
    listed = rf"\.{name}\b|\bimport\s+(?:\([^)]*|[^\n]*)\b{name}\b"
    takes_all = re.search(r"\bimport\s*\*|%run\s", importer) or scripts_run(importer)
    return bool(re.search(rf"\b{name}\b" if takes_all else listed, importer))


def loaded_elsewhere(change: Change, neighbours: Neighbours) -> Iterator[Hazard]:
    """A saved model or table would have other columns than the file that loads it expects."""
    old = {shape_of(o) for use in change.before.in_order if is_saving(use) for o in use.operands}
    for use in _saves(change):
        if any(shape_of(each) not in old for each in use.operands):
            for name in _file_names([use]):
                for path in neighbours.naming(name, change.after.document.path):
                    yield Hazard(f"{path.name} reads {name}, which would change shape", True)


def _more_demanding_definitions(change: Change) -> Iterator[str]:
    """Functions and classes whose splitter would need classes or groups, or would stop varying."""
    old = {(each.splitter.stratified, each.splitter.grouped) for each in change.old_splits}
    for split in change.after.splits:
        is_stricter = old and (split.splitter.stratified, split.splitter.grouped) not in old
        if split not in change.new_splits or not (is_stricter or change.freezes_a_draw):
            continue
        for site in split.splitter.site.call_path:
            if site.chunk.document is change.after.document:
                nodes = (each.node for each in ancestors(site))
                yield from (n.name.value for n in nodes if isinstance(n, _DEFINITIONS))


def repeated_elsewhere(change: Change, neighbours: Neighbours) -> Iterator[Hazard]:
    for split in {each.splitter.site: each for each in change.repeatable_splits}.values():
        own = _as_written(split)
        for path, calls in neighbours.search(split_calls, change.after.document.path):
            if any(_may_be_twins(own, call) for call in calls):
                links = _file_names(_saves(change)) | _sources(change, split)
            elif any(_shuffles_alike(own, call) for call in calls):
                links = _file_names(_saves(change))
            else:
                continue
            document = neighbours.load(path) if links else None
            if document and any(link in code_of(document) for link in links):
                yield Hazard(f"{path.name} repeats this split, and would fall out of step", True)


def shuffles_alike_here(change: Change) -> list[SplitCall]:
    """Where this file also shuffles rows with the seed of a split that changes."""
    document = change.after.document
    written = list(map(_as_written, change.repeatable_splits))
    calls = document.once(split_calls, code_of(document)) if written else []
    return [call for own in written for call in calls if _shuffles_alike(own, call)]


def _as_written(split: Split) -> SplitCall:
    site = split.splitter.site
    given = keywords(site).items() if isinstance(site.node, cst.Call) else ()
    return SplitCall(split.splitter.name, {name: value.code for name, value in given})


def _family(call: SplitCall) -> str:
    """`train_test_split` is the first draw of a shuffle split."""
    if call.name != "train_test_split":
        return call.name
    return "StratifiedShuffleSplit" if "stratify" in call.keywords else "ShuffleSplit"


def _shuffles_alike(own: SplitCall, other: SplitCall) -> bool:
    """NumPy and pandas put rows into the same order as scikit-learn, given the same seed."""
    seeds = [each.keywords.get("random_state") for each in (own, other)]
    return other.name == SHUFFLE and seeds[0] is not None and seeds[0] == seeds[1]


def _may_be_twins(one: SplitCall, other: SplitCall) -> bool:
    """Only two different literals, or a setting that one call lacks, tell them apart."""
    if _family(one) != _family(other):
        return False
    if ("random_state" in one.keywords) != ("random_state" in other.keywords):
        return "False" in (one.keywords.get("shuffle"), other.keywords.get("shuffle"))
    pairs = [(one.keywords.get(name, ""), other.keywords.get(name, "")) for name in _SETTINGS]
    return all(
        a.strip("0") == b.strip("0") or not (_LITERAL.fullmatch(a) and _LITERAL.fullmatch(b))
        for a, b in pairs
    )


def _saves(change: Change) -> list[ValueUse]:
    return [use for use in change.uses.in_order if is_saving(use) and change.affects(use)]


def _file_names(uses: list[ValueUse]) -> set[str]:
    paths = (each.path for use in uses for each in use.operands if each.path)
    return {PurePosixPath(path).name for path in paths} - {""}


def _sources(change: Change, split: Split) -> set[str]:
    """Words that show another file to work on the same rows."""
    root = split.features.rows.root
    if not isinstance(root, Origin):
        return set()
    # Many unrelated scripts split a bundled data set alike. They matter only if something is saved.
    if not (_saves(change) or (root.file and split.splitter.shuffle)):
        return set()
    links = {PurePosixPath(root.file.path).name if root.file else root.name}
    document = change.before.trace.document
    loaders = (site.chunk.document for site in (root.site.call_path if root.site else ()))
    links |= {each.path.stem for each in loaders if each is not document}
    links |= {path.stem for path in change.before.trace.imported}
    return links - {""}
