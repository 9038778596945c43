"""The way in: a server, and the jobs on it."""

from __future__ import annotations

import contextlib
import keyword
import os
import uuid
from typing import Any, Iterable, Iterator
from urllib.parse import quote

from ._endpoint import Endpoint, token_from_environment
from ._errors import BadInput, BadRequest, VixError
from ._job import Job
from ._kinds import Kinds
from ._multipart import CHUNK, Form
from ._private_server import PrivateServer
from ._snapshot import State, route_of
from ._submission import Submission
from ._transport import Request, Transport
from ._types import Files, Formats, Json, Model, PathName

_LONGEST_PAGE = 1000


class Client(Kinds[Job]):
    """Submits jobs, and finds them again. It holds no connection, and any number of threads may share it.

    url        The server; by default $VIX_URL. With neither, your private server, which is started whenever needed.
    token      By default $VIX_TOKEN, or the contents of $VIX_TOKEN_FILE.
    ca         The server's certificate, or one that signed it; by default $VIX_CA, or the system's authorities.
    program    The vixclient that starts the private server; by default $VIX_CLIENT_PROGRAM, or the one on PATH.
    retry_for  Seconds for which a call goes on trying while the server is away.
    queue_for  Seconds for which a submission goes on trying while the queue is full; by default, without end.
    """

    def __init__(self, url: str | None = None, token: str | None = None, ca: PathName | None = None, *,
                 program: PathName | None = None, retry_for: float = 60, queue_for: float | None = None) -> None:
        url = url or os.environ.get("VIX_URL")
        server: Endpoint | PrivateServer
        if url:
            server = Endpoint(url, token_from_environment() if token is None else token, ca or os.environ.get("VIX_CA"))
        else:
            server = PrivateServer(program)
        self._transport = Transport(server, retry_for, queue_for)
        self._kinds: Json | None = None

    @property
    def url(self) -> str:
        return self._transport.endpoint().url

    def submit(self, kind: str, model: Model, /, *, format: Formats | None = None, name: str | None = None,
               member: str | None = None, files: Files | None = None, roots: Iterable[PathName] | None = None,
               priority: int | None = None, label: str | None = None, id: str | None = None, **settings: Any) -> Job:
        """Sends a job of any kind, with any settings, and returns once the server has accepted it.

        format    The formats to make at once. Any other is made when it is asked for, by a second job.
        name      The model's file name, for bytes whose format has no signature.
        member    Which model in a zip is meant.
        files     More files that the model refers to: paths and folders, or contents by name.
        roots     Folders besides its own from which the model may take files.
        priority  From -100 to 100, among your own jobs.
        label     Your own words for the job.
        id        Your own id for it. Submitting the same job under the same id finds the first.
        """
        id = id or uuid.uuid4().hex
        description = self._kind(kind)
        described = {each["name"]: each for each in description["settings"] + self._description()["run"]}
        with contextlib.ExitStack() as cleanup:
            submission = Submission(roots or (), cleanup)
            fields = {"id": id, "format": _formats(description, format, settings), "model": member,
                      "priority": priority, "label": label}
            for field, value in {**fields, **settings}.items():
                field = field[:-1] if field.endswith("_") and keyword.iskeyword(field[:-1]) else field
                if value is not None:
                    submission.add_setting(field, value, described.get(field, {}))
            submission.add_files(files or (), model)
            submission.add_model(model, name)
            accepted = self._post(kind, id, submission.form)
        limits = {each["name"]: settings.get(each["name"]) for each in self._description()["run"]}
        return Job(self, accepted, submission.paths, limits)

    def job(self, id: str) -> Job:
        """A job that was submitted earlier, by any program."""
        if not id:
            raise BadRequest("A job's id can't be empty.")
        return Job(self, self._transport.get(route_of(id)))

    def jobs(self, *, state: State | None = None, batch: str | None = None, limit: int | None = None) -> Iterator[Job]:
        """Your jobs, newest first. Pages are fetched as they are needed."""
        page = None
        while limit is None or limit > 0:
            answer = self._transport.get("/v1/jobs", state=state, batch=batch, page=page,
                                         limit=min(limit or _LONGEST_PAGE, _LONGEST_PAGE))
            yield from (Job(self, each) for each in answer["jobs"])
            page, limit = answer["next"], limit and limit - len(answer["jobs"])
            if not page:
                return

    def kinds(self) -> dict[str, Json]:
        """The server's kinds of job by name, each with its `help`, `formats` and `settings`."""
        self._kinds = self._transport.get("/v1/kinds")
        return {each["name"]: each for each in self._kinds["kinds"]}

    def _submit(self, kind: str, model: Model, arguments: dict[str, Any]) -> Job:
        return self.submit(kind, model, **arguments)

    def _description(self) -> Json:
        if not self._kinds:
            self._kinds = self._transport.get("/v1/kinds")
        return self._kinds

    def _kind(self, name: str) -> Json:
        kinds: dict[str, Json] = {each["name"]: each for each in self._description()["kinds"]}
        if name not in kinds and name not in (kinds := self.kinds()):  # The server may be newer by now.
            raise BadRequest(f"There is no kind of job {name!r}. There are: {', '.join(kinds)}.")
        return kinds[name]

    def _post(self, kind: str, id: str, form: Form) -> Json:
        if form.size() > CHUNK:  # A refusal in mid-upload can be lost with the connection.
            limit = self._transport.get("/v1/server")["upload_limit"]
            if form.size() > limit:
                raise BadInput(f"The files take {form.size():,} bytes, and the server accepts {limit:,}. Its "
                               "--http-upload-limit sets that.", code="too_large")
        try:
            return self._transport.json(Request("POST", "/v1/jobs/" + quote(kind, safe=""), form=form))
        except VixError as error:
            if error.job_id != id:
                raise
        # A job fails in the same place, however soon it does.
        return self._transport.get(route_of(id))


def _formats(kind: Json, asked: Formats | None, settings: dict[str, Any]) -> str:
    if asked:
        return asked if isinstance(asked, str) else ",".join(asked)
    # Remeshing takes seconds, and writing its quads a second way takes milliseconds.
    if (kind["name"] == "retopo" or settings.get("retopo")) and not settings.get("triangles"):
        return "glb,obj"
    if kind["name"] == "rig":  # The sidecar alone is written with the model anyway.
        return "glb,json"
    return "glb" if "glb" in kind["formats"] else str(kind["formats"][0])
