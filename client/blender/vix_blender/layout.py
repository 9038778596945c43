"""Unwrap and Repack: the mesh's own polygons go out, and only their coordinates and images come back."""

from pathlib import Path
from typing import Any, Callable, NamedTuple

import numpy

from . import pictures, vix
from .evaluation import own_mesh
from .mesh_arrays import Array, Polygons, corner_vertices, indices, positions, uvs
from .node_tracing import is_painted, is_sendable, placing, upstream, uv_layer_of
from .task import Refusal, Request, Task, job_space
from .wavefront import read_maps, read_obj, slot_of, write_obj


class Moving(NamedTuple):
    """An image node whose image must follow the coordinates."""

    node: str
    keyword: str  # In the .mtl.
    options: str
    srgb: bool
    picture: pictures.Picture


def _face_keys(polygons: Polygons) -> Array:
    """A hash of where each face's corners lie, in their order."""
    bits = (polygons.positions.astype(numpy.float32) + 0).view(numpy.uint32).astype(numpy.uint64)
    keys = (numpy.arange(len(polygons.vertices)) - numpy.repeat(polygons.starts, polygons.sizes)).astype(numpy.uint64)
    for axis in range(3):
        keys = (keys ^ (bits[polygons.vertices, axis] << numpy.uint64(16))) * numpy.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> numpy.uint64(29)
    sums: Array = numpy.add.reduceat(keys, polygons.starts)
    return sums


def _matching_faces(sent: Polygons, received: Polygons, slots: Array) -> Array:
    """For each face that was sent, which one it is of those received. OBJ keeps neither their order nor vertices'."""
    ours, theirs = _face_keys(sent), _face_keys(received)
    our_order, their_order = numpy.lexsort((sent.materials, ours)), numpy.lexsort((slots, theirs))
    if not numpy.array_equal(ours[our_order], theirs[their_order]):
        raise Refusal("The result's faces are not those of the mesh. Mesh > Clean Up > Degenerate Dissolve may help.")
    matches: Array = numpy.empty_like(our_order)
    matches[our_order] = their_order
    return matches


