"""A multipart form that is streamed from its files, as often as it is asked for."""

from __future__ import annotations

import contextlib
import os
import stat
import tempfile
import uuid
from dataclasses import dataclass
from typing import IO, Callable, Iterable, Iterator

from ._errors import BadRequest, DataLost
from ._timing import check_wanted

CHUNK = 1 << 20


@dataclass(frozen=True)
class Upload:
    size: int
    chunks: Callable[[], Iterable[bytes]]

    def head(self) -> bytes:
        return bytes(next(iter(self.chunks()), b""))


def upload_of_buffers(*buffers: bytes | bytearray | memoryview) -> Upload:
    views = [memoryview(each) for each in buffers]
    views = [view.cast("B") if view.c_contiguous else memoryview(view.tobytes()) for view in views if view.nbytes]
    return Upload(sum(map(len, views)),
                  lambda: (bytes(view[at:at + CHUNK]) for view in views for at in range(0, len(view), CHUNK)))


def upload_of_path(path: str) -> Upload:
    with _reading(path):
        before = os.stat(path)
    if not stat.S_ISREG(before.st_mode):
        raise BadRequest(f"Can't read {path}: it is not a file.")

    def chunks() -> Iterator[bytes]:
        with _reading(path), open(path, "rb") as file:
            for chunk in _read(file, before.st_size, path):
                if os.stat(path).st_mtime_ns != before.st_mtime_ns:
                    raise _changed(path)
                yield chunk

    return Upload(before.st_size, chunks)


def upload_of_stream(stream: IO[bytes], cleanup: contextlib.ExitStack) -> Upload:
    """The rest of the stream. One that can't go back is copied to the disk, since it may have to be sent twice."""
    name = "the file object"
    with _reading(name):
        if not isinstance(stream.read(0), bytes):
            raise BadRequest("Open the file in binary mode, with 'rb'.")
        if not (hasattr(stream, "seekable") and stream.seekable()):
            copy = cleanup.enter_context(tempfile.TemporaryFile())
            while chunk := stream.read(CHUNK):
                copy.write(chunk)
            copy.seek(0)
            stream = copy
        start = stream.tell()
        stream.seek(0, os.SEEK_END)
        size = stream.tell() - start

    def chunks() -> Iterator[bytes]:
        with _reading(name):
            stream.seek(start)
            yield from _read(stream, size, name)

    return Upload(size, chunks)


class Form:
    def __init__(self) -> None:
        self._boundary = uuid.uuid4().hex
        self._parts: list[tuple[bytes, Upload]] = []
        self._end = f"--{self._boundary}--\r\n".encode()

    def add_text(self, field: str, text: str) -> None:
        self._add(f'name="{_escaped(field)}"', upload_of_buffers(text.encode(errors="replace")))

    def add_file(self, field: str, name: str, upload: Upload) -> None:
        self._add(f'name="{_escaped(field)}"; filename="{_escaped(name)}"', upload)

    def size(self) -> int:
        return sum(len(head) + upload.size + 2 for head, upload in self._parts) + len(self._end)

    def headers(self) -> dict[str, str]:
        return {"Content-Type": f"multipart/form-data; boundary={self._boundary}", "Content-Length": str(self.size())}

    def chunks(self) -> Iterator[bytes]:
        """Small pieces are joined, so that a small form is one write."""
        pending = b""
        for head, upload in self._parts:
            pending += head
            for chunk in upload.chunks():
                pending += chunk
                if len(pending) >= CHUNK // 16:
                    check_wanted()
                    yield pending
                    pending = b""
            pending += b"\r\n"
        yield pending + self._end

    def _add(self, disposition: str, upload: Upload) -> None:
        head = f"--{self._boundary}\r\nContent-Disposition: form-data; {disposition}\r\n\r\n"
        self._parts.append((head.encode(errors="replace"), upload))


def _escaped(name: str) -> str:
    """As browsers do it."""
    return name.replace('"', "%22").replace("\r", "%0D").replace("\n", "%0A")


def _read(file: IO[bytes], size: int, name: str) -> Iterator[bytes]:
    while size > 0:
        chunk = file.read(min(size, CHUNK))
        if not chunk:
            raise _changed(name)
        size -= len(chunk)
        yield chunk


def _changed(name: str) -> DataLost:
    return DataLost(f"Can't send {name}: it changed meanwhile.", retryable=True)


@contextlib.contextmanager
def _reading(name: str) -> Iterator[None]:
    """Keeps a fault of the disk from being taken for one of the network."""
    try:
        yield
    except BadRequest:
        raise
    except (OSError, ValueError) as error:
        raise BadRequest(f"Can't read {name}: {getattr(error, 'strerror', None) or error}.") from error
