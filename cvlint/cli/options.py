"""The options that several subcommands share."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TypeAlias

from cvlint.config.settings import Overrides

Subparsers: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_file_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders (default: .)")
    add = parser.add_argument_group("files").add_argument
    add(
        "--exclude",
        "--extend-exclude",
        action="extend",
        type=_words,
        default=[],
        metavar="PATTERNS",
        help="also leave out these files or folders",
    )
    add("--force-exclude", action="store_true", help="leave them out even if they are named")
    add("--no-respect-gitignore", action="store_true", help="take files that Git ignores too")
    add("-j", "--jobs", type=_positive, metavar="N", help="use at most N processes")
    add("-v", "--verbose", action="store_true", help="say why a data file was not read, and more")


def add_setting_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "settings", "RULES is a list with commas of codes, starts of codes, names, or ALL."
    )
    for flag, purpose in (
        ("--select", "run only these rules"),
        ("--extend-select", "run these rules too"),
        ("--ignore", "do not run these rules"),
    ):
        group.add_argument(flag, action="extend", type=_words, metavar="RULES", help=purpose)
    group.add_argument("--max-fits", type=_positive, metavar="N", help="the budget of CV407")
    add_config_options(group)


def add_config_options(group: argparse._ActionsContainer) -> None:
    source = group.add_mutually_exclusive_group()
    source.add_argument("--config", type=Path, metavar="FILE", help="use this configuration")
    source.add_argument("--isolated", action="store_true", help="use no configuration")


def overrides_from(options: argparse.Namespace) -> Overrides:
    """Raises `ConfigError` for an unknown rule, whether or not any file would need it."""
    named = [*(options.select or ()), *(options.extend_select or ()), *(options.ignore or ())]
    if named:
        from cvlint.engine.selection import matching

        for selector in named:
            matching(selector)
    return Overrides(
        select=options.select,
        extend_select=options.extend_select or (),
        ignore=options.ignore or (),
        exclude=getattr(options, "exclude", ()),
        max_fits=options.max_fits,
        config=options.config,
        isolated=options.isolated,
    )


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
