"""`cvlint plan FOLDER`: the stages in an order in which they can run."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cvlint.cli.formats.json import place
from cvlint.cli.terminal import note, print_failure, printable, shown_path
from cvlint.config.discovery import Discovery
from cvlint.engine.session import Session
from cvlint.engine.stages.stage import Stage, Supply
from cvlint.errors import Failure, SourceError
from cvlint.plan.outline import VERBS, Activity, activities, reading
from cvlint.source.reading import read_document
from cvlint.source.stack import on_large_stack


class StageOutline(NamedTuple):
    path: Path
    activities: list[Activity]
    imported: set[Path]

    @property
    def after(self) -> list[Path]:
        return sorted({path for each in self.activities for path in each.writers})


def plan_folder(folder: Path, session: Session, is_json: bool) -> int:
    discovery = Discovery(session.configs)
    outlines: dict[Path, StageOutline] = {}
    paths = discovery.files([folder])
    for path in paths:
        try:
            stage = session.analyze(read_document(path)).stage
        except SourceError as error:
            discovery.failures.append(Failure(error.path, error.cause))
            continue
        for each in (stage, *stage.earlier) if stage else ():
            if each.path not in outlines and each.path.is_relative_to(folder):
                outlines[each.path] = on_large_stack(partial(_outline, each))
    files = session.stages(folder).neighbours.index.files
    # A module's work shows in the scripts that import it.
    modules = {path for each in outlines.values() for path in each.imported - {each.path}}
    modules -= {path for path in modules if path in files and files[path].is_runnable}
    stages = _in_order({p: it for p, it in outlines.items() if it.activities and p not in modules})
    print(_json(stages) if is_json else _text(stages))
    for failure in discovery.failures:
        print_failure(failure)
    return 2 if discovery.failures else 0


def _outline(stage: Stage) -> StageOutline:
    trace = stage.trace
    if trace.out_of_budget or any(chunk.error for chunk in stage.document.chunks):
        name = shown_path(stage.path)
        note("warning", f"part of {name} was not analysed; `cvlint check` says which")
    reads = [
        reading(trace, site, file, tuple(each.path for each in supply.writers), _remark(supply))
        for file, site, supply in stage.reads.values()
    ]
    found = [*reads, *activities(trace, stage.writes)]
    return StageOutline(stage.path, list(map(_with_short_path, found)), trace.imported)


def _with_short_path(activity: Activity) -> Activity:
    path = Path(activity.name)
    return activity._replace(name=shown_path(path)) if path.is_absolute() else activity


def _remark(supply: Supply) -> str:
    if not supply.writers:
        return supply.obstacle and f"not followed: {supply.obstacle}"
    names = " or ".join(shown_path(each.path) for each in supply.writers)
    return f"presumably from {names}" if supply.is_assumed else f"from {names}"


def _in_order(outlines: dict[Path, StageOutline]) -> list[StageOutline]:
    """By name, but each after those that write what it reads."""
    pending = dict(outlines)

    def ending_with(path: Path) -> Iterator[StageOutline]:
        if outline := pending.pop(path, None):
            for earlier in outline.after:
                yield from ending_with(earlier)
            yield outline

    return [each for path in sorted(outlines) for each in ending_with(path)]


def _text(stages: list[StageOutline]) -> str:
    blocks = []
    for number, stage in enumerate(stages, 1):
        width = max(len(each.line) for each in stage.activities)
        lines = [f"{number}. {shown_path(stage.path)}"]
        for each in stage.activities:
            what = f"{each.name}: {each.detail}" if each.detail else each.name
            lines.append(f"  {each.verb:6}  {each.line:{width}}  {what}")
        blocks.append("\n".join(map(printable, lines)))
    return "\n\n".join(blocks) or "Found no stage."


def _json(stages: list[StageOutline]) -> str:
    return json.dumps([_record(stage) for stage in stages], indent=2)


def _record(stage: StageOutline) -> dict[str, object]:
    lists: dict[str, list[object]] = {verb: [] for verb in VERBS}
    for each in stage.activities:
        writers = {"writers": list(map(shown_path, each.writers))} if each.verb == "reads" else {}
        entry = {**place(each.span), "name": each.name, "detail": each.detail or None}
        lists[each.verb].append({**entry, **writers})
    after = list(map(shown_path, stage.after))
    return {"filename": shown_path(stage.path), "after": after, **lists}
