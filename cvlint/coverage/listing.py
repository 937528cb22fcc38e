"""Gives each scoring place of a document its entry."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path

import libcst as cst

from cvlint.coverage.entries import Coverage, CoverageEntry, CoverageState, for_counting
from cvlint.coverage.names import count_scoring_calls, unmodelled_library
from cvlint.coverage.places import library_imports, scoring_calls
from cvlint.coverage.replay import has_file, missing_counts
from cvlint.coverage.starters import starter_entry
from cvlint.coverage.trails import assumed_link, break_in
from cvlint.coverage.wording import help_for, name_of, reason_for
from cvlint.domain.event_log import SWITCHED_OFF
from cvlint.domain.events import Fit, Purpose, Score
from cvlint.domain.loss import Loss, LossCause
from cvlint.domain.trace import Trace
from cvlint.domain.traits import Trait
from cvlint.source.site import Site
from cvlint.source.span import Position, Span


def coverage_of(
    trace: Trace, related: Sequence[Trace] = (), is_exact: bool = True, cut_at: int | None = None
) -> Coverage:
    """`related` are the traces of the document's callers and of its later stages.

    `cut_at` is the limit on their number, if it left some out.
    Positions are costly. Unless `is_exact`, the entries can only be merged and counted.
    """
    libraries = library_imports(trace.document)
    fits = {*trace.fits}
    places = _scores_by_place(trace)
    listed = _without_later_scored(places, related)
    entries = [_entry(trace, place, scores, fits) for place, scores in listed.items()]
    entries += [_lost(site, loss) for site, loss in _unseen_scores(trace, libraries)]
    entries += _broken_chunks(trace)
    entries += _library_entries(trace, libraries, {entry.name for entry in entries})
    if not (entries or places):
        entries = list(_unscored_splits(trace, related))
    if related and not all(entry.is_followed for entry in entries):
        # Where only unknown arguments lead, the callers know better.
        theirs = _entries_by_callers(trace, related)
        for place, scores in listed.items():
            if not all(_is_uncalled(score.call) for score in scores):
                theirs.pop(_key_of(place), None)
        entries = [it if it.is_followed else theirs.get(it.key, it) for it in entries]
    entries += [_too_many_stages(trace, cut_at)] if cut_at else []
    if not is_exact:
        return Coverage(tuple(map(for_counting, entries)))
    entries = list(map(_located, entries))
    return Coverage(tuple(sorted(entries, key=lambda it: (it.span.cell or 0, it.span.start))))


def _is_uncalled(site: Site) -> bool:
    return isinstance(site.call_path[-1].node, cst.FunctionDef | cst.ClassDef)


def _tested_splits(related: Sequence[Trace]) -> set[Hashable]:
    """Those whose test rows another stage scores, or whose training rows fitted what it scores."""
    scores = [score for other in related for score in other.results]
    parts = (part for it in scores if it.split and it.fit for part in it.fit.features.rows.parts)
    splits = {*(it.split for it in scores if it.split), *(part.split for part in parts)}
    return {_key_of(split.call) for split in splits}


def _without_later_scored(
    places: dict[Site, list[Score]], related: Sequence[Trace]
) -> dict[Site, list[Score]]:
    """A split whose score is only presumed here is listed at the later stage that scores it."""
    if not any(score.is_presumed for scores in places.values() for score in scores):
        return places
    tested = _tested_splits(related)

    def is_scored_later(score: Score) -> bool:
        return bool(score.is_presumed and score.split and _key_of(score.split.call) in tested)

    return {at: scores for at, scores in places.items() if not all(map(is_scored_later, scores))}


def _located(entry: CoverageEntry) -> CoverageEntry:
    place, lost = entry.sites
    if place:
        entry = entry._replace(span=place.span, lost_at=lost.span if lost else None)
    return entry._replace(sites=(None, None))


def _statement_start(site: Site) -> Span:
    return site.chunk.span(Position(1, 1), Position(1, 1))


def _key_of(site: Site) -> Hashable:
    return _statement_start(site), site.code


def _at(place: Site, state: CoverageState, lost: Site | None = None) -> CoverageEntry:
    return CoverageEntry(_statement_start(place), state, key=_key_of(place), sites=(place, lost))


def _entries_by_callers(trace: Trace, callers: Sequence[Trace]) -> dict[Hashable, CoverageEntry]:
    """The worst entry that any caller gives each place of this document."""
    found = defaultdict(list)
    for caller in callers:
        fits = {*caller.fits}
        for place, scores in _scores_by_place(caller, trace.document.path).items():
            found[_key_of(place)].append(_entry(caller, place, scores, fits))
    return {
        key: max(entries, key=lambda it: list(CoverageState).index(it.state))._replace(
            origins=frozenset(), is_borrowed=True
        )
        for key, entries in found.items()
    }


def _scores_by_place(trace: Trace, path: Path | None = None) -> dict[Site, list[Score]]:
    places = defaultdict(list)
    for score in trace.scores:
        is_supervised = Trait.UNSUPERVISED not in score.model.core.traits
        is_listed = is_supervised and score.purpose is not Purpose.TRAINING
        # A presumed score for an earlier stage's split only stands in for one that is listed.
        is_stand_in = score.is_presumed and _is_split_earlier(trace, score)
        if is_listed and not is_stand_in and (place := _place_of(trace, score.call, path)):
            places[place].append(score)
    # A path that a flag switches off counts only where no other one leads.
    return {
        place: [it for it in scores if it.call.assumption != SWITCHED_OFF] or scores
        for place, scores in places.items()
    }


def _is_split_earlier(trace: Trace, score: Score) -> bool:
    return bool(score.split and score.split.call.call_path[-1].chunk.document is not trace.document)


def _entry(trace: Trace, place: Site, scores: list[Score], fits: set[Fit]) -> CoverageEntry:
    """A place that is reached several times is as good as its worst score."""
    calls = {score.call for score in scores}
    origins = frozenset(_key_of(it) for it in calls if it.chunk.document is not trace.document)
    entry = _at(place, CoverageState.CHECKED)
    if loss := next(filter(None, (break_in(it, fits) for it in scores)), None):
        is_unbound = loss.cause is LossCause.PARAMETER
        entry = _lost(place, (is_unbound and _skipped_call(trace, scores[-1].call)) or loss)
    else:
        if loss := next(filter(None, (missing_counts(trace, it) for it in scores)), None):
            entry = _lost(place, loss)._replace(state=CoverageState.NO_DATA)
        if link := next(filter(None, [*map(assumed_link, scores), *trace.assumed_reads]), None):
            reason = "; ".join(filter(None, [entry.reason, f"assuming that {link.assumption}"]))
            entry = entry._replace(reason=reason, sites=(place, entry.sites[1] or link))
    return entry._replace(has_file=all(has_file(trace, it) for it in scores), origins=origins)


def _lost(place: Site, loss: Loss) -> CoverageEntry:
    starter = starter_entry(loss.name) if loss.cause is LossCause.UNKNOWN_CALL else ()
    if loss.cause is LossCause.UNKNOWN_CALL and (library := unmodelled_library(loss.name)):
        loss = Loss(LossCause.UNMODELLED_LIBRARY, loss.site, library)
    return _at(place, CoverageState.NOT_FOLLOWED, loss.site)._replace(
        reason=reason_for(loss),
        help=help_for(loss),
        cause=loss.cause,
        name=name_of(loss),
        starter=starter,
    )


def _unseen_scores(trace: Trace, libraries: dict[str, Site]) -> Iterator[tuple[Site, Loss]]:
    """The scoring calls that gave the interpreter no score."""
    seen = {
        site
        for call in {(it.call, it.call.caller) for it in trace.scores}
        for site in call[0].call_path
    }
    for site in scoring_calls(trace.document, seen):
        loss = _skipped_call(trace, site)
        for library, statement in libraries.items():
            loss = loss or Loss(LossCause.UNMODELLED_LIBRARY, statement, library)
        yield site, loss or Loss(LossCause.UNSEEN_SCORE, site)


def _skipped_call(trace: Trace, site: Site) -> Loss | None:
    """Why a call did not enter the function around a site, or an uncalled one that leads to it."""
    if not trace.skipped_calls:
        return None
    around = (
        node
        for at in site.call_path
        for node in (at.node, *at.chunk.parse.layout.ancestors(at.node))
    )
    return next(filter(None, map(trace.skipped_calls.get, around)), None)


def _unscored_splits(trace: Trace, related: Sequence[Trace]) -> Iterator[CoverageEntry]:
    """Where nothing else is listed, a split shows that a model is scored out of sight."""
    sites = [split.call for split in trace.splits] or [each.site for each in trace.splitters]
    tested = _tested_splits(related)
    places = (_place_of(trace, site) for site in sites if _key_of(site) not in tested)
    for site in dict.fromkeys(filter(None, places)):
        yield _lost(site, Loss(LossCause.UNSCORED_SPLIT, site))


def _place_of(trace: Trace, site: Site, path: Path | None = None) -> Site | None:
    """What happens in an imported module belongs to the call here that leads to it."""
    return site.seen_from(path or trace.document.path)


def _broken_chunks(trace: Trace) -> Iterator[CoverageEntry]:
    for chunk in trace.document.chunks:
        if (
            not chunk.statements
            and count_scoring_calls(chunk.parse.code)
            and (error := chunk.error)
        ):
            yield CoverageEntry(
                error.span,
                CoverageState.NOT_FOLLOWED,
                "this scores a model, and does not parse",
                "correct the syntax",
                error.span,
                "syntax-error",
            )


def _too_many_stages(trace: Trace, most: int) -> CoverageEntry:
    top = trace.document.top
    reason = f"more than {most} scripts may call this file or read its results; some were left out"
    advice = "check the whole project, which shows the mistakes of the others"
    return CoverageEntry(top, CoverageState.NOT_FOLLOWED, reason, advice, top, "too-many-stages")


def _library_entries(
    trace: Trace, libraries: dict[str, Site], named: set[str]
) -> Iterator[CoverageEntry]:
    """A library may score a model in any call, so its import stands for what was not found."""
    models = (score.model.loss for score in trace.scores if score.fit)
    used = {unmodelled_library(loss.name) for loss in models if loss}
    for library, site in libraries.items():
        if library not in named | used:
            yield _lost(site, Loss(LossCause.UNMODELLED_LIBRARY, site, library))
