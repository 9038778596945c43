"""Finds the files that go with a model. The model may be a stranger's, so it can't reach outside its own folder."""

from __future__ import annotations

import contextlib
import os
import posixpath
import re
import unicodedata
import warnings
from pathlib import Path
from typing import IO, Iterable, Iterator, Sequence
from urllib.parse import unquote

from . import _references
from ._errors import BadInput, VixWarning
from ._types import PathName

_MOST_NAMES = 2000
_MOST_DEPTH = 32
_USUAL_FOLDERS = ("textures", "texture", "tex", "maps", "images", "materials")


def companions_of(model: Path, roots: Iterable[PathName], given: Iterable[str] = ()) -> dict[str, Path]:
    """Each file, by the name under which the server will look for it. Those `given` otherwise are not missed."""
    finder = _Finder(model, roots, given)
    with contextlib.suppress(OSError), open(model, "rb") as file:  # Sending it will say why it can't be read.
        finder.scan(file)
    return finder.found


class _Finder:
    def __init__(self, model: Path, roots: Iterable[PathName], given: Iterable[str]) -> None:
        self.found: dict[str, Path] = {}
        self._model = model
        self._folder = Path(os.path.abspath(model)).parent
        self._roots = [Path(os.path.abspath(root)) for root in roots]
        self._allowed = [self._folder, *self._roots]
        self._allowed += [Path(os.path.realpath(folder)) for folder in self._allowed]
        self._given = {_folded(posixpath.basename(name)) for name in given}
        self._answers: dict[str, Path | None] = {}
        self._listings: dict[Path, dict[str, str]] = {}
        self._libraries: set[Path] = set()

    def scan(self, file: IO[bytes]) -> None:
        head = file.read(256).lstrip(b"\xef\xbb\xbf \t\r\n")
        file.seek(0)
        if head.startswith((b"glTF", b"{")):
            for uri in _references.gltf_uris(file, self._model.stat().st_size):
                self._take([unquote(uri), uri])
        elif head[:3].lower() == b"ply":
            for name in _references.ply_textures(file):
                self._take([name])
        elif self._model.suffix.lower() in (".obj", "") or re.search(rb"(?im)^(mtllib|v) ", head):
            for whole, *words in _references.obj_libraries(file):
                several = not self._find(whole) and any(map(self._find, words))
                for name in words if several else [whole]:
                    self._take_library(name)

    def _take_library(self, name: str) -> None:
        library = self._take([name], otherwise=self._model.stem + ".mtl")
        if not library or library in self._libraries:
            return
        self._libraries.add(library)
        folder = posixpath.dirname(_normal(name))
        with contextlib.suppress(OSError), open(library, "rb") as file:
            for readings in _references.mtl_maps(file):
                self._take([posixpath.join(folder, _normal(each)) for each in readings])

    def _take(self, readings: Sequence[str], otherwise: str | None = None) -> Path | None:
        """Takes the first reading of a name that finds a file."""
        attempts = [(name, name) for name in readings] + ([(readings[0], otherwise)] if otherwise else [])
        for name, sought in attempts:
            if path := self._find(sought):
                self.found.setdefault(_normal(name), path)
                return path
        named = self._folder / _normal(unquote(readings[0]))
        if not self._may_send(named) and _folded(named.name) not in self._given:
            warnings.warn(f"{self._model} refers to {readings[0]!r}, which lies outside its folder and was not sent. "
                          "Allow that folder with roots=.", VixWarning)
        return None

    def _find(self, name: str) -> Path | None:
        if name not in self._answers:
            if len(self._answers) >= 3 * _MOST_NAMES or len(self.found) > _MOST_NAMES:
                raise BadInput(f"{self._model} refers to more than {_MOST_NAMES:,} files.", code="too_large")
            places = (place for each in dict.fromkeys([name, unquote(name)]) for place in self._places(_normal(each)))
            self._answers[name] = next((each for each in places if self._may_send(each) and os.path.isfile(each)), None)
        return self._answers[name]

    def _places(self, name: str) -> Iterator[Path]:
        """Where it says; then where a file is likely to be once its model has left its author's machine."""
        yield self._folder / name
        parts = [part for part in name.split("/") if part not in ("", ".", "..")][-_MOST_DEPTH:]
        for base in [self._folder, *self._roots]:
            for start in range(len(parts)):
                yield from self._in_any_case(base, parts[start:])
        for folder in _USUAL_FOLDERS:
            yield from self._in_any_case(self._folder, [folder, *parts[-1:]])

    def _in_any_case(self, path: Path, parts: Sequence[str]) -> Iterator[Path]:
        for part in parts:
            if path not in self._listings:
                self._listings[path] = {}
                with contextlib.suppress(OSError):
                    for name in sorted(os.listdir(path)):
                        self._listings[path].update({_folded(name): name, "/" + name: name})
            spelled = self._listings[path].get("/" + part) or self._listings[path].get(_folded(part))
            if not spelled:
                return
            path /= spelled
        yield path

    def _may_send(self, path: Path) -> bool:
        # The name is judged before the disk is asked: on Windows, a mere look at //host/share logs in to that host.
        return "\0" not in str(path) and self._holds(os.path.abspath(path)) and self._holds(os.path.realpath(path))

    def _holds(self, path: str) -> bool:
        return any(Path(path).is_relative_to(folder) for folder in self._allowed)


def _normal(name: str) -> str:
    name = re.sub(r"(?i)^file://(/(?=[a-z]:))?", "", name.replace("\\", "/"))
    return posixpath.normpath(name.encode(errors="replace").decode())


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
