"""The calls in a text that split or shuffle rows, found without parsing it."""

from __future__ import annotations

import re
from typing import NamedTuple

from cvlint.libraries.models.index import standard_splitters
from cvlint.patterns import Pattern

# The name of a `SplitCall` that only seeds a shuffle.
SHUFFLE = "shuffle"

_ARGUMENTS = r"\s*\(((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+)"
_SEEDED_SHUFFLE = Pattern(r"\b(?:RandomState|random\.seed)\(\s*(?:seed\s*=\s*)?([\w.]+)")
_KEYWORD = Pattern(r"(\w+)\s*=\s*([^,\s)]+)")


class SplitCall(NamedTuple):
    name: str
    # Each as its text, up to the first comma or space.
    keywords: dict[str, str]


def split_calls(text: str) -> list[SplitCall]:
    splitting = "|".join(["train_test_split", *standard_splitters()])
    names = {new: old for old, new in re.findall(rf"\b({splitting})\s+as\s+(\w+)", text)}
    names |= {"sample": SHUFFLE, "shuffle": SHUFFLE}
    found = re.finditer(rf"\b({'|'.join([splitting, *names])}){_ARGUMENTS}", text)
    calls = [SplitCall(names.get(e[1]) or e[1], dict(_KEYWORD.findall(e[2]))) for e in found]
    seeds = _SEEDED_SHUFFLE.findall(text) if re.search(r"permutation\(|shuffle\(", text) else []
    return calls + [SplitCall(SHUFFLE, {"random_state": seed}) for seed in seeds]
