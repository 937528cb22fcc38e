"""Classifies a score by its caption: training, tuning, validation or final."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from cvlint.domain.events import Score, ScoreReport
from cvlint.patterns import Pattern

TUNING = Pattern(r"best|tun(ed|ing)|search|optim|highest|lowest", re.IGNORECASE)
VALIDATION = Pattern(r"(?<![a-z])(val|valid|validation|dev|oof|cv)(?![a-z])", re.IGNORECASE)
FINAL = Pattern(
    r"final|expect|estimat(e|ed)\b|generali[sz]|unseen|(?<![a-z])(?<!internal )(?<!inner )test",
    re.IGNORECASE,
)
TEST = Pattern(r"(?<![a-z])test", re.IGNORECASE)
HELD_OUT_WORDS = Pattern(
    r"(?<![a-z])(test|val|valid|validation|cv|held.out|hold.?out)(?![a-z])", re.IGNORECASE
)
TRAINING = Pattern(
    r"train|in.sample|resubst|apparent|goodness|(?<![a-z])(fit|tr)(?![a-z])", re.IGNORECASE
)


def _any_caption_has(words: Pattern[str], reports: Sequence[ScoreReport]) -> bool:
    return any(_has(words, report.caption) for report in reports)


# Cached: each caption is checked for every score beside it, in every iteration.
@lru_cache(maxsize=1024)
def _has(words: Pattern[str], caption: str) -> bool:
    return words.search(caption) is not None


def captioned_as_final(reports: Sequence[ScoreReport]) -> bool:
    return _any_caption_has(FINAL, reports)


def captioned_as_test(reports: Sequence[ScoreReport]) -> bool:
    return _any_caption_has(TEST, reports) and not _any_caption_has(VALIDATION, reports)


def captioned_as_training(reports: Sequence[ScoreReport]) -> bool:
    return _any_caption_has(TRAINING, reports)


def captioned_as_tuning(reports: Sequence[ScoreReport]) -> bool:
    return _any_caption_has(TUNING, reports) and not captioned_as_final(reports)


def captioned_as_worst(reports: Sequence[ScoreReport]) -> bool:
    captions = [report.caption.lower() for report in reports]
    return bool(captions) and all("worst" in text and "best" not in text for text in captions)


def _naming_code(score: Score) -> str:
    """The scoring call, or the nearest call around it that names the rows at all."""
    site = score.call
    while site.caller and not HELD_OUT_WORDS.search(site.statement.text):
        site = site.caller
    return site.statement.text


def calls_rows_test(score: Score) -> bool:
    code = score.call.code
    code = code if TEST.search(code) or VALIDATION.search(code) else _naming_code(score)
    return bool(TEST.search(code)) and not VALIDATION.search(code)


def calls_rows_validation(score: Score) -> bool:
    part = score.part
    names = [name for name, is_test in part.split.names if is_test == part.is_test] if part else []
    # A helper may name its parameters "test" whatever it gets, so check its caller too.
    callers = [score.call.caller.code] if score.call.caller else []
    return any(map(VALIDATION.search, [*names, _naming_code(score), *callers]))


def captioned_as_validation(reports: Sequence[ScoreReport], score: Score) -> bool:
    """Where there is no caption, as in a cell's last line, the reader sees the code instead."""
    texts = [report.caption.strip() or report.site.code for report in reports]
    return any(map(VALIDATION.search, [*texts, score.call.code])) and not any(
        map(FINAL.search, texts)
    )
