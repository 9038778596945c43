"""Meshes to and from numpy, a whole column at a time."""

from dataclasses import dataclass
from typing import Any, Optional

import bpy
import numpy

Array = numpy.ndarray[Any, Any]

WEIGHT = numpy.dtype([("vertex", numpy.int32), ("group", numpy.int32), ("weight", numpy.float32)])


@dataclass
class Polygons:
    positions: Array
    sizes: Array  # For each face, as are the materials.
    materials: Array
    vertices: Array  # For each corner, as are the rest.
    uvs: Optional[Array] = None
    normals: Optional[Array] = None
    colours: Optional[Array] = None

    @property
    def starts(self) -> Array:
        return (numpy.cumsum(self.sizes) - self.sizes).astype(numpy.int32)


def column(items: Any, name: str, kind: Any, width: int = 1) -> Array:
    values = numpy.empty(len(items) * width, kind)
    items.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


def indices(items: Any, name: str, width: int = 1) -> Array:
    """Blender calls them unsigned, and fills an array of any other type ten times as slowly."""
    return column(items, name, numpy.uint32, width).view(numpy.int32)


def positions(mesh: Any) -> Array:
    if "position" in mesh.attributes and bpy.app.version >= (3, 5):  # Far quicker, where there is one.
        return column(mesh.attributes["position"].data, "vector", numpy.float32, 3)
    return column(mesh.vertices, "co", numpy.float32, 3)


def corner_vertices(mesh: Any) -> Array:
    return indices(mesh.loops, "vertex_index")


def uvs(layer: Any) -> Array:
    return column(layer.data, "uv", numpy.float32, 2)


def corner_normals(mesh: Any) -> Array:
    if bpy.app.version >= (4, 1):
        return column(mesh.corner_normals, "vector", numpy.float32, 3)
    mesh.calc_normals_split()
    return column(mesh.loops, "normal", numpy.float32, 3)


def weights(mesh: Any) -> Array:
    """Blender has no column of these, so this takes a second or two for each million."""
    return numpy.fromiter(((number, each.group, each.weight)
                           for number, vertex in enumerate(mesh.vertices) for each in vertex.groups), WEIGHT)


def make_mesh(name: str, polygons: Polygons, uv_name: str, colour_name: str) -> Any:
    mesh = bpy.data.meshes.new(name)
    mesh.vertices.add(len(polygons.positions))
    mesh.vertices.foreach_set("co", polygons.positions.astype(numpy.float32).ravel())
    mesh.loops.add(len(polygons.vertices))
    mesh.loops.foreach_set("vertex_index", polygons.vertices.astype(numpy.int32))
    mesh.polygons.add(len(polygons.sizes))
    mesh.polygons.foreach_set("loop_start", polygons.starts)
    if bpy.app.version < (3, 6):
        mesh.polygons.foreach_set("loop_total", polygons.sizes.astype(numpy.int32))
    mesh.polygons.foreach_set("material_index", polygons.materials.astype(numpy.int32))
    mesh.polygons.foreach_set("use_smooth", [True] * len(polygons.sizes))
    mesh.update(calc_edges=True)
    if polygons.uvs is not None:
        mesh.uv_layers.new(name=uv_name).data.foreach_set("uv", polygons.uvs.astype(numpy.float32).ravel())
    if polygons.colours is not None:
        colours = mesh.color_attributes.new(colour_name, "FLOAT_COLOR", "CORNER")
        colours.data.foreach_set("color", polygons.colours.astype(numpy.float32).ravel())
        mesh.color_attributes.active_color_index = mesh.color_attributes.render_color_index = 0
    if polygons.normals is not None:
        if bpy.app.version < (4, 1):
            mesh.use_auto_smooth = True
        mesh.normals_split_custom_set(polygons.normals.tolist())
    return mesh
