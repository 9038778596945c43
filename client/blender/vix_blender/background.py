"""Runs tasks' jobs on a thread of its own. Nothing here may touch Blender's data."""

import contextlib
import re
import tempfile
import threading
import traceback
from pathlib import Path
from typing import Callable, Optional

from . import vix
from .task import Refusal, Task

POLL_SECONDS = 0.15
FORMAT_WARNINGS = ("The .obj format can't hold", "glTF has no quads")  # What one lacks is taken from the other.


class _Cancelled(Exception):
    pass


class Run:
    """Ends with every task's result read, or with a `failure`, or `cancelled`. No job is left running."""

    def __init__(self, connect: Callable[[], vix.Client], tasks: list[Task]) -> None:
        self.tasks = tasks
        self.progress = "Connecting"
        self.failure: Optional[str] = None
        self.cancelled = threading.Event()
        self._connect = connect
        self._current: Optional[Task] = None
        self._jobs: list[vix.Job] = []
        self.thread = threading.Thread(target=self._run, name="Vix", daemon=True)

    def _run(self) -> None:
        try:
            with tempfile.TemporaryDirectory(prefix="vix-") as folder:
                self._work(Path(folder))
            return
        except _Cancelled:
            pass
        except Exception as error:  # Whatever it is, the user is waiting to hear.
            if not isinstance(error, (vix.VixError, Refusal, OSError)):
                traceback.print_exc()
            cause = getattr(error, "message", None) or str(error) or type(error).__name__
            if task := self._current:
                cause = f"{task.name}: " + re.sub(rf"^{task.file_stem}\.\w+: ", "", cause)
            self.failure = cause
        for job in self._jobs:
            with contextlib.suppress(vix.VixError):  # It has ended, or the server is gone.
                job.cancel()

    def _work(self, root: Path) -> None:
        client = self._connect()
        folders = [root / str(number) for number in range(len(self.tasks))]
        for task, folder in zip(self.tasks, folders):
            self._step(task, "sending")
            folder.mkdir()
            request = task.write(folder)
            self._step(task, "sending")
            self._jobs.append(client.submit(request.kind, request.model, **request.settings))
        for task, folder, job in zip(self.tasks, folders, self._jobs):
            self._step(task, "queued")
            self._follow(task, job)
            self._step(task, "fetching")
            task.read(job, folder)
            task.summary = job.json["summary"].partition("\n")[0]
            task.warnings += [each for each in job.warnings if not each.startswith(FORMAT_WARNINGS)]

    def _follow(self, task: Task, job: vix.Job) -> None:
        # Polled, because a cancel must be seen while a queued job has nothing to say.
        while not job.refresh().ended:
            now = job.progress
            self._step(task, f"{now.stage}, {now.done:.0%}" if now.stage else now.waiting or now.state)
            self.cancelled.wait(POLL_SECONDS)
        job.wait()

    def _step(self, task: Task, doing: str) -> None:
        if self.cancelled.is_set():
            raise _Cancelled
        self._current = task
        place = f" ({self.tasks.index(task) + 1} of {len(self.tasks)})" if len(self.tasks) > 1 else ""
        self.progress = f"{task.name}{place}: {doing}"
