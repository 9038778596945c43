"""Curve objects as guides."""

from pathlib import Path
from typing import Any

import numpy

from .evaluation import evaluated_mesh, stand_in
from .mesh_arrays import Array, indices, positions
from .task import Refusal
from .wavefront import write_rows


class Guide:
    def __init__(self, context: Any, curve: Any, from_world: Array) -> None:
        # Blender draws every kind of spline as edges, once it has no thickness.
        with stand_in(context, curve) as bare:
            bare.data.bevel_mode, bare.data.bevel_depth, bare.data.extrude = "ROUND", 0, 0
            if bare.data.dimensions == "2D":
                bare.data.fill_mode = "NONE"
            with evaluated_mesh(context, bare) as mesh:
                if mesh is None or not mesh.edges or mesh.polygons:
                    raise Refusal(f"The curve {curve.name} gives no line to follow. Deselect it.")
                matrix = from_world @ numpy.array(curve.matrix_world)
                self._points = positions(mesh) @ matrix[:3, :3].T + matrix[:3, 3]
                self._edges = indices(mesh.edges, "vertices", 2)

    def write(self, path: Path) -> None:
        with path.open("w", encoding="utf-8") as file:
            write_rows(file, "v %.9g %.9g %.9g", self._points)
            write_rows(file, "l %d %d", self._edges + 1)
