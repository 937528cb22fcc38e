"""What the words beside a number claim it to be."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from cvlint.trace.events import Report, Score

TUNING = re.compile(r"best|tun(ed|ing)|search|optim|highest|lowest", re.IGNORECASE)
VALIDATION = re.compile(r"(?<![a-z])(val|valid|validation|dev|oof|cv)(?![a-z])", re.IGNORECASE)
FINAL = re.compile(
    r"final|expect|estimat(e|ed)\b|generali[sz]|unseen|(?<![a-z])(?<!internal )(?<!inner )test",
    re.IGNORECASE,
)
TEST = re.compile(r"(?<![a-z])test", re.IGNORECASE)
HELD_OUT = re.compile(
    r"(?<![a-z])(test|val|valid|validation|cv|held.out|hold.?out)(?![a-z])", re.IGNORECASE
)
TRAINING = re.compile(
    r"train|in.sample|resubst|apparent|goodness|(?<![a-z])(fit|tr)(?![a-z])", re.IGNORECASE
)


def _say(words: re.Pattern[str], reports: Sequence[Report]) -> bool:
    return any(_has(words, report.caption) for report in reports)


# One caption is asked about for every score beside it, in every pass of its loop.
@lru_cache(maxsize=1024)
def _has(words: re.Pattern[str], caption: str) -> bool:
    return words.search(caption) is not None


def call_it_final(reports: Sequence[Report]) -> bool:
    return _say(FINAL, reports)


def call_it_training(reports: Sequence[Report]) -> bool:
    return _say(TRAINING, reports)


def call_it_tuning(reports: Sequence[Report]) -> bool:
    return _say(TUNING, reports) and not call_it_final(reports)


def calls_rows_test(score: Score) -> bool:
    code = score.call.code
    return bool(TEST.search(code)) and not VALIDATION.search(code)


def call_it_validation(reports: Sequence[Report], score: Score) -> bool:
    """Where there is no caption, as in a cell's last line, the reader sees the code instead."""
    texts = [report.caption.strip() or report.site.code for report in reports]
    return any(map(VALIDATION.search, [*texts, score.call.code])) and not any(
        map(FINAL.search, texts)
    )