class Layout(Task):
    def __init__(self, kind: str, objects: list[Any], settings: dict[str, Any]) -> None:
        super().__init__(objects)
        with own_mesh(objects[0]) as mesh:
            self._capture(kind, objects[0], mesh)
        self._kind, self._settings = kind, settings

    def _capture(self, kind: str, item: Any, mesh: Any) -> None:
        layer = mesh.uv_layers.active
        if not mesh.polygons:
            raise Refusal(f"{item.name} has no faces.")
        if kind == "pack" and layer is None:
            raise Refusal(f"{item.name} has no UV map to repack. Unwrap it first.")
        slots = indices(mesh.polygons, "material_index").clip(0, max(len(item.material_slots) - 1, 0))
        self._sent = Polygons(positions(mesh) @ job_space(item).T, indices(mesh.polygons, "loop_total"),
                              slots, corner_vertices(mesh), layer and uvs(layer))
        self._layer = mesh.uv_layers.active_index
        names = {layer.name, *[""] * layer.active_render} if layer else set()
        self._pictures: dict[Any, pictures.Picture] = {}
        materials = [each.material for each in item.material_slots] or [None]
        self._moving = {slot: self._moving_images(materials[slot], names) for slot in numpy.unique(slots).tolist()}

    def _moving_images(self, material: Any, layer_names: set[str]) -> list[Moving]:
        nodes = material.node_tree.nodes if material and material.use_nodes and layer_names else []
        normal_maps = set(upstream(*(each.inputs["Color"] for each in nodes
                                     if each.type == "NORMAL_MAP" and each.space == "TANGENT")))
        moving: list[Moving] = []
        for node in filter(is_painted, nodes):
            if node.type != "GROUP" and (node.type != "TEX_IMAGE" or uv_layer_of(node) not in layer_names):
                continue
            place = placing(node) if is_sendable(node) else None
            if place is None or place.turn:
                self.warnings.append(f"In the material '{material.name}', Vix can't move the image of the node "
                                     f"'{node.label or node.name}', so it no longer fits.")
                continue
            srgb = pictures.holds_colours(node.image)
            # Vix redraws any `map_`, and tells its content by its name.
            keyword = f"map_{'normal' if node in normal_maps else 'color' if srgb else 'data'}{len(moving)}"
            if node.image.name_full not in self._pictures:
                self._pictures[node.image.name_full] = pictures.picture(node.image, srgb)
            options = "-s {} {} 1 -o {} {} 0".format(*place.scale, *place.offset)
            options += " -clamp on" * (node.extension in ("EXTEND", "CLIP"))
            moving.append(Moving(node.name, keyword, options, srgb, self._pictures[node.image.name_full]))
        return moving

    def write(self, folder: Path) -> Request:
        files = {}
        for index, picture in enumerate(self._pictures.values()):
            data = picture()
            files[picture] = f"image{index}.{'png' if data.startswith(pictures.PNG) else 'jpg'}"
            (folder / files[picture]).write_bytes(data)
        (folder / "library.mtl").write_text("".join(
            f"newmtl m{slot}\n" + "".join(f"{each.keyword} {each.options} {files[each.picture]}\n" for each in moving)
            for slot, moving in self._moving.items()), encoding="utf-8")
        model = folder / f"{self.file_stem}.obj"
        write_obj(model, self._sent, "library.mtl")
        return Request(self._kind, model, {**self._settings, "format": "obj"})

    def read(self, job: vix.Job, folder: Path) -> None:
        job.save(path := folder / "result" / "result.obj")
        received, self._names = read_obj(path.read_bytes())
        assert received.uvs is not None
        slots = numpy.array([slot_of(each) for each in self._names])
        faces = _matching_faces(self._sent, received, slots[received.materials])
        shifts = numpy.repeat(received.starts[faces] - self._sent.starts, self._sent.sizes)
        self._uvs = received.uvs[numpy.arange(len(shifts)) + shifts].astype(numpy.float32)
        self._face_names = received.materials[faces]
        self._maps = read_maps(path.with_suffix(".mtl"))
        self._files = {file: file.read_bytes() for maps in self._maps.values() for file in maps.values()}

    def _moved_material(self, original: Any, name: str, images: dict[Path, Any]) -> Any:
        """A copy, since other meshes may still need the old images."""
        material = original.copy()
        self.successors.append((original, material))
        for moving in self._moving[slot_of(name)]:
            node, file = material.node_tree.nodes.get(moving.node), self._maps[name][moving.keyword]
            if node is None or node.image is None:
                continue
            if file not in images:
                images[file] = pictures.make_image(node.image.name, self._files[file], moving.srgb)
            node.image = images[file]
            if any(each.type == "MAPPING" for each in upstream(node.inputs["Vector"])):  # It is drawn in now.
                layer = material.node_tree.nodes.new("ShaderNodeUVMap")
                layer.uv_map, layer.location = uv_layer_of(node) or "", (node.location.x - 200, node.location.y - 200)
                material.node_tree.links.new(layer.outputs[0], node.inputs["Vector"])
        return material

    def prepare(self, objects: list[Any]) -> Callable[[], None]:
        slots = objects[0].material_slots
        images: dict[Path, Any] = {}
        moved = {index: self._moved_material(slots[slot_of(name)].material, name, images)
                 for index, name in enumerate(self._names)
                 if self._moving[slot_of(name)] and slots[slot_of(name)].material}
        return lambda: self._apply(objects, moved)

    def _apply(self, objects: list[Any], moved: dict[int, Any]) -> None:
        mesh = objects[0].data
        layer = mesh.uv_layers[self._layer] if mesh.uv_layers else mesh.uv_layers.new()
        layer.data.foreach_set("uv", self._uvs.ravel())
        taken = set()
        for index, material in moved.items():
            slot = slot_of(self._names[index])
            if slot in taken:  # Another UDIM tile, with images of its own.
                mesh.materials.append(material)
                slots = indices(mesh.polygons, "material_index")
                slots[self._face_names == index] = len(mesh.materials) - 1
                mesh.polygons.foreach_set("material_index", slots)
            else:
                taken.add(slot)
                original = objects[0].material_slots[slot].material
                for item in objects:
                    if item.material_slots[slot].material == original:
                        item.material_slots[slot].material = material
        mesh.update()
