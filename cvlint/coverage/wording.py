"""What an entry says about each cause: what was lost, and what the user can do."""

from __future__ import annotations

import json
import re

import libcst as cst

from cvlint.coverage.places import step_name
from cvlint.domain.loss import Loss, LossCause
from cvlint.source.site import Site, last_name

_BY_HAND = "review this evaluation by hand"
_DECLARE = "name the `groups` and `time` columns in a `data` entry, so that they are checked anyway"
_WORDING = {
    LossCause.UNKNOWN_CALL: (
        "the rows or the model come from `{}`, which cvlint cannot follow",
        "check by hand that this call neither learns from the test rows nor mixes them in",
    ),
    LossCause.UNKNOWN_VALUE: (
        "the rows or the model come from an expression whose value cvlint does not know",
        "pass them on in a plain variable, or " + _BY_HAND,
    ),
    LossCause.PARAMETER: (
        "the parameter `{}` comes from a caller that cvlint did not find",
        "check the script that calls this function too",
    ),
    LossCause.CALL_DEPTH: (
        "the call of `{}` is recursive, or nested too deeply to follow",
        "call the evaluation from higher up",
    ),
    LossCause.BUDGET: (
        "the step budget ran out before the call of `{}`",
        "move the evaluation into a smaller file",
    ),
    LossCause.UNMODELLED_LIBRARY: ("cvlint does not know the library {}", _BY_HAND),
    LossCause.UNSEEN_SCORE: (
        "cvlint saw no model's predictions reach `{}`",
        "score the predictions where they are made, or " + _BY_HAND,
    ),
    LossCause.UNSCORED_SPLIT: (
        "`{}` splits rows, and cvlint found no score on them",
        "check the code that scores them too",
    ),
    LossCause.NO_FIT: (
        "cvlint did not find where the scored model is fitted",
        "check by hand that the model was not fitted on these rows",
    ),
    LossCause.SCORED_ELSEWHERE: (
        "cvlint did not find where the test rows are scored after `{}`",
        "check the code that scores them too",
    ),
    LossCause.UNKNOWN_ROWS: (
        "cvlint does not know where the rows that reach `{}` come from",
        "check by hand that related rows stay on one side of the split",
    ),
    LossCause.UNKNOWN_OVERLAP: (
        "cvlint cannot tell whether the fitted and the scored rows overlap",
        "cut both with one splitter, or check by hand that they are apart",
    ),
    LossCause.UNNAMED_FILE: (
        "cvlint cannot tell which file, if any, `{}` takes the rows from",
        _DECLARE,
    ),
    LossCause.MISSING_FILE: (
        "no counts from {file}: {}",
        "run `cvlint snapshot` where the file is, or name a local copy in a `data` entry",
    ),
    LossCause.UNREADABLE_FILE: (
        "no counts from {file}: {}",
        "check the file and the call that reads it, or name a CSV copy in a `data` entry",
    ),
    LossCause.BROKEN_LINK: (
        "the stage that writes this file was not followed: {}",
        "check by hand what that stage does to the rows before it saves them",
    ),
    LossCause.UNREPLAYABLE_STEP: (
        "the step `{}` cannot be replayed on the data, so the rows are not counted",
        _DECLARE,
    ),
}


def name_of(loss: Loss) -> str:
    return loss.name or step_name(loss.site)


def reason_for(loss: Loss) -> str:
    return _WORDING[loss.cause][0].format(name_of(loss), file=loss.file_name)


def help_for(loss: Loss) -> str:
    advice = _WORDING[loss.cause][1]
    is_call = isinstance(loss.site.node, cst.Call) and last_name(loss.site.node)
    if is_call and loss.cause in (LossCause.UNNAMED_FILE, LossCause.UNREPLAYABLE_STEP):
        return f"save what this call returns, and add {_entry_for(loss.site)}; or {advice}"
    if loss.cause is LossCause.UNREPLAYABLE_STEP:
        return f"save the table after this step, and evaluate on the saved file; or {advice}"
    return advice


def _entry_for(call: Site) -> str:
    """The `data` entry of an extract, on one line."""
    script = call.stage_path.name
    # As a file pattern, the name must match only itself.
    pattern = re.sub(r"[][*?!#\\]", r"\\\g<0>", script)
    keys = {"used-in": pattern, "call": last_name(call.node), "file": "extract.parquet"}
    fields = ", ".join(
        f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items()
    )
    return f"`data = [{{ {fields} }}]` to the configuration"
