"""Rules that fire on a word in an evaluating call, to test the engine apart from the real ones."""

import os
import re

from cvlint import Edit, Finding, Fix, Level, Note, Position, rule


def _saying(trace, word):
    return [each for each in trace.evaluations if re.search(rf"\b{word}\b", each.call.text)]


def _found(evaluation, message, **more):
    is_unsure = "unsure" in evaluation.call.text
    if "guessed" in evaluation.call.text:
        more["evidence"] = [Note(evaluation.call.assuming("it is ripe"), "picked here")]
    return Finding(evaluation.call, message, subjects=[evaluation], advice=is_unsure, **more)


def _replacing(site, old, new):
    return Edit(site.span, site.text.replace(old, new))


def _at_top(site, text):
    return Edit(site.span._replace(start=Position(1, 1), end=Position(1, 1)), text)


def _simple(trace, old, new, safe=True):
    for each in _saying(trace, old):
        fixes = [Fix(f"say {new}", (_replacing(each.call, old, new),), safe)] if new else []
        yield _found(each, f"{old} is wrong", help="think again", fixes=fixes.copy)


@rule("TOY101", "toy-apple", Level.WARNING)
def apple(trace):
    for each in _saying(trace, "apple"):
        call = each.call
        is_imported = "import math" in call.chunk.cell.text
        edits = [] if is_imported else [_at_top(call, "import math\n")]
        fixes = [Fix("say pear", (*edits, _replacing(call, "apple", "pear")), safe=True)]
        trail = [Note(call.at(call.node.args[0].value), "the model")]
        yield _found(each, "apple is wrong", label="here", evidence=trail, fixes=fixes.copy)


@rule("TOY102", "toy-banana", Level.ERROR, supersedes=["TOY101"])
def banana(trace):
    for found in _simple(trace, "banana", "melon", safe=False):
        yield found._replace(advice=found.advice or "doubtful" in found.at.text)


@rule("TOY103", "toy-cherry", Level.WARNING, needs_data=True)
def cherry(trace):
    yield from _simple(trace, "cherry", "plum")
    for each in _saying(trace, "twice"):
        yield Finding(each.call, "weak", advice=True)
        yield Finding(each.call, "strong")


@rule("TOY104", "toy-date", Level.ERROR, supersedes=["*"])
def date(trace):
    return _simple(trace, "date", None)


@rule("TOY105", "toy-elder", Level.ERROR, supersedes=["*"])
def elder(trace):
    return _simple(trace, "elder", None)


@rule("TOY201", "toy-fig", Level.ADVICE, opt_in=True)
def fig(trace):
    return _simple(trace, "fig", None)


@rule("TOY301", "toy-bad-fix", Level.WARNING)
def bad_fix(trace):
    yield from _simple(trace, "breaks", '") = ("')
    yield from _simple(trace, "grows", "grows on")
    yield from _simple(trace, "sour", "date")
    yield from _simple(trace, "ping", "pong")


@rule("TOY304", "toy-undoing-fix", Level.WARNING)
def undoing_fix(trace):
    return _simple(trace, "pong", "ping")


@rule("TOY302", "toy-crash", Level.WARNING)
def crash(trace):
    if _saying(trace, "dies"):
        os._exit(9)
    if _saying(trace, "huge"):
        raise MemoryError
    if _saying(trace, "raises"):
        raise ZeroDivisionError("on purpose")
    for each in _saying(trace, "unfixable"):
        yield _found(each, "its fix raises", fixes=lambda: 1 / 0)


@rule("TOY303", "toy-hostile", Level.WARNING)
def hostile(trace):
    text = "a\n::error::b\r\x1b[31m\x9b\u202e 100%0A {0} [c](d) 日本"
    for each in _saying(trace, "hostile"):
        fixes = [Fix(text, (_replacing(each.call, "hostile", "calm"),), safe=True)]
        yield _found(each, text, label=text, evidence=[Note(each.call, text)], fixes=fixes.copy)
