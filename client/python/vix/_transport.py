"""Requests that outlast a full queue, a lost connection and a server's restart."""

from __future__ import annotations

import contextlib
import http.client
import json
import random
import socket
import ssl
from dataclasses import dataclass, field
from typing import Callable, Iterator, Mapping, TypeVar
from urllib.parse import quote, urlencode

from ._endpoint import Endpoint
from ._errors import NotAllowed, ServerUnavailable, VixError, error_from
from ._multipart import CHUNK, Form
from ._private_server import PrivateServer
from ._timing import NEVER, Deadline, check_wanted, pause
from ._types import Json

T = TypeVar("T")
Response = http.client.HTTPResponse

_SILENCE = 120.0  # A server may be silent for a minute, while it waits for a worker to scan an input.
_LEAST_SILENCE = 2.0  # So that even a wait of no time gets one answer.
_FIRST_CONTACT = 2.0  # A server that has never answered is more likely misnamed than restarting.
_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 2.0
_LONGEST_REFUSAL = 1 << 24


@dataclass(frozen=True)
class Request:
    """Each may be sent twice: a form carries its job's id."""
    method: str
    path: str
    query: Mapping[str, object] = field(default_factory=dict)
    form: Form | None = None
    deadline: Deadline = NEVER


class Interrupted(Exception):
    """A try failed in a way that may pass. `error` is for when it does not."""

    def __init__(self, error: VixError, retry_after: float = 0) -> None:
        self.error = error
        self.retry_after = retry_after


class Retries:
    """Backs off between the tries of one call, until its patience has run out."""

    def __init__(self, retry_for: Callable[[], float], queue_for: float | None, deadline: Deadline) -> None:
        self._retry_for = retry_for
        self._queue = Deadline(queue_for)
        self._deadline = deadline
        self._outage: Deadline | None = None
        self._pause = _FIRST_PAUSE

    def back_off(self, failure: Interrupted) -> None:
        if failure.error.status == 429:
            self._outage, patience = None, self._queue
        else:
            self._outage = patience = self._outage or Deadline(self._retry_for())
        self._deadline.check("the server")
        if not patience.left():
            raise failure.error from failure.__cause__
        # The jitter keeps many clients from coming back at once. The system's generator leaves the user's seed alone.
        seconds = max(self._pause, failure.retry_after) * random.SystemRandom().uniform(1, 1.5)
        pause(min(seconds, patience.left(), self._deadline.left()))
        self._pause = min(2 * self._pause, _LONGEST_PAUSE)


class Transport:
    def __init__(self, server: Endpoint | PrivateServer, retry_for: float, queue_for: float | None) -> None:
        self._server = server
        self._retry_for = retry_for
        self._queue_for = queue_for
        self._has_answered = isinstance(server, PrivateServer)

    def endpoint(self) -> Endpoint:
        return self._server.endpoint() if isinstance(self._server, PrivateServer) else self._server

    def get(self, path: str, **query: object) -> Json:
        return self.json(Request("GET", path, query))

    def json(self, request: Request) -> Json:
        return self.call(request, lambda response: self._object(b"".join(chunks_of(response))))

    def call(self, request: Request, read: Callable[[Response], T]) -> T:
        """`read` is called again, with a new response, if the connection breaks under it."""
        retries = self.retries(request.deadline)
        while True:
            try:
                with self._exchange(request) as (response, _):
                    return read(response)
            except Interrupted as failure:
                retries.back_off(failure)

    def events(self, request: Request) -> Iterator[Json]:
        """One try at a stream of server-sent events. Its end, or the deadline, raises Interrupted."""
        with self._exchange(request) as (response, wire):
            for text in response:
                if text.startswith(b"data:") and text.endswith(b"\n"):
                    yield self._object(text[len(b"data:"):])
                wire.settimeout(min(_SILENCE, request.deadline.left() + _FIRST_PAUSE))
            raise http.client.HTTPException("the events ended early")

    def retries(self, deadline: Deadline) -> Retries:
        return Retries(self._patience, self._queue_for, deadline)

    @contextlib.contextmanager
    def _exchange(self, request: Request) -> Iterator[tuple[Response, socket.socket]]:
        """One try, which raises Interrupted if another is worth making."""
        check_wanted()
        endpoint = self.endpoint()
        connection = endpoint.connection(min(_SILENCE, request.deadline.left() + _LEAST_SILENCE))
        try:
            with contextlib.closing(connection):
                connection.connect()
                wire = connection.sock
                with _send(connection, endpoint, request) as response:
                    self._has_answered = True
                    if not 200 <= response.status < 300:
                        raise self._refusal(endpoint, response)
                    yield response, wire
        except VixError:
            raise
        except ssl.SSLCertVerificationError as error:
            raise NotAllowed(f"The certificate of {endpoint.url} is not trusted: {error.verify_message}. Give Client "
                             "the server's certificate as ca, or set VIX_CA.") from error
        except (OSError, http.client.HTTPException) as error:
            if not isinstance(error, socket.timeout):
                self._forget(endpoint)
            raise Interrupted(ServerUnavailable(f"No answer from {endpoint.url}: {error}.", retryable=True)) from error

    def _patience(self) -> float:
        return self._retry_for if self._has_answered else min(self._retry_for, _FIRST_CONTACT)

    def _forget(self, endpoint: Endpoint) -> None:
        if isinstance(self._server, PrivateServer):
            self._server.forget(endpoint)

    def _refusal(self, endpoint: Endpoint, response: Response) -> Exception:
        status, body = response.status, response.read(_LONGEST_REFUSAL)
        away = status in (429, 502, 503, 504)
        try:
            answer = json.loads(body)
            error = error_from(answer["error"], status, answer.get("id"))
        except (ValueError, KeyError, TypeError, AttributeError):
            error = error_from({"code": "server_unavailable", "retryable": away,
                                "message": f"{endpoint.url} answered {status} {response.reason}, not as Vix does."},
                               status)
        if status == 401 and isinstance(self._server, PrivateServer):
            self._forget(endpoint)  # A new server has the old one's port.
            return Interrupted(error)
        if not away or error.job_id:  # Asking again would only find the same failed job.
            return error
        retry_after = response.getheader("Retry-After", "")
        return Interrupted(error, float(retry_after) if retry_after.isdecimal() else 0)

    def _object(self, body: bytes) -> Json:
        with contextlib.suppress(ValueError):
            answer = json.loads(body)
            if isinstance(answer, dict):
                return answer
        raise ServerUnavailable(f"{self.endpoint().url} does not answer as Vix does.")


def chunks_of(response: Response) -> Iterator[bytes]:
    while chunk := response.read(CHUNK):
        check_wanted()
        yield chunk
    if response.length:  # http.client takes a body that was cut short for a whole one.
        raise http.client.IncompleteRead(b"", response.length)


def _send(connection: http.client.HTTPConnection, endpoint: Endpoint, request: Request) -> Response:
    query = {name: value for name, value in request.query.items() if value is not None}
    target = endpoint.prefix + request.path + ("?" + urlencode(query, quote_via=quote, errors="replace")) * bool(query)
    headers = {**endpoint.headers, **(request.form.headers() if request.form else {})}
    # A server may refuse an upload and hang up before its end. Its answer then says more than the broken pipe.
    with contextlib.suppress(ConnectionError, ssl.SSLEOFError):
        connection.request(request.method, target, request.form.chunks() if request.form else None, headers)
    return connection.getresponse()
