"""Remembers the answers to queries that many rules ask."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from cvlint.domain.trace import Evaluation, Trace

Subject = TypeVar("Subject", bound=Trace | Evaluation)
T = TypeVar("T")


def memoized(query: Callable[[Subject], T]) -> Callable[[Subject], T]:
    """The answer is kept on the trace or the evaluation, and is freed with it."""

    @wraps(query)
    def ask(subject: Subject) -> T:
        if query not in subject.answers:
            subject.answers[query] = query(subject)
        answer: T = subject.answers[query]
        return answer

    return ask
