"""Turns a model and its settings into a form."""

from __future__ import annotations

import contextlib
import os
import posixpath
import re
from pathlib import Path
from typing import Any, Iterable, Mapping

from ._companions import companions_of
from ._errors import BadRequest
from ._mesh import Mesh
from ._multipart import Form, Upload, upload_of_buffers, upload_of_path, upload_of_stream
from ._ply import write_ply
from ._types import Files, Json, PathName, Stored

# The server tells a format by its content. It needs the extension only to know a zip from a model.
_SIGNATURES = {b"glTF": ".glb", b"PK": ".zip", b"ply": ".ply", b"Kaydara FBX": ".fbx", b"solid": ".stl"}


class Submission:
    """`cleanup` removes any temporary copy that the form reads."""

    def __init__(self, roots: PathName | Iterable[PathName], cleanup: contextlib.ExitStack) -> None:
        self._cleanup = cleanup
        self.form = Form()
        self.paths: list[Path] = []  # The user's files, which no output may replace.
        self._roots = _paths(roots)
        self._given: list[str] = []

    def add_files(self, files: Files, model: object) -> None:
        """These come first, and win over the files that the model would bring."""
        contents: Mapping[str, object]
        if isinstance(files, Mapping):
            contents = files
        else:
            folder = Path(os.path.abspath(model)).parent if isinstance(model, (str, os.PathLike)) else Path.cwd()
            contents = {name: path for each in _paths(files) for name, path in _named(each, folder)}
        for name, content in contents.items():
            self._given.append(name.replace("\\", "/"))
            self.form.add_file("file", self._given[-1], self._open(content)[1])

    def add_model(self, model: object, name: str | None) -> None:
        if isinstance(model, Stored):
            self.form.add_text("input", model._reference())
            return
        own_name, upload = self._open(model)
        self.form.add_file("input", name or own_name, upload)
        self._add_companions(model, posixpath.dirname(name or ""))

    def add_setting(self, name: str, value: object, description: Json) -> None:
        """`description` is the server's, and is empty for a setting that it does not know."""
        takes_file = description.get("type") in ("file", "parts")
        # Otherwise a sequence is one value, such as a point, a mesh, or a guide with its strength.
        repeats = description.get("repeated") and isinstance(value, (list, tuple)) and not _has_parts(value)
        values: Any = value if repeats else [value]
        for index, each in enumerate(values):
            if takes_file:
                self._add_file_setting(name, each, f"{name}-{index}", description)
            else:
                self.form.add_text(name, _text(each))

    def _add_file_setting(self, name: str, value: Any, folder: str, description: Json) -> None:
        """Each file has a folder of its own in the form, so that equal names don't meet."""
        file, *parts = value if _has_parts(value) else [value]
        if isinstance(file, Stored):
            reference = file._reference()
        elif isinstance(file, str) and "built_in" in description and not re.search(r"[./\\]", file):
            reference = file
        else:
            own_name, upload = self._open(file)
            reference = folder + "/" + re.sub("[:%]", "_", own_name)
            self.form.add_file("file" if parts else name, reference, upload)
            if description.get("model"):
                self._add_companions(file, folder)
            if not parts:
                return
        self.form.add_text(name, ":".join([reference, *map(_text, parts)]))

    def _add_companions(self, model: object, folder: str) -> None:
        if isinstance(model, (str, os.PathLike)):
            given = set(self._given)
            for name, path in companions_of(Path(model), self._roots, given).items():
                if name not in given:
                    self.form.add_file("file", posixpath.join(folder, name), self._open(path)[1])

    def _open(self, value: Any) -> tuple[str, Upload]:
        if isinstance(value, (str, os.PathLike)):
            upload = upload_of_path(os.fspath(value))
            self.paths.append(Path(os.path.abspath(value)))
            return Path(value).name, upload
        if isinstance(value, (bytes, bytearray, memoryview)):
            upload = upload_of_buffers(value)
        elif hasattr(value, "read"):
            upload = upload_of_stream(value, self._cleanup)
            if isinstance(getattr(value, "name", None), str) and Path(value.name).suffix.lower() not in ("", ".gz"):
                return Path(value.name).name, upload
        else:
            upload = _upload_of_geometry(value)
        return "model" + _extension(upload.head()), upload


def _upload_of_geometry(value: Any) -> Upload:
    if isinstance(value, Mesh):
        return write_ply(value)
    if isinstance(value, (tuple, list)) and len(value) == 2:
        return write_ply(Mesh(*value))
    look = getattr(getattr(value, "visual", None), "kind", None)
    if hasattr(value, "export") and (hasattr(value, "geometry") or look in ("texture", "face")):
        return upload_of_buffers(value.export(file_type="glb"))
    if hasattr(value, "vertices") and hasattr(value, "faces"):
        colours = value.visual.vertex_colors if look == "vertex" else None
        return write_ply(Mesh(value.vertices, value.faces, colours=colours))
    raise BadRequest(f"Can't send a {type(value).__name__}. Give a path, bytes, a binary file, a job, "
                     "(vertices, faces), a vix.Mesh or a trimesh object.")


def _extension(head: bytes) -> str:
    if head.startswith(b"PK") and re.search(rb"\[Content_Types\]\.xml|3D/\w+\.model", head):
        return ".3mf"
    otherwise = ".obj" if re.search(rb"(?m)^v[ \t]", head) else ""
    return next((extension for start, extension in _SIGNATURES.items() if head.startswith(start)), otherwise)


def _paths(given: PathName | Iterable[PathName]) -> list[Path]:
    paths: Iterable[PathName] = [given] if isinstance(given, (str, os.PathLike)) else given
    return [Path(os.path.abspath(each)) for each in paths]


def _named(path: Path, folder: Path) -> Iterable[tuple[str, Path]]:
    """The file, or the files in a folder, named from the model's folder if they lie in it."""
    base = folder if path.is_relative_to(folder) else path.parent
    paths = sorted(each for each in path.rglob("*") if each.is_file()) if path.is_dir() else [path]
    return [(each.relative_to(base).as_posix(), each) for each in paths]


def _has_parts(value: object) -> bool:
    return isinstance(value, (list, tuple)) and len(value) == 2 and hasattr(value[1], "__float__") and not hasattr(
        value[1], "__len__")


def _text(value: Any) -> str:
    value = value.tolist() if hasattr(value, "tolist") else value  # One of numpy's.
    if isinstance(value, bool):
        return "true" if value else "false"
    return ",".join(map(_text, value)) if isinstance(value, (list, tuple)) else str(value)
