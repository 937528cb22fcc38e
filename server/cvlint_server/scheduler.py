"""Decides what is analysed when: at once, off the event loop, and only the newest version."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import partial
from pathlib import Path
from threading import Event
from typing import TypeVar

from cvlint import Abandoned, on_large_stack
from cvlint_server.buffers import Buffer, Buffers
from cvlint_server.garbage import Collector
from cvlint_server.repeats import with_repeats_marked
from cvlint_server.review import Review
from cvlint_server.reviewer import Reviewer

_Result = TypeVar("_Result")
_SECONDS_BETWEEN_LOOKS_AT_DISK = 1


class Scheduler:
    """`publish` is given a buffer's new review and its last one. Either may be None."""

    def __init__(
        self, buffers: Buffers, publish: Callable[[Review | None, Review | None], None]
    ) -> None:
        self.reviewer = Reviewer(self._on_data_ready)
        self._buffers = buffers
        self._publish = publish
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._collector = Collector()
        self._reviews: dict[str, Review] = {}
        # The URIs that wait for an analysis, longest wait first, and the one being analysed.
        self._waiting: dict[str, None] = {}
        self._running: str | None = None
        # By URI: set at the next edit, which ends the work on the present text.
        self._outdated: dict[str, Event] = {}
        self._has_work = asyncio.Event()
        self._has_progressed = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    def start(self) -> None:
        if not self._tasks:
            self._tasks = [asyncio.create_task(job) for job in (self._work(), self._watch())]

    def edited(self, buffer: Buffer | None) -> None:
        if buffer:
            self._abandon(buffer.uri)
            self._request(buffer.uri)
            self._module_changed(buffer)

    def close(self, uri: str) -> None:
        buffer = self._buffers.by_uri.pop(uri, None)
        if buffer:
            self._abandon(uri)
            self._publish(None, self._reviews.pop(uri, None))
            self._module_changed(buffer)
            self._mark_repeats()
            self._thread.submit(self.reviewer.release, uri)

    def set_workspace(self, folders: list[Path]) -> None:
        self._buffers.workspace = folders
        self._thread.submit(self.reviewer.set_workspace, folders)
        for uri in self._buffers.by_uri:
            self._request(uri)

    async def answer(self, text_uri: str, job: Callable[[Review], _Result]) -> _Result | None:
        """Runs a job on the review of the present text. None if that text changes meanwhile."""
        buffer = self._buffers.holding(text_uri)
        if buffer is None:
            return None
        while self._is_current(buffer) and self._is_due(buffer.uri):
            self._has_progressed.clear()
            await self._has_progressed.wait()
        if not self._is_current(buffer):
            return None
        answer = partial(self.reviewer.answer, job, self._reviews[buffer.uri])
        result = await self.run(answer, self._outdating(buffer.uri))
        if self._collector.is_due and not self._waiting:
            self._collect_garbage()
        return result if self._is_current(buffer) else None

    async def look_at_disk(self) -> None:
        if changed := await self.run(self.reviewer.notice_changes):
            self._request_users_of(changed)

    def _is_current(self, buffer: Buffer) -> bool:
        return self._buffers.by_uri.get(buffer.uri) is buffer

    def _is_due(self, uri: str) -> bool:
        return uri in self._waiting or uri == self._running

    def _abandon(self, uri: str) -> None:
        if outdated := self._outdated.pop(uri, None):
            outdated.set()

    def _outdating(self, uri: str) -> Event:
        return self._outdated.setdefault(uri, Event())

    def _request(self, uri: str) -> None:
        self._waiting[uri] = None
        self._has_work.set()

    def _module_changed(self, buffer: Buffer) -> None:
        if not buffer.is_notebook:
            self._request_users_of({buffer.path}, but=buffer.uri)

    def _request_users_of(self, paths: set[Path], but: str | None = None) -> None:
        users = [
            uri
            for uri, each in self._reviews.items()
            if paths & each.dependencies or each.root in paths or each.awaits_data
        ]
        # What the running analysis depends on is not known yet.
        for uri in [*users, self._running]:
            if uri and uri != but:
                self._request(uri)

    def _on_data_ready(self, path: Path) -> None:
        """Called on the thread that read the data."""
        self._tasks[0].get_loop().call_soon_threadsafe(self._request_users_of, {path})

    async def run(self, job: Callable[[], _Result], abandon: Event | None = None) -> _Result:
        return await asyncio.wrap_future(self._thread.submit(on_large_stack, job, abandon))

    async def _work(self) -> None:
        while await self._has_work.wait():
            self._running = next(iter(self._waiting))
            del self._waiting[self._running]
            if not self._waiting:
                self._has_work.clear()
            if buffer := self._buffers.by_uri.get(self._running):
                await self._review(buffer)
            self._running = None
            self._has_progressed.set()
            if not self._waiting:
                self._collect_garbage()
            while not self._waiting and await self.run(self.reviewer.work_ahead):
                pass

    def _collect_garbage(self) -> None:
        texts = (text for it in self._buffers.by_uri.values() for text in it.code.values())
        self._thread.submit(self._collector.collect, sum(len(it.source) for it in texts))

    async def _review(self, buffer: Buffer) -> None:
        previous = self._reviews.get(buffer.uri)
        opened = list(self._buffers.by_uri.values())
        job = partial(self.reviewer.review, buffer, previous, opened)
        try:
            review = await self.run(job, self._outdating(buffer.uri))
        except Abandoned:
            return
        if self._is_current(buffer):
            self._reviews[buffer.uri] = review
            review.shown = with_repeats_marked(review, self._reviews.values())
            self._publish(review, previous)
            self._mark_repeats()
            # An open module has gained a caller, or an open stage a later one.
            gained = review.dependencies - (previous.dependencies if previous else set())
            for uri, other in self._reviews.items():
                is_unaware = buffer.path not in {other.buffer.path, *other.dependencies}
                if other.buffer.path in gained and is_unaware:
                    self._request(uri)

    def _mark_repeats(self) -> None:
        for review in self._reviews.values():
            marked = with_repeats_marked(review, self._reviews.values())
            if marked != review.shown and self._is_current(review.buffer):
                before, review.shown = copy(review), marked
                self._publish(review, before)

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS_AT_DISK)
            await self.look_at_disk()
