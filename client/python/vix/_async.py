"""The same client for asyncio. Transfers run on a few threads; waiting takes none, however many jobs there are."""

from __future__ import annotations

import asyncio
import builtins
import contextlib
import contextvars
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, AsyncGenerator, Callable, Coroutine, Generator, TypeVar

from ._client import Client
from ._errors import BadRequest, VixError
from ._job import Artefact, Job
from ._kinds import Kinds
from ._many import Poller
from ._mesh import Mesh
from ._snapshot import Progress, Snapshot, State
from ._timing import ABANDONED, NEVER, Deadline
from ._types import Json, Model, PathName, Stored

T = TypeVar("T")


class AsyncClient(Kinds[Coroutine[Any, Any, "AsyncJob"]]):
    """Takes what Client takes, and makes up to `connections` requests at once. It serves one event loop at a time."""

    def __init__(self, url: str | None = None, token: str | None = None, ca: PathName | None = None, *,
                 program: PathName | None = None, retry_for: float = 60, queue_for: float | None = None,
                 connections: int = 8) -> None:
        self._client = Client(url, token, ca, program=program, retry_for=retry_for, queue_for=queue_for)
        # Submissions have threads of their own, so that a full queue can't keep a job from being cancelled.
        self._senders = ThreadPoolExecutor(connections, "vix-submit")
        self._threads = ThreadPoolExecutor(connections, "vix")
        self._watched: dict[asyncio.Future[None], tuple[Job, Progress]] = {}
        self._watcher: asyncio.Task[None] | None = None

    async def submit(self, kind: str, model: Model, /, **arguments: Any) -> AsyncJob:
        """As `Client.submit`. If this is cancelled, so is the job that the server may have accepted by then."""
        for value in (model, *arguments.values()):
            if isinstance(value, AsyncJob):
                await value.wait()
        id = arguments["id"] = arguments.get("id") or uuid.uuid4().hex
        job = await self._run(lambda: self._client.submit(kind, model, **arguments), self._senders,
                              undo=lambda: self._cancel_quietly(id))
        return AsyncJob(self, job)

    async def job(self, id: str) -> AsyncJob:
        return AsyncJob(self, await self._run(lambda: self._client.job(id)))

    async def jobs(self, *, state: State | None = None, batch: str | None = None,
                   limit: int | None = None) -> list[AsyncJob]:
        jobs = await self._run(lambda: list(self._client.jobs(state=state, batch=batch, limit=limit)))
        return [AsyncJob(self, job) for job in jobs]

    async def kinds(self) -> dict[str, Json]:
        return await self._run(self._client.kinds)

    def _submit(self, kind: str, model: Model, arguments: dict[str, Any]) -> Coroutine[Any, Any, AsyncJob]:
        return self.submit(kind, model, **arguments)

    async def _run(self, call: Callable[[], T], threads: ThreadPoolExecutor | None = None,
                   undo: Callable[[], None] | None = None) -> T:
        """Cancelling this stops the call at its next chunk or pause. If it had started, `undo` then runs."""
        abandoned, context = threading.Event(), contextvars.copy_context()
        context.run(ABANDONED.set, abandoned)
        threads = threads or self._threads
        future = threads.submit(lambda: context.run(call))

        def clean_up() -> None:
            if undo:
                wait([future])
                undo()

        try:
            return await asyncio.wrap_future(future)
        except asyncio.CancelledError:
            abandoned.set()
            if not future.cancel():
                threads.submit(clean_up)
            raise

    def _cancel_quietly(self, id: str) -> None:
        with contextlib.suppress(VixError):
            self._client.job(id).cancel()

    async def _change(self, job: Job, seen: Progress) -> None:
        """Returns once the job has moved on."""
        change: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._watched[change] = (job, seen)
        if not self._watcher or self._watcher.done():
            self._watcher = asyncio.ensure_future(self._watch())
        try:
            await change
        finally:
            del self._watched[change]

    async def _watch(self) -> None:
        poller = Poller()
        while self._watched:
            jobs = list(dict.fromkeys(job for job, _ in self._watched.values()))
            failure = None
            try:
                await self._run(lambda: poller.look(jobs, NEVER))
            except Exception as error:  # Those who wait must hear of it, whatever it is.
                failure = error
            for change, (job, seen) in self._watched.items():
                if change.done():
                    continue
                if failure:
                    change.set_exception(failure)
                elif job.progress != seen:
                    change.set_result(None)
            await asyncio.sleep(poller.pause)


