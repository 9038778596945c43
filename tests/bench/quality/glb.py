"""Reads the triangles of an uncompressed GLB's scene, at rest and in world space."""

import json
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation  # type: ignore[import]

from .mesh import Array, Material, Mesh, normalised

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
# What a primitive counts as having, where only others have it.
DEFAULTS = {"NORMAL": (0, 0, 0), "TANGENT": (0, 0, 0, 0), "TEXCOORD_0": (0, 0), "COLOR_0": (1, 1, 1)}
TRIANGLES = 4


def local_matrix(node: Any) -> Array:
    if "matrix" in node:
        return np.reshape(node["matrix"], (4, 4), order="F")
    matrix = np.identity(4)
    matrix[:3, :3] = Rotation.from_quat(node.get("rotation", (0, 0, 0, 1))).as_matrix() * node.get("scale", 1)
    matrix[:3, 3] = node.get("translation", 0)
    return matrix


class Glb:
    def __init__(self, data: bytes) -> None:
        if data[:4] != b"glTF":
            raise ValueError("it is no GLB")
        end = 20 + struct.unpack_from("<I", data, 12)[0]
        self.json, self.binary = json.loads(data[20:end]), data[end + 8:]
        if any("compression" in name for name in self.json.get("extensionsRequired", [])):
            raise ValueError("it is compressed")

    def values(self, index: int) -> Array:
        accessor = self.json["accessors"][index]
        view, kind = self.json["bufferViews"][accessor["bufferView"]], np.dtype(COMPONENTS[accessor["componentType"]])
        width = WIDTHS[accessor["type"]]
        values: Array = np.ndarray((accessor["count"], width), kind, self.binary,
                                   view.get("byteOffset", 0) + accessor.get("byteOffset", 0),
                                   (view.get("byteStride", width * kind.itemsize), kind.itemsize))
        return values.astype(float) / (np.iinfo(kind).max if accessor.get("normalized") else 1)

    def image(self, reference: Any) -> bytes | None:
        if reference is None:
            return None
        texture = self.json["textures"][reference["index"]]
        source = texture.get("extensions", {}).get("EXT_texture_webp", texture)["source"]
        view = self.json["bufferViews"][self.json["images"][source]["bufferView"]]
        return bytes(self.binary[view.get("byteOffset", 0):][:view["byteLength"]])

    def material(self, material: Any) -> Material:
        pbr = material.get("pbrMetallicRoughness", {})
        return Material(np.array(pbr.get("baseColorFactor", (1, 1, 1))[:3]), self.image(pbr.get("baseColorTexture")),
                        self.image(material.get("normalTexture")))

    def placed_primitives(self) -> Iterator[tuple[Any, Array]]:
        pending = [(root, np.identity(4)) for root in self.json["scenes"][self.json.get("scene", 0)]["nodes"]]
        while pending:
            index, above = pending.pop()
            node = self.json["nodes"][index]
            matrix = above @ local_matrix(node)
            pending += [(child, matrix) for child in node.get("children", [])]
            for primitive in self.json["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []:
                if primitive.get("mode", TRIANGLES) == TRIANGLES:
                    yield primitive, np.identity(4) if "skin" in node else matrix

    def corners(self, primitive: Any, matrix: Array) -> dict[str, Array]:
        """Each attribute, for each corner."""
        found = {name: self.values(index) for name, index in primitive["attributes"].items()
                 if name == "POSITION" or name in DEFAULTS}
        turn, mirrored = matrix[:3, :3], np.linalg.det(matrix) < 0
        found["POSITION"] = found["POSITION"] @ turn.T + matrix[:3, 3]
        if "NORMAL" in found:
            found["NORMAL"] = normalised(found["NORMAL"] @ np.linalg.inv(turn))
        if "TANGENT" in found:
            tangent = found["TANGENT"]
            found["TANGENT"] = np.column_stack([normalised(tangent[:, :3] @ turn.T), tangent[:, 3] * (-1) ** mirrored])
        order = self.values(primitive["indices"]) if "indices" in primitive else np.arange(len(found["POSITION"]))
        order = order.astype(int).reshape(-1, 3)[:, ::-1 if mirrored else 1].ravel()
        return {name: values[order, :3 if name == "COLOR_0" else 4] for name, values in found.items()}


def read_glb(path: Path) -> Mesh:
    """No two corners share a vertex, until it is welded."""
    file = Glb(path.read_bytes())
    placed = list(file.placed_primitives())
    if not placed:
        raise ValueError("it has no triangles")
    parts = [file.corners(*each) for each in placed]
    positions = np.concatenate([part["POSITION"] for part in parts])
    attributes = {name: np.concatenate([part.get(name, np.tile(default, (len(part["POSITION"]), 1))) for part in parts])
                  for name, default in DEFAULTS.items() if any(name in part for part in parts)}
    materials = [file.material(each) for each in [*file.json.get("materials", []), {}]]
    material = np.repeat([primitive.get("material", len(materials) - 1) for primitive, _ in placed],
                         [len(part["POSITION"]) // 3 for part in parts])
    return Mesh(positions, np.full(len(material), 3), np.arange(len(positions)), attributes, materials, material)
