"""What the words beside a number claim it to be."""

from __future__ import annotations

import re
from collections.abc import Iterable

from cvlint.trace.events import Report

TUNING = re.compile(r"best|tun(ed|ing)|search|optim|highest|lowest", re.IGNORECASE)
VALIDATION = re.compile(r"(?<![a-z])(val|valid|validation|dev|oof|cv)(?![a-z])", re.IGNORECASE)
FINAL = re.compile(
    r"final|expect|estimat(e|ed)\b|generali[sz]|unseen|(?<![a-z])test", re.IGNORECASE
)
HELD_OUT = re.compile(
    r"(?<![a-z])(test|val|valid|validation|cv|held.out|hold.?out)(?![a-z])", re.IGNORECASE
)
TRAINING = re.compile(
    r"train|in.sample|resubst|apparent|goodness|(?<![a-z])(fit|tr)(?![a-z])", re.IGNORECASE
)


def all_say(reports: Iterable[Report], *claims: re.Pattern[str]) -> bool:
    """Whether some report makes one of the claims, and none calls the number final."""
    captions = [report.caption for report in reports]
    is_claimed = any(claim.search(caption) for claim in claims for caption in captions)
    return is_claimed and not any(map(FINAL.search, captions))
