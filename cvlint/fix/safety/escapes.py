"""Changed rows, splitters and models that leave the code which cvlint has followed."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from cvlint.domain.uses import Usage, ValueUse
from cvlint.fix.reading.names import everywhere, is_in_broken_code, is_read
from cvlint.fix.safety.change import Change
from cvlint.fix.safety.hazard import Hazard, at
from cvlint.fix.safety.verbs import is_cache_test, is_loading, is_saving, is_showing


def overwritten_inputs(change: Change) -> Iterator[Hazard]:
    """A file that the program both reads and writes outlives the fix, or is spoilt by it."""
    cached = {path for use in change.uses.in_order if is_cache_test(use) for path in _paths(use)}
    loaded: set[str] = set()
    for use in change.uses.in_order:
        if is_loading(use):
            loaded |= _paths(use)
        elif is_saving(use) and _paths(use) & (cached | loaded) and change.affects(use):
            yield Hazard(f"{at(use.site)} writes to a file that this program reads", breaks=True)


def escapes(change: Change) -> Iterator[Hazard]:
    trace = change.after
    if trace.out_of_budget:
        yield Hazard("part of this file was not checked")
    splitting = {split.call for split in trace.splits}
    splitting |= {split.model.site for split in trace.splits if split.model and split.model.site}
    for use in change.uses.in_order:
        if is_saving(use):
            if change.affects(use):
                yield Hazard(f"{at(use.site)} saves something that would change")
        elif use.usage is Usage.UNKNOWN_CALL and not is_showing(use):
            if any(each is not use.operands[0] for each in change.changed_operands(use)):
                yield Hazard(f"what would change goes to unknown code in {at(use.site)}")
        elif use.usage is Usage.LIBRARY_CALL and use.site not in splitting and not is_showing(use):
            given = [each for each in use.operands[1:] if each.splitters]
            if given and any(each in given for each in change.changed_operands(use)):
                yield Hazard(f"the splitter is also used by {at(use.site)}")
    yield from _unfollowed_reads(change)


def changed_variables(change: Change, *scopes: Usage) -> Iterator[ValueUse]:
    document = change.after.document
    for use in change.uses.in_order:
        if use.usage in scopes and use.site.chunk.document is document and change.affects(use):
            yield use


def _unfollowed_reads(change: Change) -> Iterator[Hazard]:
    """In a branch that a constant switches off, say, or in a callback of unknown code."""
    for name in dict.fromkeys(u.name for u in changed_variables(change, Usage.GLOBAL, Usage.LOCAL)):
        if is_in_broken_code(change.after.document, name):
            yield Hazard(f"code that does not parse uses `{name}`")
        for site in everywhere(change.after.document, name):
            if is_read(site) and not change.uses.has_read(site):
                yield Hazard(f"{at(site.statement)} was not followed, and uses `{name}`")


def _paths(use: ValueUse) -> set[str]:
    return {posixpath.normpath(each.path) for each in use.operands if each.path}
