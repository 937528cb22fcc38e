"""The entry point: parses the command line and hands over to a subcommand."""

from __future__ import annotations

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from cvlint.cli.garbage import collect_rarely
from cvlint.cli.terminal import print_failure
from cvlint.errors import ConfigError, Failure

# Each is a module here with `add_parser(subparsers)`, which sets `run`: a function from the options
# to the status.
COMMANDS = ("check", "coverage", "explain", "plan", "snapshot")
_INTERRUPTED = 130


def console_script() -> int:
    """Like `main`, but the process ends without freeing its modules and trees one by one."""
    statuses: list[int] = []

    # Registered first, so that it runs after the exit handlers of libraries and rules.
    @atexit.register
    def leave() -> None:
        if statuses:
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(statuses[0])

    statuses.append(main())
    return statuses[0]


def main() -> int:
    """Sets up the process, and runs its command line."""
    collect_rarely()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            print_failure(Failure(None, f"cannot write the output: {error}"))
        # Python flushes once more on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    # Skips the full garbage collection at exit.
    gc.freeze()
    return status


def run(arguments: Sequence[str]) -> int:
    options = _parser(arguments).parse_args(arguments)
    try:
        status: int = options.run(options)
    except ConfigError as error:
        print_failure(Failure(None, str(error)))
        return 2
    except OSError:
        raise
    except Exception as error:
        print_failure(Failure.internal(None, error), verbose=True)
        return 2
    return status


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="cvlint",
        description="Finds cross-validation mistakes in scripts and notebooks.",
        epilog="Exit status: 0 for nothing or advice only, 1 for an error or a warning, "
        "2 when cvlint could not do its job.",
    )
    parser.add_argument("-V", "--version", action=_Version, nargs=0, help="show the version")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in [it for it in arguments[:1] if it in COMMANDS] or COMMANDS:
        import_module(f"cvlint.cli.{command}").add_parser(subparsers)
    return parser


class _Version(argparse.Action):
    """Looks the version up only when it is asked for."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"cvlint {version('cvlint')}")
        parser.exit()
