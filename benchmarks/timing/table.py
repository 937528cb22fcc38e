"""A measurement beside its target, as a row of a Markdown table."""

from __future__ import annotations

from typing import NamedTuple

HEADER = "| Work | Measured | Against | Result | Target | Met |\n|---|---|---|---|---|---|"


class Row(NamedTuple):
    work: str
    measured: str = ""
    against: str = ""
    result: str = ""
    target: str = ""
    is_met: bool | None = None

    def markdown(self) -> str:
        verdict = {True: "yes", False: "**no**", None: ""}[self.is_met]
        return f"| {' | '.join([*self[:-1], verdict])} |"


def heading(text: str) -> Row:
    return Row(f"**{text}**")


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.0f} ms"


def ratio(work: str, ours: float, other: str, theirs: float, most: float | None = None) -> Row:
    row = Row(work, duration(ours), f"{other}: {duration(theirs)}", f"{ours / theirs:.2f} ×")
    if most is None:
        return row
    return row._replace(target=f"≤ {most:.3g} ×", is_met=ours / theirs <= most)


def speed_up(work: str, ours: float, other: str, theirs: float, least: float | None) -> Row:
    row = ratio(work, ours, other, theirs)._replace(result=f"{theirs / ours:.1f} × as fast")
    if least is None:
        return row
    return row._replace(target=f"≥ {least:g} ×", is_met=theirs / ours >= least)
