"""A job on the server, and the ways to its results."""

from __future__ import annotations

import builtins
import contextlib
import importlib
import io
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Any, Callable, Generator, Sequence, TypeVar

from ._download import Download, no_artefact
from ._errors import BadRequest, DataLost, NotFound, VixError
from ._mesh import Mesh, read_obj
from ._snapshot import RESULT, Progress, Reference, Snapshot, error_of, has_ended, progress_of, route_of
from ._timing import NEVER, Deadline
from ._transport import Interrupted, Request
from ._types import Json, PathName, Stored

if TYPE_CHECKING:
    from ._client import Client

T = TypeVar("T")

_LONGEST_POLL = 5.0  # Windows notices Ctrl-C only between requests.
_DOWNLOADS = 3


class Job(Snapshot):
    """Whatever needs the job's result waits for it, and raises the job's error if there is none.

    As the input of another job, it stands for its result.
    """

    def __init__(self, client: Client, json: Json, inputs: Sequence[Path] = (), limits: Json | None = None) -> None:
        self._client = client
        self._transport = client._transport
        self._json = json
        self._inputs = inputs
        self._limits = limits or {}  # The server's account of a job lacks its deadline and the like.
        self._route = route_of(self.id)
        self._lock = threading.Lock()
        self._twins: dict[str, Job] = {}

    @property
    def json(self) -> Json:
        return self._json

    @property
    def report(self) -> Json:
        """What the job measured."""
        return self._succeeded()["report"] or {}

    @property
    def warnings(self) -> list[str]:
        return list(self._succeeded()["warnings"])

    @property
    def artefacts(self) -> list[Artefact]:
        return [Artefact(self, each["name"], each["size"]) for each in self._succeeded()["artefacts"]]

    def refresh(self) -> Job:
        """Asks the server how the job stands."""
        self._ask(NEVER)
        return self

    def wait(self, timeout: float | None = None, progress: Callable[[Progress], object] | None = None) -> Job:
        """Waits until the job has succeeded, calling `progress` at each change. WaitTimeout leaves the job running."""
        deadline = Deadline(timeout)
        if progress:
            with contextlib.closing(self.events(timeout)) as events:
                for event in events:
                    progress(event)
        self._succeeded(deadline)
        return self

    def events(self, timeout: float | None = None) -> Generator[Progress, None, None]:
        """The job's progress, now and at each change, until it has ended in any way."""
        deadline, last = Deadline(timeout), None
        retries = self._transport.retries(deadline)
        while True:
            try:
                for job in self._transport.events(Request("GET", self._route + "/events", deadline=deadline)):
                    self._json, retries = job, self._transport.retries(deadline)
                    if progress_of(job) != last:
                        yield (last := progress_of(job))
                    if has_ended(job):
                        return
                    deadline.check(f"job {self.id}")
            except Interrupted as failure:
                deadline.check(f"job {self.id}")
                retries.back_off(failure)

    def cancel(self) -> Job:
        """A job that has ended stays as it is."""
        for twin in list(self._twins.values()):
            twin.cancel()
        self._json = self._transport.json(Request("POST", self._route + "/cancel"))
        return self

    def delete(self) -> None:
        """Cancels and forgets the job, with the files that no other job uses."""
        with self._lock:
            while self._twins:
                with contextlib.suppress(NotFound):
                    self._twins.popitem()[1].delete()
        self._transport.json(Request("DELETE", self._route))

    def log(self) -> list[dict[str, str]]:
        """What has happened to the job: entries with `time` and `text`."""
        return list(self._transport.get(self._route + "/log")["entries"])

    def save(self, path: PathName) -> Path:
        """Writes the result in the format of the path's extension, with its companions, whole or not at all.

        For a kind that makes a folder, the path names that folder.
        """
        output = Path(path).expanduser()
        if self._formats() == ["folder"]:
            self._download(lambda download: download.save_folder(RESULT + "/", output))
        else:
            format = output.suffix[1:].lower()
            if not format:
                raise BadRequest(f"{str(output)!r} needs an extension, such as .{self._main_format()}.")
            self._with_format(format)._download(lambda download: download.save_model(format, output))
        return output

    def bytes(self, format: str | None = None) -> builtins.bytes:
        """The model's own file, by default as GLB. An OBJ or a .gltf comes without its companions."""
        format = format or self._main_format()
        return self._with_format(format).artefact(f"{RESULT}.{format}").bytes()

    def arrays(self) -> Mesh:
        """The result's polygons, with quads as quads: numpy arrays if numpy is installed, and otherwise lists."""
        return read_obj(self.bytes("obj"))

    def to_trimesh(self) -> Any:
        """The result as one `trimesh.Trimesh`, with its material. That holds only triangles."""
        trimesh = importlib.import_module("trimesh")
        return trimesh.load(io.BytesIO(self.bytes("glb")), file_type="glb", force="mesh", process=False)

    def artefact(self, name: str) -> Artefact:
        """One of the job's files, such as "thumbnail.png", or a folder of them, such as "stages/"."""
        artefacts = self.artefacts
        for full in (name, f"{RESULT}/{name}"):
            sizes = [each.size for each in artefacts
                     if each.name == full or (full.endswith("/") and each.name.startswith(full))]
            if sizes:
                return Artefact(self, full, sum(sizes))
        raise no_artefact(self._json, name)

    def _reference(self) -> str:
        return self.artefact(f"{RESULT}.{self._main_format()}")._reference()

    def _formats(self) -> list[str]:
        return list(self._json.get("formats") or self._ask(NEVER)["formats"])

    def _main_format(self) -> str:
        formats = self._formats()
        if formats == ["folder"]:
            raise BadRequest(f"A {self.kind} job makes a folder. Save it, or take one of its files with artefact().")
        return "glb" if "glb" in formats else formats[0]

    def _ask(self, deadline: Deadline, wait: float | None = None) -> Json:
        query = {"wait": f"{wait:.3f}" if wait else None}
        self._json = job = self._transport.json(Request("GET", self._route, query, deadline=deadline))
        return job

    def _succeeded(self, deadline: Deadline = NEVER) -> Json:
        job = self._json
        while not (has_ended(job) and "artefacts" in job):  # A list of jobs leaves out their results.
            job = self._ask(deadline, min(_LONGEST_POLL, deadline.left()))
            if not has_ended(job):
                deadline.check(f"job {self.id}")
        if error := error_of(job):
            raise error
        return job

    def _download(self, fetch: Callable[[Download], T]) -> T:
        """A server that finds an artefact damaged or gone runs the job again, so this waits and asks once more."""
        for _ in range(_DOWNLOADS - 1):
            download = Download(self._transport, self._succeeded(), self._inputs)
            try:
                return fetch(download)
            except VixError as error:
                if not isinstance(error, DataLost) and error.status != 409:
                    raise
            self.refresh()
        return fetch(Download(self._transport, self._succeeded(), self._inputs))

    def _with_format(self, format: str) -> Job:
        """This job, or else a twin of it that makes the format, from the files that the server has."""
        if format in self._formats():
            return self
        kind = self._client._kind(self.kind)
        if format not in kind["formats"]:
            raise BadRequest(f"A {self.kind} job writes {' or '.join(kind['formats'])}, not {format!r}.")
        self._succeeded()
        with self._lock:
            if format not in self._twins or self._twins[format].error:
                described = {each["name"]: each for each in kind["settings"]}
                settings = {name: self._again(value, described[name]) for name, value in self.settings.items()}
                twin = self._client.submit(self.kind, self.source, format=format, priority=self._json["priority"],
                                           label=self.label, **settings, **self._limits)
                twin._inputs = self._inputs
                self._twins[format] = twin
            return self._twins[format]

    def _again(self, value: Any, setting: Json, place: str = "") -> Any:
        """A setting's value, with each file in it named as the server holds it."""
        if isinstance(value, list):
            return [self._again(each, setting, f"/{index}") for index, each in enumerate(value)]
        if setting["type"] not in ("file", "parts") or value in setting.get("built_in", ()):
            return value
        file = Reference(f"job:{self.id}/@{setting['name']}{place}")
        return (file, float(value.rpartition(":")[2])) if setting["type"] == "parts" else file


class Artefact(Stored):
    """One of a job's files, or a folder of them. A file may be given to another job, and is not sent again."""

    def __init__(self, job: Job, name: str, size: int) -> None:
        self._job = job
        self.name = name
        self.size = size

    def bytes(self) -> builtins.bytes:
        buffer = io.BytesIO()
        self._job._download(lambda download: download.artefact(self.name, buffer))
        return buffer.getvalue()

    def save(self, path: PathName) -> Path:
        save = Download.save_folder if self.name.endswith("/") else Download.save_artefact
        output = Path(path).expanduser()
        self._job._download(lambda download: save(download, self.name, output))
        return output

    def _reference(self) -> str:
        return f"job:{self._job.id}/{self.name}"

    def __repr__(self) -> str:
        return f"<vix.Artefact {self.name}: {self.size:,} bytes>"
