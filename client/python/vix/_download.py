"""Fetches a finished job's files, and checks them."""

from __future__ import annotations

import hashlib
import zipfile
import zlib
from pathlib import Path
from typing import IO, Iterable, Sequence
from urllib.parse import quote

from ._errors import DataLost, NotFound
from ._multipart import CHUNK
from ._saving import bad_name, inside, saving, writing
from ._snapshot import RESULT, route_of
from ._transport import Request, Transport, chunks_of
from ._types import Json

# These name their companions, so they no longer match their digests once renamed. The zip's checksums cover them.
_RENAMED = (".obj", ".mtl", ".gltf", ".json")
_LONGEST_STEM = 200  # Bytes. A companion adds to it, and must still be a name that the disk takes.


class Download:
    def __init__(self, transport: Transport, job: Json, inputs: Sequence[Path]) -> None:
        self._transport = transport
        self._job = job
        self._inputs = inputs
        self._digests: dict[str, str] = {each["name"]: each["sha256"] for each in job["artefacts"]}

    def artefact(self, name: str, file: IO[bytes]) -> None:
        if name not in self._digests:
            raise no_artefact(self._job, name)
        self._check(name, self._fetch(Request("GET", f"{route_of(self._job['id'])}/artefacts/{quote(name)}"), file))

    def save_artefact(self, name: str, path: Path) -> None:
        with saving(path.parent, self._inputs) as outputs, outputs.create(path) as file:
            self.artefact(name, file)

    def save_folder(self, prefix: str, folder: Path) -> None:
        paths = {name: inside(folder, name[len(prefix):]) for name in self._digests if name.startswith(prefix)}
        if not paths:
            raise no_artefact(self._job, prefix)
        with saving(folder, self._inputs) as outputs:
            for name, path in paths.items():
                with outputs.create(path) as file:
                    self.artefact(name, file)

    def save_model(self, format: str, path: Path) -> None:
        if [name for name in self._digests if name.startswith(RESULT)] == [f"{RESULT}.{format}"]:
            return self.save_artefact(f"{RESULT}.{format}", path)
        # Only the server knows which companions are this format's, and how to name them inside it.
        query = {"format": format, "name": _stem_of(path), "zip": "true"}
        with saving(path.parent, self._inputs) as outputs, outputs.scratch() as zipped:
            self._fetch(Request("GET", f"{route_of(self._job['id'])}/result", query), zipped)
            try:
                with zipfile.ZipFile(zipped) as archive:
                    for member, artefact, destination in self._plan(archive.namelist(), format, path):
                        with archive.open(member) as source, outputs.create(destination) as file:
                            digest = _copy(iter(lambda: source.read(CHUNK), b""), file)
                        if not artefact.endswith(_RENAMED):
                            self._check(artefact, digest)
            except (zipfile.BadZipFile, zlib.error, EOFError) as error:
                raise DataLost(f"The result of job {self._job['id']} arrived damaged: {error}.",
                               retryable=True) from error

    def _plan(self, members: list[str], format: str, path: Path) -> list[tuple[str, str, Path]]:
        """Each member with its artefact and its place, and the model last."""
        endings = sorted((name[len(RESULT):] for name in self._digests if name.startswith(RESULT)), key=len)[::-1]
        companions, models = [], []
        for member in members:
            ending = next((each for each in endings if member.endswith(each) and _is_named_after(
                _stem_of(path), member[:len(member) - len(each)])), None)
            if ending is None or "/" in member:
                raise bad_name(member)
            if ending == "." + format:
                models.append((member, RESULT + ending, path))
            else:
                companions.append((member, RESULT + ending, inside(path.parent, member)))
        if len(models) != 1:
            raise zipfile.BadZipFile(f"it holds {len(models)} models")
        return companions + models

    def _fetch(self, request: Request, file: IO[bytes]) -> str:
        return self._transport.call(request, lambda response: _copy(chunks_of(response), file))

    def _check(self, name: str, digest: str) -> None:
        if digest != self._digests[name]:
            raise DataLost(f"{name} of job {self._job['id']} does not match its digest.", retryable=True)


def no_artefact(job: Json, name: str) -> NotFound:
    names = ", ".join(each["name"] for each in job["artefacts"])
    return NotFound(f"Job {job['id']} has no artefact {name!r}. It has: {names}.")


def _stem_of(path: Path) -> str:
    stem = path.stem.encode(errors="replace")[:_LONGEST_STEM].decode(errors="ignore")
    return stem if stem.strip(".") else "result"


def _is_named_after(stem: str, given: str) -> bool:
    """The server puts _ for what an OBJ can't quote, and then adds a tag."""
    return len(given) in (len(stem), len(stem) + len("_XXXX")) and all(b in (a, "_") for a, b in zip(stem + "_", given))


def _copy(chunks: Iterable[bytes], file: IO[bytes]) -> str:
    """Replaces what the file holds, and returns the digest."""
    digest = hashlib.sha256()
    file.seek(0)
    file.truncate()
    for chunk in chunks:
        digest.update(chunk)
        with writing(Path(getattr(file, "name", "")).parent):
            file.write(chunk)
    return digest.hexdigest()
