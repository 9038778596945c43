"""Waits for many jobs over one connection at a time."""

from __future__ import annotations

import time
from typing import Iterable, Iterator, Sequence

from ._errors import NotFound
from ._job import Job
from ._timing import Deadline, pause
from ._transport import Request, Transport

_FEW = 8  # Up to here, asking for each job costs less than listing.
_PAGE = 1000
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.02, 0.5
_REST = 3  # A pause is at least so many times as long as the look before it, which bounds the server's load.


def as_completed(jobs: Iterable[Job], timeout: float | None = None) -> Iterator[Job]:
    """Yields each job once it has ended, in any way. WaitTimeout leaves the others running."""
    return _as_completed(list(dict.fromkeys(jobs)), Deadline(timeout))


def wait_all(jobs: Iterable[Job], timeout: float | None = None) -> list[Job]:
    """Returns the jobs, in their order, once all have ended. A failure raises nothing: see each job's `error`."""
    jobs = list(jobs)
    for _ in as_completed(jobs, timeout):
        pass
    return jobs


class Poller:
    def __init__(self) -> None:
        self.pause = _SHORTEST_PAUSE  # Before the next look.

    def look(self, jobs: Sequence[Job], deadline: Deadline) -> None:
        """Brings the jobs up to date. One that has been deleted ends, with NotFound as its error."""
        start = time.monotonic()
        by_server: dict[Transport, list[Job]] = {}
        for job in jobs:
            by_server.setdefault(job._transport, []).append(job)
        for transport, own in by_server.items():
            for job in _not_listed(transport, own, deadline) if len(own) > _FEW else own:
                try:
                    job._ask(deadline)
                except NotFound as error:
                    job._json = {**job.json, "state": "failed", "artefacts": [],
                                 "error": {"code": error.code, "message": error.message}}
        idle = _SHORTEST_PAUSE if any(job.ended for job in jobs) else min(1.5 * self.pause, _LONGEST_PAUSE)
        self.pause = max(idle, min(_REST * (time.monotonic() - start), 10 * _LONGEST_PAUSE))


def _as_completed(pending: list[Job], deadline: Deadline) -> Iterator[Job]:
    poller = Poller()
    while True:
        poller.look([job for job in pending if not job.ended], deadline)
        ended = dict.fromkeys(job for job in pending if job.ended)
        yield from ended
        pending = [job for job in pending if job not in ended]
        if not pending:
            return
        deadline.check(f"{len(pending):,} of the jobs")
        pause(min(poller.pause, deadline.left()))


def _not_listed(transport: Transport, jobs: list[Job], deadline: Deadline) -> list[Job]:
    """Updates the jobs that are listed as unfinished, and returns the others."""
    listed = {}
    for state in ("queued", "running"):
        page = None
        # A page costs about as much as asking for 50 jobs, so a long queue of others is not read to its end.
        for _ in range(1 + len(jobs) // 50):
            query = {"state": state, "limit": _PAGE, "page": page}
            answer = transport.json(Request("GET", "/v1/jobs", query, deadline=deadline))
            listed.update({each["id"]: each for each in answer["jobs"]})
            if not (page := answer["next"]):
                break
    for job in jobs:
        if job.id in listed and not job.ended:
            job._json = {**job.json, **listed[job.id]}
    return [job for job in jobs if job.id not in listed]
