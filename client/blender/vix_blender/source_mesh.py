"""An evaluated mesh and its look, copied out of Blender and then written as a GLB."""

from pathlib import Path
from typing import Any, Iterable, Optional

import numpy

from . import glb
from .mesh_arrays import Array, column, corner_normals, corner_vertices, indices, positions, uvs
from .pictures import Picture
from .source_look import Look


def _split(vertices: Array, count: int, layers: list[Array]) -> tuple[Array, Array]:
    """glTF has values only at vertices. Gives a corner for each of its vertices, and its vertex for each corner.

    Sorting all corners would take most of the export's time. Instead each round lets one corner of each vertex speak
    for those that equal it. Few are left after a round or two, unless the mesh is flat-shaded and none are equal.
    """
    numbers = numpy.empty(len(vertices), numpy.int32)
    waiting = numpy.arange(len(vertices), dtype=numpy.int32)
    speakers: list[Array] = []
    for _ in range(2):
        speaker = numpy.full(count, -1, numpy.int32)
        at = vertices[waiting]
        speaker[at] = waiting
        equal, theirs = numpy.ones(len(waiting), bool), speaker[at]
        for layer in layers:
            rows = layer.view(f"V{layer.itemsize * layer.shape[1]}").ravel()
            equal &= rows[waiting] == rows[theirs]
        number = numpy.cumsum(speaker >= 0, dtype=numpy.int32) + (sum(map(len, speakers)) - 1)
        numbers[waiting] = number[at]
        speakers.append(speaker[speaker >= 0])
        waiting = waiting[~equal]
    numbers[waiting] = sum(map(len, speakers)) + numpy.arange(len(waiting))
    return numpy.concatenate([*speakers, waiting]), numbers


class SourceMesh:
    def __init__(self, item: Any, mesh: Any, warnings: list[str]) -> None:
        mesh.calc_loop_triangles()
        self.positions = positions(mesh)
        self._vertices = corner_vertices(mesh)
        self._triangles = indices(mesh.loop_triangles, "loops", 3)
        self._normals = corner_normals(mesh)
        materials = list(mesh.materials) or [None]
        for index, slot in enumerate(item.material_slots):
            if slot.link == "OBJECT" and index < len(materials):
                materials[index] = slot.material
        slots = indices(mesh.polygons, "material_index").clip(0, len(materials) - 1)
        self._slots = numpy.repeat(slots, indices(mesh.polygons, "loop_total"))  # For each corner.
        shared: dict[Any, Picture] = {}
        self.looks = {slot: Look(materials[slot] and materials[slot].original, warnings, shared)
                      for slot in numpy.flatnonzero(numpy.bincount(slots)).tolist()}
        self._read_uvs(mesh)
        self._read_colours(mesh)

    def _read_uvs(self, mesh: Any) -> None:
        """The map that renders comes first, then any other that an image is laid by."""
        wanted = [each.name for each in mesh.uv_layers if each.active_render]
        wanted += [place.layer for look in self.looks.values() for _, place, _ in look.textures.values()]
        self.uvs = {name: uvs(mesh.uv_layers[name]) for name in dict.fromkeys(wanted) if name in mesh.uv_layers}

    def _read_colours(self, mesh: Any) -> None:
        layers = mesh.color_attributes
        default = layers[layers.render_color_index] if 0 <= layers.render_color_index < len(layers) else None
        self.colour_name = "Color"
        self._colours: dict[str, tuple[Array, bool]] = {}  # The values, and whether they are for corners.
        for name in dict.fromkeys(look.attribute for look in self.looks.values()):
            if name is not None and (layer := layers.get(name) if name else default or next(iter(layers), None)):
                self._colours[name] = column(layer.data, "color", numpy.float32, 4), layer.domain == "CORNER"
                self.colour_name = layer.name
        for look in self.looks.values():
            if look.handle is None and "" in self._colours:
                look.whiten()

    def _corner_colours(self) -> Optional[Array]:
        if not self._colours:
            return None
        colours = numpy.ones((len(self._vertices), 4), numpy.float32)
        for name, (values, for_corners) in self._colours.items():
            shown = numpy.isin(self._slots, [slot for slot, look in self.looks.items() if look.attribute == name])
            colours[shown] = values[shown if for_corners else self._vertices[shown]]
        return colours.clip(0, 1)

    def write(self, path: Path, space: Array, targets: Iterable[Array], density: Optional[Array]) -> None:
        layers = {"NORMAL": self._normals} | {f"TEXCOORD_{index}": each for index, each in enumerate(self.uvs.values())}
        if (colours := self._corner_colours()) is not None:
            layers["COLOR_0"] = colours
        corners, numbers = _split(self._vertices, len(self.positions), list(layers.values()))
        vertices = self._vertices[corners]
        values = {name: each[corners] for name, each in layers.items()}
        values["POSITION"] = (self.positions @ space.T)[vertices]
        values["NORMAL"] = unit(values["NORMAL"] @ numpy.linalg.inv(space))
        for index in range(len(self.uvs)):
            values[f"TEXCOORD_{index}"][:, 1] = 1 - values[f"TEXCOORD_{index}"][:, 1]
        if density is not None:
            values["_DENSITY"] = density[vertices]

        file = glb.Writer()
        shared: dict[str, Any] = {"attributes": {name: file.accessor(each) for name, each in values.items()}}
        if written := [{"POSITION": file.accessor(each[vertices], sparse=True)} for each in targets]:
            shared["targets"] = written
        images: dict[Picture, int] = {}
        uv_numbers = {name: index for index, name in enumerate(self.uvs)}
        slots = self._slots[self._triangles[:, 0]]
        file.add("meshes", {"primitives": [
            {**shared, "indices": file.accessor(numbers[self._triangles[slots == slot]].ravel()),
             "material": look.write(file, f"m{slot}", uv_numbers, images)} for slot, look in self.looks.items()]})
        file.save(path)


def unit(vectors: Array) -> Array:
    lengths = numpy.sqrt(numpy.einsum("ij,ij->i", vectors, vectors))
    scaled: Array = vectors / numpy.where(lengths > 0, lengths, 1)[:, None]
    return scaled
