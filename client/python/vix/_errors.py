"""What can go wrong, by the server's codes."""

from __future__ import annotations

from typing import Any, Mapping


class VixWarning(UserWarning):
    """A file that a model refers to was not sent."""


class VixError(Exception):
    """Any failure.

    `code` and `message` are the server's, where it gave them. `retryable` says whether the same request may succeed
    later. `status` is the HTTP status of a refusal, and `job_id` names the job that failed.
    """

    codes: tuple[str, ...] = ("internal",)

    def __init__(self, message: str, *, code: str | None = None, retryable: bool = False, status: int | None = None,
                 job_id: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.codes[0]
        self.retryable = retryable
        self.status = status
        self.job_id = job_id

    def __str__(self) -> str:
        return f"{self.message} [{self.code}]"


class BadRequest(VixError, ValueError):
    """An argument is wrong, or an input can't be opened."""
    codes = ("bad_request",)


class NotFound(VixError):
    """There is no such job or artefact, or it is another client's."""
    codes = ("not_found",)


class NotAllowed(VixError):
    """The token is missing or refused, or the server's certificate is not trusted."""
    codes = ("not_allowed",)


class BadInput(VixError):
    """The model is broken, incomplete, too large or of an unknown format."""
    codes = ("bad_input", "unsupported_input", "missing_file", "too_large")


class NoResult(VixError):
    """The model was read, and these settings give no sound result. Others may."""
    codes = ("no_sound_result", "too_few_quads", "does_not_fit")


class LimitExceeded(VixError):
    """The job ran past its deadline or its memory limit."""
    codes = ("deadline_exceeded", "memory_limit")


class Cancelled(VixError):
    """The job was cancelled."""
    codes = ("cancelled",)


class CannotWrite(VixError):
    """An output could not be written. What was there before is unchanged."""
    codes = ("cannot_write",)


class DataLost(VixError):
    """A file was damaged, on the server or on its way, or has left the cache."""
    codes = ("data_lost",)


class ServerUnavailable(VixError):
    """No server answered in time, or none could be started."""
    codes = ("server_unavailable",)


class QueueFull(VixError):
    """The queue stayed full for all of `queue_for`."""
    codes = ("queue_full",)


class WaitTimeout(VixError, TimeoutError):
    """The wait ended first. The job goes on."""
    codes = ("wait_timeout",)


_CLASSES = {code: each for each in VixError.__subclasses__() for code in each.codes}


def error_from(error: Mapping[str, Any], status: int | None = None, job_id: str | None = None) -> VixError:
    """The exception for an `error` object of the API."""
    code = str(error.get("code"))
    kind = QueueFull if status == 429 else _CLASSES.get(code, VixError)
    return kind(str(error.get("message")), code=code, retryable=bool(error.get("retryable")), status=status,
                job_id=job_id)
