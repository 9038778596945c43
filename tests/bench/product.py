"""Starts Vix's programs for the benchmark, and submits jobs to them."""

import contextlib
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from timing import Failure, Run, Word, run

PROGRAMS = Path(os.environ.get("VIX_PROGRAMS") or Path(__file__).resolve().parents[2] / "build" / "bin").resolve()
CORES = len(os.sched_getaffinity(0))


def sample(path: Path, *options: Word) -> Path:
    run(PROGRAMS / "vixsample", path, *options)
    return path


def answer(job: Run) -> Any:
    return json.loads(job.output)


@dataclass(frozen=True)
class Server:
    address: str
    pid: int

    def submit(self, kind: str, model: Path, result: Path, *options: Word) -> Run:
        """With the peak memory of the runner or the client, whichever is more."""
        client = run(PROGRAMS / "vixclient", "submit", kind, model, "-o", result, "--json", "--no-settings",
                     "--server", self.address, *options)
        return Run(client.seconds, max(client.peak_bytes, answer(client)["peak_memory_bytes"]), client.output)

    def resident_bytes(self) -> int:
        return int(Path(f"/proc/{self.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


@contextlib.contextmanager
def running(log: Path, *command: Word) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("a") as file, subprocess.Popen([str(word) for word in command], stdout=file, stderr=file) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def new_server(remote_workers: int = 0) -> Iterator[Server]:
    """One with an empty cache, and a worker of its own unless it has some that share no file with it."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="vix-bench-")))
        log, socket = folder / "log", folder / "data" / "server.sock"
        process = stack.enter_context(running(log, PROGRAMS / "vixserver", "--data", socket.parent,
                                              "--workers", 0 if remote_workers else 1))
        while not socket.exists():
            if process.poll() is not None:
                raise Failure(f"The server did not start: {log.read_text().strip()}")
            time.sleep(0.01)
        server = Server(f"unix:{socket}", process.pid)
        for host in (f"host-{number}" for number in range(remote_workers)):
            stack.enter_context(running(log, PROGRAMS / "vixworker", "--server", server.address, "--host", host,
                                        "--cache", folder / host))
        # Once this job has ended, a worker is connected.
        (folder / "triangle.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        server.submit("import", folder / "triangle.obj", folder / "triangle.glb")
        yield server


def submit_cold(kind: str, model: Path, result: Path, *options: Word) -> Run:
    """To a server that has never seen the model, so the time includes hashing, sending and scanning it."""
    with new_server() as server:
        return server.submit(kind, model, result, *options)
