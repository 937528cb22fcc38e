"""The two entry points through which jupyter-lsp runs the server. This runs inside Jupyter."""

import asyncio
import sys
from typing import Any

SERVER_ID = "cvlint"
WATCH_SECONDS = 1


def spec(manager: object) -> dict[str, dict[str, object]]:
    """Tell jupyter-lsp how to start the server."""
    return {
        SERVER_ID: {
            "version": 2,
            "display_name": "cvlint",
            # Without -P, a json.py in the folder where Jupyter started would be imported and run.
            "argv": [sys.executable, "-P", "-m", "cvlint_server"],
            # jupyterlab-lsp starts one server for each language: "python" would displace pylsp.
            "languages": ["cvlint"],
            "mime_types": ["text/x-cvlint"],
            "requires_documents_on_disk": False,
        }
    }


async def supervise(
    scope: str, message: dict[str, Any], language_server: str, manager: Any
) -> None:
    """Close every tab's socket when the process dies, or when a tab asks it to exit.

    jupyter-lsp does not notice a dead process, and starts a new one only after the last socket
    has closed. The tabs connect again by themselves.
    """
    if language_server != SERVER_ID:
        return
    session = manager.sessions[SERVER_ID]
    if message.get("method") == "initialize":
        _watch(session, session.process)
    elif message.get("method") == "exit":
        _hang_up(session)


def _watch(session: Any, process: Any) -> None:
    if process is None or session.process is not process:
        return
    if process.poll() is None:
        asyncio.get_running_loop().call_later(WATCH_SECONDS, _watch, session, process)
    else:
        _hang_up(session)


def _hang_up(session: Any) -> None:
    # Emptying the set makes jupyter-lsp stop the process, without waiting for a sleeping tab.
    sockets, session.handlers = session.handlers, set()
    for socket in sockets:
        socket.close()
