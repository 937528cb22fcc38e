"""Ranks the causes of lost trails in a folder of repositories, by how many they affect.

It needs no labels. Each folder directly inside FOLDER counts as one repository.
"""

from __future__ import annotations

import argparse
import gc
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import cvlint
from cvlint import Coverage, CoverageState


def _share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / whole:.0%})" if whole else "0 of 0"


def _totals(repositories: Mapping[str, Coverage]) -> Iterator[str]:
    entries = [entry for coverage in repositories.values() for entry in coverage.entries]
    scoring = [coverage for coverage in repositories.values() if coverage.entries]
    yield f"repositories with an evaluation: {_share(len(scoring), len(repositories))}"
    for state in CoverageState:
        yield f"{state}: {_share(sum(entry.state is state for entry in entries), len(entries))}"
    if scoring:
        mean = sum(coverage.percent_followed for coverage in scoring) / len(scoring)
        yield f"followed, as the mean over repositories: {mean:.0f}%"
    with_file = [entry for entry in entries if entry.has_file]
    counted = sum(entry.state is CoverageState.CHECKED for entry in with_file)
    yield f"checked, of those whose data files are present: {_share(counted, len(with_file))}"


def _causes(repositories: Mapping[str, Coverage], most_names: int) -> Iterator[str]:
    evaluations: Counter[tuple[str, str]] = Counter()
    # For each state and cause: the names under it, and where each shows in each repository.
    places: dict[tuple[str, str], dict[str, dict[str, cvlint.Span]]] = defaultdict(dict)
    for repository, coverage in repositories.items():
        for entry in coverage.entries:
            if entry.cause and entry.lost_at:
                key = entry.state, entry.cause
                evaluations[key] += 1
                places[key].setdefault(entry.name, {}).setdefault(repository, entry.lost_at)
    affected = {key: len(set().union(*names.values())) for key, names in places.items()}
    for key in sorted(affected, key=lambda key: (-affected[key], key)):
        state, cause = key
        yield f"\n{cause} ({state}): {affected[key]} repositories, {evaluations[key]:,} evaluations"
        ranked = sorted(places[key].items(), key=lambda pair: (-len(pair[1]), pair[0]))
        for name, spans in ranked[:most_names]:
            path, cell, start, _ = next(iter(spans.values()))
            example = f"{path}:{f'cell {cell}:' if cell else ''}{start.row}"
            yield f"  {len(spans):4}  {name!a:40}  {example!a}".replace("'", "")


def census(repositories: Mapping[str, Coverage], most_names: int) -> str:
    return "\n".join([*_totals(repositories), *_causes(repositories, most_names)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--names", type=int, default=15, help="names to list under each cause")
    options = parser.parse_args()
    if not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder")
    gc.set_threshold(200_000, 50, 1000)
    repositories = {}
    for folder in sorted(filter(Path.is_dir, options.folder.iterdir())):
        report = cvlint.coverage_report(folder)
        repositories[folder.name] = report.coverage
        for failure in report.failures:
            print(f"{failure.path}: {failure.message}", file=sys.stderr)
    print(census(repositories, options.names))


if __name__ == "__main__":
    main()
