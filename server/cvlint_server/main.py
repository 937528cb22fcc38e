"""The `cvlint-server` command."""

import argparse
import logging
import sys
from importlib.metadata import version

from cvlint_server.garbage import collect_rarely


def main() -> None:
    installed = version("cvlint")
    parser = argparse.ArgumentParser(
        prog="cvlint-server", description="cvlint's language server. An editor starts it."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {installed}")
    parser.add_argument("--stdio", action="store_true", help="talk on stdin and stdout (default)")
    parser.parse_args()

    collect_rarely()
    # Imported late, because editors probe with `--version` and pygls is slow to import.
    from cvlint_server.server import create_server

    logging.basicConfig(format="%(levelname)s %(name)s: %(message)s")
    # pygls warns of routine things, such as a cancellation that came after the answer.
    logging.getLogger("pygls").setLevel(logging.ERROR)
    # A `print` in a custom rule must not corrupt the protocol stream.
    messages, sys.stdout = sys.stdout, sys.stderr
    create_server(installed).start_io(stdout=messages.buffer)
