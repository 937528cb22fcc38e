"""Collects the errors and warnings that an editor shows or logs. Any of them fails the test."""

import json
import re

# VS Code's notifications, then JupyterLab's.
NOTIFICATIONS = ", ".join(
    [
        ".notification-list-item:has(.codicon-error, .codicon-warning)",
        ".jp-Notification-Toast-error",
        ".jp-Notification-Toast-warning",
    ]
)
# A notification goes away by itself, so it is reported as it appears.
OBSERVER = """
const reported = new Set();
new MutationObserver(() => {
    for (const { textContent } of document.querySelectorAll(%s)) {
        if (textContent && !reported.has(textContent)) {
            reported.add(textContent);
            window.reportNotification(textContent);
        }
    }
}).observe(document, { childList: true, subtree: true });
"""
# The format in cvlint_server/main.py.
SERVER_LOG_LINE = re.compile(r"\b(?:WARNING|ERROR|CRITICAL) (?:cvlint|pygls|asyncio)\S*: .*")
LSP_ERROR, LSP_WARNING = 1, 2


class Errors:
    def __init__(self):
        self._seen, self._expected = [], []

    def expect(self, words):
        """The test must show such an error, which also proves that errors are noticed."""
        self._expected.append(words)

    def check(self):
        others = [text for text in self._seen if not any(each in text for each in self._expected)]
        assert not others, "\n".join(others)
        for words in self._expected:
            assert any(words in text for text in self._seen), f"no error said {words!r}"

    def watch_browser(self, context):
        context.expose_function("reportNotification", lambda text: self._seen.append(text))
        context.add_init_script(OBSERVER % json.dumps(NOTIFICATIONS))
        context.on("page", lambda page: page.on("websocket", self._watch_socket))

    def read_log(self, path):
        log = path.read_text()
        print(log)
        self._seen += SERVER_LOG_LINE.findall(log)

    def _watch_socket(self, socket):
        """JupyterLab does not show the server's messages, so they are read on their way."""
        if "/lsp/ws/cvlint" in socket.url:
            socket.on("framereceived", self._read_frame)

    def _read_frame(self, frame):
        message = json.loads(frame)
        is_for_user = message.get("method", "").startswith("window/")
        level = message["params"].get("type") if is_for_user else None
        if "error" in message or level in (LSP_ERROR, LSP_WARNING):
            self._seen.append(frame)