class AsyncJob(Snapshot):
    """As Job, with coroutines for methods.

    `await job` waits until it has succeeded, and gives the job. As with a Task, cancelling that await cancels the job.
    Cancelling any other call leaves the job running.
    """

    def __init__(self, client: AsyncClient, job: Job) -> None:
        self._client = client
        self._job = job

    def __await__(self) -> Generator[Any, None, AsyncJob]:
        return self._own().__await__()

    @property
    def json(self) -> Json:
        return self._job.json

    @property
    def report(self) -> Json:
        return self._awaited().report

    @property
    def warnings(self) -> list[str]:
        return self._awaited().warnings

    @property
    def artefacts(self) -> list[AsyncArtefact]:
        return [AsyncArtefact(self._client, each) for each in self._awaited().artefacts]

    def artefact(self, name: str) -> AsyncArtefact:
        return AsyncArtefact(self._client, self._awaited().artefact(name))

    async def refresh(self) -> AsyncJob:
        await self._client._run(self._job.refresh)
        return self

    async def wait(self, timeout: float | None = None,
                   progress: Callable[[Progress], object] | None = None) -> AsyncJob:
        async for event in self.events(timeout):
            if progress:
                progress(event)
        await self._client._run(self._job.wait)
        return self

    async def events(self, timeout: float | None = None) -> AsyncGenerator[Progress, None]:
        deadline = Deadline(timeout)
        while True:
            event = self.progress
            yield event
            if event.state not in ("queued", "running"):
                return
            change = asyncio.ensure_future(self._client._change(self._job, event))
            try:
                # Before Python 3.12, wait_for can swallow a cancellation.
                done, _ = await asyncio.wait([change], timeout=None if timeout is None else deadline.left())
            finally:
                change.cancel()
            if not done:
                raise deadline.error(f"job {self.id}")
            change.result()

    async def cancel(self) -> AsyncJob:
        await self._client._run(self._job.cancel)
        return self

    async def delete(self) -> None:
        await self._client._run(self._job.delete)

    async def log(self) -> list[dict[str, str]]:
        return await self._client._run(self._job.log)

    async def save(self, path: PathName) -> Path:
        return await self._fetch(Path(path).suffix[1:].lower(), lambda: self._job.save(path))

    async def bytes(self, format: str | None = None) -> builtins.bytes:
        return await self._fetch(format, lambda: self._job.bytes(format))

    async def arrays(self) -> Mesh:
        return await self._fetch("obj", self._job.arrays)

    async def to_trimesh(self) -> Any:
        return await self._fetch("glb", self._job.to_trimesh)

    async def _own(self) -> AsyncJob:
        try:
            return await self.wait()
        except asyncio.CancelledError:
            await self._client._run(lambda: self._client._cancel_quietly(self.id))
            raise

    async def _fetch(self, format: str | None, call: Callable[[], T]) -> T:
        """Does all the waiting here, so that the call holds a thread only to download."""
        await self.wait()
        if format and self.json["formats"] != ["folder"] and format not in self.json["formats"]:
            twin = await self._client._run(lambda: self._job._with_format(format or ""), self._client._senders)
            await AsyncJob(self._client, twin).wait()
        return await self._client._run(call)

    def _awaited(self) -> Job:
        if not self.ended or "artefacts" not in self.json:
            raise BadRequest(f"Await job {self.id} before asking for what it made.")
        return self._job

    def _reference(self) -> str:
        return self._job._reference()


class AsyncArtefact(Stored):
    def __init__(self, client: AsyncClient, artefact: Artefact) -> None:
        self._client = client
        self._artefact = artefact
        self.name = artefact.name
        self.size = artefact.size

    async def bytes(self) -> builtins.bytes:
        return await self._client._run(self._artefact.bytes)

    async def save(self, path: PathName) -> Path:
        return await self._client._run(lambda: self._artefact.save(path))

    def _reference(self) -> str:
        return self._artefact._reference()
