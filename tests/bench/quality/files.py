"""Reads OBJ itself, and other formats through assimp. Writes the plain OBJ that every peer reads."""

import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from .glb import read_glb
from .mesh import Array, Material, Mesh, distinct_rows


def to_linear(colour: Array) -> Array:
    return np.where(colour <= 0.04045, colour / 12.92, ((colour + 0.055) / 1.055) ** 2.4)


def read_mtl(path: Path) -> dict[str, Material]:
    materials, name = {}, ""
    for keyword, *words in filter(None, map(str.split, path.read_text(errors="replace").splitlines())):
        if keyword == "newmtl":
            name = " ".join(words)
            materials[name] = Material(np.ones(3))
        elif keyword == "Kd":
            materials[name] = replace(materials[name], colour=np.array(words, float))
        elif keyword == "map_Kd" and (path.parent / words[-1]).is_file():
            materials[name] = replace(materials[name], colour_map=(path.parent / words[-1]).read_bytes())
    return materials


def read_obj(path: Path) -> Mesh:
    rows: dict[str, list[list[str]]] = {"v": [], "vt": [], "vn": []}
    indices: dict[str, list[int]] = {"v": [], "vt": [], "vn": []}
    library = {"": Material(np.ones(3))}
    sizes, material, current = [], [], 0
    for keyword, *words in filter(None, map(str.split, path.read_text("utf-8-sig", "replace").splitlines())):
        if keyword in rows:
            rows[keyword].append(words)
        elif keyword == "f" and len(words) >= 3:
            sizes.append(len(words))
            material.append(current)
            for word in words:
                for kind, text in zip(rows, word.split("/")):
                    if text:
                        indices[kind].append(len(rows[kind]) + int(text) if text[0] == "-" else int(text) - 1)
        elif keyword == "mtllib" and (path.parent / " ".join(words)).is_file():
            library |= read_mtl(path.parent / " ".join(words))
        elif keyword == "usemtl":
            current = list(library).index(" ".join(words)) if " ".join(words) in library else 0
    if not sizes:
        raise ValueError("it has no faces")

    def table(kind: str, start: int, end: int) -> Array:
        return np.array([row[start:end] for row in rows[kind]], float)
    vertex, attributes = np.array(indices["v"]), {}
    if len(indices["vt"]) == len(vertex):
        attributes["TEXCOORD_0"] = (table("vt", 0, 2) * (1, -1) + (0, 1))[indices["vt"]]
    if len(indices["vn"]) == len(vertex):
        attributes["NORMAL"] = table("vn", 0, 3)[indices["vn"]]
    if all(len(row) >= 6 for row in rows["v"]):
        colours = table("v", 3, 6)
        attributes["COLOR_0"] = to_linear(colours / (255 if colours.max() > 1.5 else 1))[vertex]
    return Mesh(table("v", 0, 3), np.array(sizes), vertex, attributes, list(library.values()), np.array(material))


def read_by_assimp(path: Path) -> Mesh:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "copy.glb"
        if subprocess.run(["assimp", "export", path, copy, "-fglb2", "-tri"], capture_output=True).returncode:
            raise ValueError("assimp refuses it")
        mesh = read_glb(copy)
    if "COLOR_0" in mesh.attributes:  # It copies a PLY's sRGB values as they are.
        mesh.attributes["COLOR_0"] = to_linear(mesh.attributes["COLOR_0"])
    return replace(mesh, materials=[Material(np.ones(3))], material=np.zeros_like(mesh.material))


def read(path: Path) -> Mesh:
    mesh = {".obj": read_obj, ".glb": read_glb}.get(path.suffix.lower(), read_by_assimp)(path)
    if not np.isfinite(mesh.positions).all() or not mesh.areas.sum() > 0:
        raise ValueError("it has no area, or a position that is no number")
    return mesh


def write_triangles(mesh: Mesh, path: Path, with_uv: bool) -> None:
    """Leaves out those that use a vertex twice."""
    corners = mesh.triangles[(np.diff(np.sort(mesh.vertex[mesh.triangles]), axis=1) > 0).all(axis=1)].ravel()
    used, first, number = np.unique(mesh.vertex[corners], return_index=True, return_inverse=True)
    order = np.argsort(first)  # Vertices go in the order of their use, which keeps neighbours near in memory.
    lines = ["v %.9g %.9g %.9g" % tuple(point) for point in mesh.positions[used[order]].tolist()]
    words = [str(index + 1) for index in np.argsort(order)[number].tolist()]
    if with_uv:
        if "TEXCOORD_0" not in mesh.attributes:
            raise ValueError("it has no texture coordinates")
        uv = mesh.attributes["TEXCOORD_0"][corners]
        kept, uv_number = distinct_rows(uv)
        lines += ["vt %.9g %.9g" % (u, 1 - v) for u, v in uv[kept].tolist()]
        words = [f"{word}/{index + 1}" for word, index in zip(words, uv_number.tolist())]
    lines += ["f " + " ".join(words[start:start + 3]) for start in range(0, len(words), 3)]
    path.write_text("\n".join(lines) + "\n")
