"""Retopologize: an object's evaluated mesh goes out, and quads come back in its place."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any, Callable

import bpy
import numpy

from . import glb, vix
from .baked_material import Maps, baked_material
from .deformation import Deformation
from .evaluation import evaluated_mesh, stand_in
from .guides import Guide
from .mesh_arrays import make_mesh, positions
from .source_mesh import SourceMesh, unit
from .task import Refusal, Request, Task, job_space
from .wavefront import read_obj, slot_of

# These move or use a mesh over time, and need nothing of its topology.
STAYING = {"ARMATURE", "CLOTH", "SOFT_BODY", "COLLISION", "PARTICLE_SYSTEM", "DYNAMIC_PAINT", "FLUID"}
JOB_AXES = {"x": "x", "y": "z", "z": "y"}


def stays(modifier: Any) -> bool:
    """Any other modifier is baked into the result."""
    return modifier.type in STAYING or not modifier.show_viewport


class Retopology(Task):
    def __init__(self, context: Any, objects: list[Any], settings: dict[str, Any]) -> None:
        super().__init__(objects)
        item = objects[0]
        self._settings = dict(settings)
        self._space = job_space(item)
        self._strength = self._settings.pop("guide")
        self._mask = self._settings.get("density_mask")
        if self._mask and self._mask not in item.vertex_groups:
            raise Refusal(f"{item.name} has no vertex group '{self._mask}' to use as the density mask.")
        from_world = numpy.identity(4)
        from_world[:3] = self._space @ numpy.linalg.inv(numpy.array(item.matrix_world))[:3]
        self._guides = [Guide(context, each, from_world) for each in context.selected_objects if each.type == "CURVE"]
        self._capture(context, item)
        if len(item.data.uv_layers) > 1:
            self.warnings.append(f"It had {len(item.data.uv_layers)} UV maps, and the new mesh has one.")
        if axis := self._settings.get("symmetry"):
            along = self._source.positions[:, "xyz".index(axis)]
            if along.min() > 0 or along.max() < 0:
                raise Refusal(f"{item.name} lies to one side of its origin in {axis.upper()}, so it can't be mirrored "
                              "there. Use Object > Set Origin.")

    def _capture(self, context: Any, item: Any) -> None:
        """At rest: with no pose, and in the first shape key."""
        keys = item.data.shape_keys
        as_shown = not item.data.is_editmode and not keys and not any(each.type in STAYING for each in item.modifiers)
        with nullcontext(item) if as_shown else stand_in(context, item) as resting:
            if not as_shown:
                for modifier in filter(stays, resting.modifiers):
                    modifier.show_viewport = False
                resting.show_only_shape_key, resting.active_shape_key_index = True, 0
                for key in resting.data.shape_keys.key_blocks if keys else ():
                    key.mute, key.vertex_group = False, ""
            with evaluated_mesh(context, resting, all_layers=not all(map(stays, item.modifiers))) as mesh:
                if not mesh.polygons:
                    raise Refusal(f"{item.name} has no faces.")
                self._source = SourceMesh(item, mesh, self.warnings)
                self._deformation = Deformation(item, mesh)
            for index, key in enumerate(keys.key_blocks if keys else ()):
                resting.active_shape_key_index = index
                with evaluated_mesh(context, resting) as mesh:
                    if len(mesh.vertices) == len(self._source.positions):
                        self._deformation.offsets[index] = positions(mesh) - self._source.positions
                    else:
                        self.warnings.append(f"The shape key '{key.name}' is left out: under it, the modifiers make "
                                             "another number of vertices.")

    def write(self, folder: Path) -> Request:
        settings: dict[str, Any] = {**self._settings, "format": ["obj", "glb"]}
        density = None
        if self._mask:
            density = self._deformation.group(self._deformation.groups.index(self._mask))
            settings["density_mask"] = "_DENSITY"
        if "symmetry" in settings:
            settings["symmetry"] = JOB_AXES[settings["symmetry"]]
        for index, guide in enumerate(self._guides):
            guide.write(path := folder / f"guide{index + 1}.obj")
            settings.setdefault("guide", []).append((path, self._strength))
        model = folder / f"{self.file_stem}.glb"
        self._source.write(model, self._space, self._deformation.targets(self._space), density)
        return Request("retopo", model, settings)

    def read(self, job: vix.Job, folder: Path) -> None:
        """The OBJ has the quads, and the GLB has all else."""
        self._result = glb.Reader(job.bytes("glb"))
        self._polygons, self._materials = read_obj(job.bytes("obj"))
        self._deformation.read(self._result, self._polygons.positions, self._space)
        self._polygons.positions = self._polygons.positions @ numpy.linalg.inv(self._space.astype(float)).T
        if self._polygons.normals is not None:
            self._polygons.normals = unit(self._polygons.normals @ self._space)

    def _bakes(self) -> bool:
        unwrap, bake = self._settings.get("unwrap"), self._settings.get("bake")
        keeps_textures = self._settings.get("keep_uv_seams") and self._source.uvs and unwrap != "always"
        return unwrap != "never" and bake != "none" and not (keeps_textures and bake is None)

    def _material(self, name: str, maps: Maps) -> Any:
        look = self._source.looks[slot_of(name)]
        original = look.handle and look.handle.find(bpy.data.materials)
        if not self._bakes():
            return original
        baked = next(each for each in self._result.json["materials"] if each["name"] == name)
        material = baked_material(original, baked, maps, look.procedural, self.warnings)
        if original:
            self.successors.append((original, material))
        return material

    def prepare(self, objects: list[Any]) -> Callable[[], None]:
        old = objects[0].data
        mesh = make_mesh(old.name, self._polygons, next(iter(self._source.uvs), "UVMap"), self._source.colour_name)
        maps = Maps(self._result, objects[0].name)
        materials = [self._material(name, maps) for name in self._materials]
        for material in materials if any(materials) else ():
            mesh.materials.append(material)
        for key, value in old.items():
            mesh[key] = value
        return lambda: self._swap(objects, mesh)

    def _swap(self, objects: list[Any], mesh: Any) -> None:
        first, old = objects[0], objects[0].data
        groups = [(each.name, each.lock_weight) for each in first.vertex_groups]
        active_group, active_key = first.vertex_groups.active_index, first.active_shape_key_index
        for item in objects:
            item.data = mesh
            for slot in item.material_slots:
                slot.link = "DATA"
            for modifier in [each for each in item.modifiers if not stays(each)]:
                item.modifiers.remove(modifier)
        self._deformation.restore(first, groups, old.shape_keys, self.warnings)
        first.vertex_groups.active_index, first.active_shape_key_index = max(active_group, 0), active_key
        if old.users == 0:
            name = old.name
            bpy.data.meshes.remove(old)
            mesh.name = name
