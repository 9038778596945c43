"""What is known of a job without asking the server."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote

from ._errors import Cancelled, VixError, error_from
from ._types import Json, Stored

State = Literal["queued", "running", "succeeded", "failed", "cancelled"]

RESULT = "vix-result"  # What the name of a model's artefact, and of each of its companions, starts with.


@dataclass(frozen=True)
class Progress:
    state: State
    stage: str | None  # While it runs.
    done: float  # From 0 to 1.
    waiting: str | None  # Why it is queued.


class Reference(Stored):
    def __init__(self, text: str) -> None:
        self._text = text

    def _reference(self) -> str:
        return self._text


def route_of(job_id: str) -> str:
    return "/v1/jobs/" + quote(job_id, safe="")


def has_ended(job: Json) -> bool:
    return job["state"] not in ("queued", "running")


def progress_of(job: Json) -> Progress:
    running = job.get("progress") or {}
    done = 1.0 if job["state"] == "succeeded" else float(running.get("done", 0))
    return Progress(job["state"], running.get("stage") or None, done, job.get("waiting"))


def error_of(job: Json) -> VixError | None:
    if job.get("error"):
        return error_from(job["error"], job_id=job["id"])
    return Cancelled("The job was cancelled.", job_id=job["id"]) if job["state"] == "cancelled" else None


class Snapshot(Stored):
    """A job as the server last described it."""

    @property
    def json(self) -> Json:
        """All of it, as `vixclient --json` prints it."""
        raise NotImplementedError

    @property
    def id(self) -> str:
        return str(self.json["id"])

    @property
    def kind(self) -> str:
        return str(self.json["kind"])

    @property
    def label(self) -> str | None:
        return self.json.get("label")

    @property
    def settings(self) -> Json:
        """With defaults filled in."""
        return dict(self.json["settings"])

    @property
    def state(self) -> State:
        return self.progress.state

    @property
    def ended(self) -> bool:
        return has_ended(self.json)

    @property
    def cached(self) -> bool:
        return bool(self.json["cached"])

    @property
    def progress(self) -> Progress:
        return progress_of(self.json)

    @property
    def error(self) -> VixError | None:
        """What `wait` would raise, if the job has failed or was cancelled."""
        return error_of(self.json)

    @property
    def source(self) -> Stored:
        """The job's input, to give to another job without sending it again."""
        return Reference(f"job:{self.id}")

    def __repr__(self) -> str:
        return f"<vix.{type(self).__name__} {self.id}: {self.kind}, {self.state}>"
