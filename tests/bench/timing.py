"""Runs a command, and takes its time and its peak memory."""

import contextlib
import os
import select
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

Word = str | int | float | Path


class Failure(Exception):
    """A command that gave no result. The text is short enough for a table's cell."""


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    output: str


def ends_within(pid: int, seconds: float) -> bool:
    handle = os.pidfd_open(pid)
    try:
        return bool(select.select([handle], [], [], seconds)[0])
    finally:
        os.close(handle)


def run(*command: Word, time_limit: float = 600) -> Run:
    """Whatever the command started ends with it, so that nothing is left to slow the next one."""
    with tempfile.TemporaryFile("w+", errors="replace") as output, \
            tempfile.TemporaryFile("w+", errors="replace") as errors:
        start = time.perf_counter()
        child = subprocess.Popen([str(word) for word in command], stdin=subprocess.DEVNULL, stdout=output,
                                 stderr=errors, process_group=0)
        try:
            in_time = ends_within(child.pid, time_limit)
            seconds = time.perf_counter() - start
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = code = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if not in_time:
            raise Failure(f"no result in {time_limit:g} s")
        if code != 0:
            failure = Failure(f"{signal.Signals(-code).name if code < 0 else f'exit {code}'} after {seconds:.1f} s")
            last_words = (errors.read().strip() or output.read().strip()).splitlines()[-1:]
            failure.add_note(f"{Path(str(command[0])).name}: {''.join(last_words)[-300:]}")
            raise failure
        return Run(seconds, 1024 * usage.ru_maxrss, output.read())


def explained(error: BaseException) -> str:
    """With what the command said last."""
    return "; ".join([str(error) or type(error).__name__, *getattr(error, "__notes__", [])])
