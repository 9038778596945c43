"""Writes a mesh as binary PLY, which keeps polygons and doubles, and is little more than the arrays themselves."""

from __future__ import annotations

import struct
from typing import Any

from ._errors import BadRequest
from ._mesh import Mesh, numpy_if_installed
from ._multipart import Upload, upload_of_buffers

_CHANNELS = ("red", "green", "blue", "alpha")
_MOST_CORNERS = 255  # A face's count is one byte.
_IN_BYTES = 2  # Colours that reach this run to 255. A generator's may overshoot 1 a little.


def write_ply(mesh: Mesh) -> Upload:
    try:
        mesh = Mesh(_plain(mesh.vertices), _plain(mesh.faces), _plain(mesh.uvs), colours=_plain(mesh.colours))
        if not len(mesh.vertices) or not len(mesh.faces):
            raise ValueError("there are no vertices, or no faces")
        corner_uvs = mesh.uvs is not None and hasattr(mesh.uvs[0][0], "__len__")
        if corner_uvs and len(mesh.uvs) != len(mesh.faces):
            raise ValueError(f"there are {len(mesh.faces)} faces, and uvs for {len(mesh.uvs)}")
        columns = _vertex_columns(mesh, None if corner_uvs else mesh.uvs)
        vertices = _vertex_records(columns, len(mesh.vertices))
        faces = _face_records(mesh.faces, mesh.uvs if corner_uvs else None, len(mesh.vertices))
    except (ValueError, TypeError, LookupError, OverflowError, struct.error) as error:
        raise BadRequest(f"The arrays are no mesh: {error}.") from error
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(mesh.vertices)}"]
    header += [f"property {'double' if code == 'd' else 'float'} {name}" for _, names, code, _ in columns
               for name in names]
    header += [f"element face {len(mesh.faces)}", "property list uchar int vertex_indices"]
    header += ["property list ushort float texcoord"] * corner_uvs + ["end_header", ""]
    return upload_of_buffers("\n".join(header).encode(), vertices, faces)


def _is_array(values: Any) -> bool:
    return hasattr(values, "__array__")


def _plain(values: Any) -> Any:
    """A tensor, or another library's array, as numpy's."""
    return numpy_if_installed().asarray(values) if _is_array(values) else values


def _vertex_columns(mesh: Mesh, uvs: Any) -> list[tuple[str, tuple[str, ...], str, Any]]:
    """Each attribute's name, its properties' names, their struct code, and its rows."""
    single = _is_array(mesh.vertices) and mesh.vertices.dtype == "float32"
    columns: list[tuple[str, tuple[str, ...], str, Any]] = [
        ("vertices", ("x", "y", "z"), "f" if single else "d", mesh.vertices)]
    if uvs is not None:
        columns.append(("uvs", ("s", "t"), "f", uvs))
    if mesh.colours is not None:
        columns.append(("colours", _CHANNELS[:max(3, len(mesh.colours[0]))], "f", _from_0_to_1(mesh.colours)))
    return columns


def _from_0_to_1(colours: Any) -> Any:
    if _is_array(colours):
        return (colours / (255 if colours.dtype == "uint8" or colours.max() >= _IN_BYTES else 1)).clip(0, 1)
    white = 255 if any(value >= _IN_BYTES for row in colours for value in row) else 1
    return [[min(max(value / white, 0), 1) for value in row] for row in colours]


def _vertex_records(columns: list[tuple[str, tuple[str, ...], str, Any]], count: int) -> bytes | memoryview:
    for label, names, _, rows in columns:
        widths = {tuple(rows.shape[1:])} if _is_array(rows) else {(len(row),) for row in rows}
        if len(rows) != count or widths != {(len(names),)}:
            shape = f", not of shape {rows.shape}" if _is_array(rows) else ""
            raise ValueError(f"{label} must be rows of {len(names)} numbers, one for each vertex{shape}")
    if any(_is_array(rows) for *_, rows in columns):
        return _interleave(count, [("<" + code, (len(names),), rows) for _, names, code, rows in columns])
    record = struct.Struct("<" + "".join(code * len(names) for _, names, code, _ in columns))
    return b"".join(record.pack(*(value for row in vertex for value in row))
                    for vertex in zip(*(rows for *_, rows in columns)))


def _face_records(faces: Any, uvs: Any, vertex_count: int) -> bytes | memoryview:
    if _is_array(faces) and len(faces.shape) == 2:
        if faces.dtype.kind not in "iu":
            raise ValueError(f"faces must be integers, not {faces.dtype}")
        count, size = faces.shape
        _check_face(size, faces.min(), faces.max(), vertex_count)
        fields = [("u1", (), size), ("<i4", (size,), faces)]
        if uvs is not None and numpy_if_installed().shape(uvs) != (count, size, 2):
            raise ValueError("uvs must be 2 numbers for each corner")
        return _interleave(count, fields + ([] if uvs is None else [("<u2", (), 2 * size), ("<f4", (size, 2), uvs)]))
    records = bytearray()
    for index, face in enumerate(faces):
        if not hasattr(face, "__len__"):
            raise ValueError("faces must be rows of indices")
        _check_face(len(face), min(face), max(face), vertex_count)
        records += struct.pack(f"<B{len(face)}i", len(face), *face)
        if uvs is not None:
            records += struct.pack(f"<H{2 * len(face)}f", 2 * len(face), *(value for uv in uvs[index] for value in uv))
    return bytes(records)


def _check_face(size: int, least: int, greatest: int, vertex_count: int) -> None:
    if not 3 <= size <= _MOST_CORNERS:
        raise ValueError(f"a face has {size} corners, and may have 3 to {_MOST_CORNERS}")
    if least < 0 or greatest >= vertex_count:
        raise ValueError(f"a face names vertex {least if least < 0 else greatest}, and they run from 0 to "
                         f"{vertex_count - 1}")


def _interleave(count: int, fields: list[tuple[str, Any, Any]]) -> memoryview:
    """Records of these types, shapes and values."""
    records = numpy_if_installed().empty(count, [(f"f{i}", code, shape) for i, (code, shape, _) in enumerate(fields)])
    for i, (_, _, values) in enumerate(fields):
        records[f"f{i}"] = values
    return memoryview(records.view("u1"))
