"""`cvlint explain`."""

from __future__ import annotations

import argparse

from cvlint.cli.options import Subparsers


def add_parser(subparsers: Subparsers) -> None:
    summary = "show a rule's page, or list the rules"
    parser = subparsers.add_parser("explain", aliases=["rule"], help=summary, description=summary)
    parser.add_argument("rule", nargs="?", metavar="CODE|NAME")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from cvlint.engine.pages import overview, page
    from cvlint.engine.registry import all_rules, find_rule

    print(page(find_rule(options.rule)) if options.rule else overview(all_rules()), end="")
    return 0
