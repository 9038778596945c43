"""Writes outputs: all of them or none, and only where the caller said."""

from __future__ import annotations

import contextlib
import os
import shutil
import uuid
from pathlib import Path
from typing import IO, Iterable, Iterator

from ._errors import CannotWrite, VixError


class Outputs:
    """Gathers files under temporary names in `folder`, and gives them their own once all are there."""

    def __init__(self, folder: Path, inputs: Iterable[Path]) -> None:
        self._folder = folder
        self._inputs = {os.path.realpath(path) for path in inputs}
        self._staged: dict[Path, Path] = {}
        self._temporaries: list[Path] = []

    def scratch(self) -> IO[bytes]:
        self._folder.mkdir(parents=True, exist_ok=True)
        return open(self._temporary(), "x+b")

    def create(self, path: Path) -> IO[bytes]:
        if path.is_dir():
            raise CannotWrite(f"Can't write {path}: it is a folder.")
        if path.exists() and not path.is_file():
            raise CannotWrite(f"Can't write {path}: it is a pipe or a device.")
        if os.path.realpath(path) in self._inputs:
            raise CannotWrite(f"Can't write {path}: it is one of the job's inputs.")
        file = self.scratch()
        self._staged[path] = self._temporaries[-1]
        return file

    def commit(self) -> None:
        """In the order of their making, so the last never refers to a file that is not yet there."""
        with contextlib.ExitStack() as undo:
            for number, (path, temporary) in enumerate(self._staged.items(), 1):
                path.parent.mkdir(parents=True, exist_ok=True)
                if path.is_file():
                    shutil.copymode(path, temporary)
                if number < len(self._staged):
                    if os.path.lexists(path):
                        os.replace(path, old := self._temporary())
                        undo.callback(os.replace, old, path)
                    else:
                        undo.callback(path.unlink, missing_ok=True)
                os.replace(temporary, path)
            undo.pop_all()

    def clean_up(self) -> None:
        for path in self._temporaries:
            with contextlib.suppress(OSError):
                path.unlink()

    def _temporary(self) -> Path:
        self._temporaries.append(self._folder / f".vix-{uuid.uuid4().hex}.tmp")
        return self._temporaries[-1]


@contextlib.contextmanager
def saving(folder: Path, inputs: Iterable[Path]) -> Iterator[Outputs]:
    outputs = Outputs(folder, inputs)
    try:
        with writing(folder):
            yield outputs
            outputs.commit()
    finally:
        outputs.clean_up()


@contextlib.contextmanager
def writing(place: object) -> Iterator[None]:
    """Keeps a fault of the disk from being taken for one of the network."""
    try:
        yield
    except VixError:
        raise
    except OSError as error:
        raise CannotWrite(f"Can't write to {place}: {error.strerror or error}.") from error


def inside(folder: Path, name: str) -> Path:
    """Where a file goes that the server has named."""
    parts = name.split("/")
    banned = "\\\0:" if os.name == "nt" else "\\\0"
    if any(not part.strip(". ") for part in parts) or any(character in name for character in banned):
        raise bad_name(name)
    return folder.joinpath(*parts)


def bad_name(name: str) -> VixError:
    return VixError(f"The server sent a file named {name!r}, which is no part of this output. Nothing was written.")
