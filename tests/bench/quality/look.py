"""How near a baked result's colour and shading come to its source's, as a glTF viewer shows them."""

import io
from typing import Any

import numpy as np
from PIL import Image  # type: ignore[import]
from scipy.ndimage import map_coordinates  # type: ignore[import]

from .files import to_linear
from .mesh import Array, Mesh, degrees_between, dot, normalised
from .surface import Spots, Surface

LEAST_PSNR = 25


def has_colour(mesh: Mesh) -> bool:
    return "COLOR_0" in mesh.attributes or any(material.colour_map for material in mesh.materials)


def to_srgb(colour: Array) -> Array:
    return np.where(colour <= 0.0031308, 12.92 * colour, 1.055 * colour ** (1 / 2.4) - 0.055)


def texels(file: bytes, uv: Array) -> Array:
    """Bilinear and repeating."""
    image = np.asarray(Image.open(io.BytesIO(file)).convert("RGB"))
    place = (uv[:, ::-1] * image.shape[:2] - 0.5).T
    return np.column_stack([map_coordinates(image[..., channel], place, float, order=1, mode="grid-wrap")
                            for channel in range(3)]) / 255


def attribute(mesh: Mesh, name: str, spots: Spots) -> Array:
    return spots.blend(mesh.attributes[name][mesh.triangles])


def smooth_normals(mesh: Mesh, spots: Spots) -> Array:
    """For a welded mesh without its own: each triangle counts by its angle at the vertex."""
    angles = degrees_between(*(np.roll(mesh.points, step, axis=1) - mesh.points for step in (1, -1)))
    sums, vertices = np.zeros_like(mesh.positions), mesh.vertex[mesh.triangles]
    np.add.at(sums, vertices, angles[..., None] * normalised(mesh.area_vectors)[:, None])
    return spots.blend(normalised(sums)[vertices])


def tangents(mesh: Mesh, spots: Spots) -> tuple[Array, Array]:
    """With their handedness. Without the file's own, each triangle's."""
    if "TANGENT" in mesh.attributes:
        given = attribute(mesh, "TANGENT", spots)
        return given[:, :3], np.sign(given[:, 3:])
    uv, points = mesh.attributes["TEXCOORD_0"][mesh.triangles[spots.triangle]], mesh.points[spots.triangle]
    steps = uv[:, 1:] - uv[:, :1]
    along_u = (np.linalg.pinv(steps) @ (points[:, 1:] - points[:, :1]))[:, 0]
    return along_u, -np.sign(np.linalg.det(steps))[:, None]  # glTF's v runs down.


def shown(mesh: Mesh, spots: Spots) -> tuple[Array, Array]:
    """The sRGB colour and the normal at each spot."""
    given = mesh.attributes
    colours = attribute(mesh, "COLOR_0", spots) if "COLOR_0" in given else np.ones((len(spots.triangle), 3))
    normals = normalised(attribute(mesh, "NORMAL", spots) if "NORMAL" in given else smooth_normals(mesh, spots))
    material_at = mesh.material[mesh.face[mesh.triangles[spots.triangle, 0]]]
    for index in np.unique(material_at):
        material, here = mesh.materials[index], material_at == index
        colours[here] *= material.colour
        if "TEXCOORD_0" not in given:
            continue
        uv = attribute(mesh, "TEXCOORD_0", spots[here])
        if material.colour_map:
            colours[here] *= to_linear(texels(material.colour_map, uv))
        if material.normal_map:
            (tangent, hand), normal = tangents(mesh, spots[here]), normals[here]
            tangent = normalised(tangent - dot(tangent, normal)[:, None] * normal)
            frame = np.stack([tangent, hand * np.cross(normal, tangent), normal], axis=2)
            normals[here] = dot(frame, 2 * texels(material.normal_map, uv)[:, None] - 1)
    return to_srgb(np.clip(colours, 0, 1)), normals


def measure(source: Surface, result: Mesh) -> dict[str, Any]:
    wanted_colours, wanted_normals = shown(source.mesh, source.outside)
    result = result.welded()
    colours, normals = shown(result, Surface(result).nearest(source.outside.blend(source.mesh.points))[1])
    psnr = float(-10 * np.log10(max(np.mean((colours - wanted_colours) ** 2), 1e-10)))
    return {"colour_psnr": psnr, "normal_error": float(degrees_between(normals, wanted_normals).mean()),
            "faults": ["colour"] * (psnr < LEAST_PSNR)}
