"""Deadlines, and pauses that another thread can end."""

from __future__ import annotations

import math
import threading
import time
from contextvars import ContextVar

from ._errors import Cancelled, WaitTimeout

# Set once nobody wants the answer of the call that this thread is making for an asyncio task.
ABANDONED: ContextVar[threading.Event | None] = ContextVar("abandoned", default=None)


def check_wanted() -> None:
    abandoned = ABANDONED.get()
    if abandoned and abandoned.is_set():
        raise Cancelled("The task that made this call was cancelled.")


def pause(seconds: float) -> None:
    abandoned = ABANDONED.get()
    if abandoned:
        abandoned.wait(seconds)
    else:
        time.sleep(seconds)
    check_wanted()


class Deadline:
    def __init__(self, seconds: float | None = None) -> None:
        self._seconds = math.inf if seconds is None else seconds
        self._end = time.monotonic() + self._seconds

    def left(self) -> float:
        return max(0.0, self._end - time.monotonic())

    def check(self, awaited: str) -> None:
        if not self.left():
            raise self.error(awaited)

    def error(self, awaited: str) -> WaitTimeout:
        return WaitTimeout(f"Gave up after {self._seconds:g} s of waiting for {awaited}.", retryable=True)


NEVER = Deadline()
