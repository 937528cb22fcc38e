"""Where the trail from a score back to its fit and the origin of its rows breaks."""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterator

from cvlint.coverage.names import unmodelled_library
from cvlint.domain.events import Fit, Score
from cvlint.domain.loss import Loss, LossCause
from cvlint.domain.overlap import Overlap, find_fork, overlap_of, shares_rows
from cvlint.domain.rowsets import Origin, Range, RowSet, Subset, Union, VagueFile
from cvlint.domain.taint import StepKind
from cvlint.patterns import Pattern
from cvlint.source.site import Site

_MADE_UP = Pattern(r"rand|normal|uniform|choice|make_|range|space")


def break_in(score: Score, fits: Container[Fit]) -> Loss | None:
    fit = score.fit
    if fit is None:
        return score.model.loss or Loss(LossCause.NO_FIT, score.prediction.call)
    # A presumed fit is not among the trace's.
    if score.is_presumed and fit not in fits:
        return Loss(LossCause.SCORED_ELSEWHERE, score.call)
    train, test = fit.features.rows, score.test.rows
    for rows in (test, train):
        if loss := next(_gaps(rows, score), None):
            return loss
    if not (score.split or _are_loaded_apart(score)) and overlap_of(train, test) is Overlap.UNKNOWN:
        own = (node.loss for side in find_fork(train, test) or () for node in side)
        return next(filter(None, own), None) or Loss(LossCause.UNKNOWN_OVERLAP, fit.call)
    for step in score.test.steps(StepKind.OPAQUE):
        has_seen_test = shares_rows(step.seen, test)
        if step.fit and has_seen_test:
            return step.fit.model.loss or Loss(LossCause.UNKNOWN_CALL, step.call)
    return None


def has_two_sources(score: Score) -> bool:
    """Whether the fitted and the scored rows were loaded apart."""
    if score.fit is None or score.split:
        return False
    fitted, scored = origins(score.fit.features.rows), origins(score.test.rows)
    return {each.key for each in fitted}.isdisjoint(each.key for each in scored)


def _are_loaded_apart(score: Score) -> bool:
    """One call that runs twice may well load the same rows twice, and then cut them up."""
    if score.fit is None or not has_two_sources(score):
        return False
    sides = score.fit.features.rows, score.test.rows
    is_uncut = not all(any(map(_is_cut, _ancestors(rows))) for rows in sides)
    fitted, scored = ({_loading(each, is_uncut) for each in origins(rows)} for rows in sides)
    return fitted.isdisjoint(scored)


def _is_cut(node: RowSet) -> bool:
    return isinstance(node, Range) or (isinstance(node, Subset) and not (node.most or node.opaque))


def _loading(origin: Origin, by_caller: bool) -> Hashable:
    """The call that loads rows, which of its results they are, and what its callers ask for."""
    site = _site_of(origin)
    callers = site.call_path[1:] if site and by_caller else ()
    return site, origin.name, origin.item, *(each.code for each in callers)


def _site_of(origin: Origin) -> Site | None:
    return origin.loss.origin.site if origin.loss else origin.site


def assumed_link(score: Score) -> Site | None:
    """A place on the trail that rests on a guess."""
    sites = [score.call, score.prediction.call, score.fit and score.fit.call]
    sites += [split.call for split in score.splits]
    sites += [origin.site for origin in origins(score.test.rows)]
    for node in _ancestors(score.test.rows):
        if node.loss and (node.parent or node.loss.source):
            sites.append(node.loss.site.assuming("this step keeps its rows and learns nothing"))
    sites.append(assumed_same_file(score))
    if has_two_sources(score):
        site = _site_of(origins(score.test.rows)[0]) or score.call
        sites.append(site.assuming("these rows are not also among those that were fitted"))
    return next((site for site in sites if site and site.assumption), None)


def assumed_same_file(score: Score) -> Site | None:
    """The read of the scored rows, if the fit's stage read a file that only may be the same."""
    scored, fitted = score.test.rows.root, score.fit and score.fit.features.rows.root
    if isinstance(scored.key, VagueFile) and fitted and fitted.key == scored.key:
        assert isinstance(scored, Origin) and isinstance(fitted, Origin)
        if scored.site and scored.site != fitted.site:
            return scored.site.assuming("the stage that fits the model reads this same file")
    return None


def origins(rows: RowSet) -> list[Origin]:
    """Where rows come from, without the padding that code adds to rows that it has loaded."""
    found = [node for node in _ancestors(rows) if isinstance(node, Origin) and not node.made_from]
    return [origin for origin in found if origin.loss or not origin.synthetic] or found


def is_read(origin: Origin) -> bool:
    loss = origin.loss
    if loss is None:
        return bool(origin.name or origin.file)
    return loss.origin.is_read and not (loss.source and _may_learn(loss))


def is_made_up(origin: Origin) -> bool:
    """Random numbers or a range, unlike a list or a buffer that other code fills."""
    if origin.loss:
        return origin.loss.origin.name.startswith(("numpy.random.", "random."))
    maker = origin.site.last_name if origin.site else ""
    is_frame_of_those = maker == "DataFrame" and origin.synthetic and origin.size is not None
    return is_frame_of_those or bool(_MADE_UP.search(maker))


def _gaps(rows: RowSet, score: Score) -> Iterator[Loss]:
    """Unknown code that made these rows, or that held both sides of the split at once."""
    for origin in origins(rows):
        if not (is_read(origin) or is_made_up(origin)):
            unknown = Loss(LossCause.UNKNOWN_ROWS, origin.site or score.call)
            yield origin.loss.origin if origin.loss else unknown
    for node in _ancestors(rows):
        loss = node.loss
        holds_both = node.parent and not node.part
        if loss and (loss.cause is LossCause.BROKEN_LINK or (holds_both and _may_learn(loss))):
            yield loss


def _may_learn(loss: Loss) -> bool:
    return loss.may_learn or bool(unmodelled_library(loss.name))


def _ancestors(rows: RowSet) -> Iterator[RowSet]:
    pending, seen = [rows], set()
    while pending:
        for node in pending.pop().lineage():
            if node in seen:
                break
            seen.add(node)
            yield node
            if isinstance(node, Union):
                pending += reversed(node.members)
            elif isinstance(node, Origin) and node.made_from:
                pending.append(node.made_from)
