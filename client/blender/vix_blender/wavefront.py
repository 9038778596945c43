"""OBJ, which is how polygons travel whole. It is read as Vix writes it, and not as any program might."""

import io
from collections import defaultdict
from pathlib import Path
from typing import Optional, TextIO

import numpy

from .mesh_arrays import Array, Polygons
from .pictures import linear_from_srgb

# Python lets no other thread run while it formats or parses, so this is done in pieces that the window won't feel.
PIECE = 20000


def write_rows(file: TextIO, pattern: str, rows: Array) -> None:
    for start in range(0, len(rows), PIECE):
        piece = rows[start:start + PIECE]
        file.write((pattern + "\n") * len(piece) % tuple(piece.ravel().tolist()))


def write_obj(path: Path, polygons: Polygons, library: str) -> None:
    """Material N is called mN. Nine digits give each float back exactly."""
    with path.open("w", encoding="utf-8") as file:
        file.write(f"mtllib {library}\n")
        write_rows(file, "v %.9g %.9g %.9g", polygons.positions)
        if polygons.uvs is not None:
            write_rows(file, "vt %.9g %.9g", polygons.uvs)
        starts = polygons.starts
        for material in numpy.unique(polygons.materials):
            file.write(f"usemtl m{material}\n")
            faces = numpy.flatnonzero(polygons.materials == material)
            for size in numpy.unique(polygons.sizes[faces]).tolist():
                corners = starts[faces[polygons.sizes[faces] == size], None] + numpy.arange(size)
                if polygons.uvs is None:
                    write_rows(file, "f" + " %d" * size, polygons.vertices[corners] + 1)
                else:
                    write_rows(file, "f" + " %d/%d" * size, numpy.dstack([polygons.vertices[corners], corners]) + 1)


def slot_of(material: str) -> int:
    """Vix adds a UDIM tile after a dot."""
    return int(material[1:].partition(".")[0])


def _table(lines: list[str], kind: type) -> Array:
    pieces = (" ".join(lines[start:start + PIECE]).replace("/", " ") for start in range(0, len(lines), PIECE))
    return numpy.concatenate([numpy.array(piece.split(), kind) for piece in pieces])


def read_obj(data: bytes) -> tuple[Polygons, list[str]]:
    """The polygons, and the names of their materials."""
    lines: dict[str, list[str]] = defaultdict(list)
    names: dict[str, int] = {}
    materials, material = [], 0
    with io.TextIOWrapper(io.BytesIO(data), "utf-8") as file:
        for line in file:
            keyword, _, rest = line.partition(" ")
            lines[keyword].append(rest)
            if keyword == "f":
                materials.append(material)
            elif keyword == "usemtl":
                material = names.setdefault(rest.strip(), len(names))
    sizes = numpy.array([each.count(" ") + 1 for each in lines["f"]])
    corners = _table(lines["f"], int).reshape(sizes.sum(), -1) - 1
    points = _table(lines["v"], float).reshape(len(lines["v"]), -1)

    def at_corners(keyword: str, index: int) -> Optional[Array]:
        rows = lines[keyword]
        return _table(rows, float).reshape(len(rows), -1)[corners[:, index]] if rows else None

    polygons = Polygons(points[:, :3], sizes, numpy.array(materials), corners[:, 0],
                        at_corners("vt", 1), at_corners("vn", -1))
    if points.shape[1] > 3:
        polygons.colours = numpy.c_[linear_from_srgb(points[corners[:, 0], 3:]), numpy.ones(len(corners))]
        # OBJ splits a vertex whose corners differ in colour.
        polygons.positions, merged = numpy.unique(polygons.positions, axis=0, return_inverse=True)
        polygons.vertices = merged.ravel()[polygons.vertices]
    return polygons, list(names)


def read_maps(path: Path) -> dict[str, dict[str, Path]]:
    """For each material of a library, the file of each map, by its keyword in lower case."""
    maps: dict[str, dict[str, Path]] = defaultdict(dict)
    material = ""
    for words in map(str.split, path.read_text(encoding="utf-8").splitlines()):
        if words and words[0] == "newmtl":
            material = words[1]
        elif words and words[0].startswith(("map_", "norm")):
            maps[material][words[0].lower()] = path.with_name(Path(words[-1]).name)
    return maps
