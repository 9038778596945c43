"""A mesh as arrays, and reading one from the OBJ that Vix writes."""

from __future__ import annotations

import importlib
import re
from dataclasses import dataclass
from typing import Any, Iterator


@dataclass(eq=False, repr=False)
class Mesh:
    """Arrays, as numpy's or as nested lists. It unpacks as `vertices, faces`.

    vertices  (V, 3)
    faces     (F, K) indices from 0, anticlockwise from outside. Faces of mixed sizes are a list of lists.
    uvs       (F, K, 2) for each corner, with v = 0 at the bottom. An input may have (V, 2).
    normals   (F, K, 3) for each corner. They are not sent: Vix makes an input's normals from its faces.
    colours   (V, 3) or (V, 4), as sRGB from 0 to 1. An input may have them from 0 to 255.
    """

    vertices: Any
    faces: Any
    uvs: Any = None
    normals: Any = None
    colours: Any = None

    def __iter__(self) -> Iterator[Any]:
        return iter((self.vertices, self.faces))

    def __repr__(self) -> str:
        return f"<vix.Mesh of {len(self.vertices):,} vertices and {len(self.faces):,} faces>"


def numpy_if_installed() -> Any:
    try:
        return importlib.import_module("numpy")
    except ImportError:
        return None


def read_obj(text: bytes) -> Mesh:
    """All its objects as one mesh. Where only some have an attribute, the rest get zeros, or white."""
    points = _numbers(text, b"v")
    corners = [[each.split(b"/") for each in line.split()] for line in _statements(text, b"f")]
    mesh = Mesh(vertices=[point[:3] for point in points],
                faces=[[int(corner[0]) - 1 for corner in face] for face in corners],
                uvs=_of_corners(corners, 1, _numbers(text, b"vt")),
                normals=_of_corners(corners, 2, _numbers(text, b"vn")))
    width = max(map(len, points), default=3)
    if width > 3:
        mesh.colours = [point[3:] + [1.0] * (width - len(point)) for point in points]
    if numpy := numpy_if_installed():
        even = len(set(map(len, corners))) <= 1
        for name in ("vertices", "colours", "faces", "uvs", "normals") if even else ("vertices", "colours"):
            if getattr(mesh, name) is not None:
                setattr(mesh, name, numpy.array(getattr(mesh, name), "int64" if name == "faces" else "float64"))
    return mesh


def _statements(text: bytes, keyword: bytes) -> list[bytes]:
    return re.findall(b"\n" + keyword + b" (.*)", text)  # The first line is a comment.


def _numbers(text: bytes, keyword: bytes) -> list[list[float]]:
    return [list(map(float, line.split())) for line in _statements(text, keyword)]


def _of_corners(faces: list[list[list[bytes]]], slot: int, values: list[list[float]]) -> list[list[list[float]]] | None:
    if not values:
        return None
    values = [[0.0] * len(values[0]), *values]  # OBJ counts from 1, which leaves 0 for a corner that has none.
    return [[values[int(corner[slot] or 0) if slot < len(corner) else 0][:] for corner in face] for face in faces]
