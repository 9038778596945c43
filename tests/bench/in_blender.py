"""Runs inside Blender: does one of the benchmark's jobs as a user would.

    blender --background --factory-startup --python in_blender.py -- JOB INPUT OUTPUT SHARP QUADS RESOLUTION MARGIN

`retopo` is QuadriFlow, `unwrap` Smart UV Project, and `pack` Pack Islands; each writes an OBJ. `whole` remeshes,
unwraps, bakes colour and normals with Cycles, and writes a GLB.
"""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
import numpy
from mathutils import Matrix

# Blender 3.4's glTF importer uses a name that Debian's newer numpy has dropped.
setattr(numpy, "bool", bool)

JOB, SOURCE, RESULT = sys.argv[-7:-4]
SHARP, QUADS, RESOLUTION, MARGIN = map(int, sys.argv[-4:])
SHADER = "Principled BSDF"
ROOMY_SIZE = 1000


def import_as_one_object(path: Path) -> Any:
    importers = {".obj": bpy.ops.wm.obj_import, ".ply": bpy.ops.import_mesh.ply, ".stl": bpy.ops.import_mesh.stl,
                 ".glb": bpy.ops.import_scene.gltf}
    bpy.ops.wm.read_factory_settings(use_empty=True)
    importers[path.suffix.lower()](filepath=str(path))
    for item in bpy.data.objects:
        item.select_set(item.type == "MESH")
    bpy.context.view_layer.objects.active = bpy.context.selected_objects[0]
    bpy.ops.object.join()
    return bpy.context.active_object


@contextlib.contextmanager
def editing_all() -> Iterator[None]:
    bpy.ops.object.editmode_toggle()
    bpy.ops.mesh.select_all(action="SELECT")
    yield
    bpy.ops.object.editmode_toggle()


def quadriflow(model: Any) -> bool:
    """False if it declined or gave up. Neither is an error to Blender, which then leaves the mesh as it was."""
    before = len(model.data.vertices), len(model.data.polygons)
    bpy.ops.object.quadriflow_remesh(target_faces=QUADS, use_mesh_symmetry=False, use_preserve_sharp=bool(SHARP))
    return before != (len(model.data.vertices), len(model.data.polygons))


def remesh(model: Any) -> None:
    with editing_all():
        bpy.ops.mesh.remove_doubles(threshold=1e-6 * model.dimensions.length)
    # QuadriFlow declines a mesh that is not manifold, and one with an edge under 0.0001 long at any scale.
    scale = ROOMY_SIZE / model.dimensions.length
    model.data.transform(Matrix.Scale(scale, 4))
    if not quadriflow(model):
        model.data.remesh_voxel_size = ROOMY_SIZE / 300
        bpy.ops.object.voxel_remesh()
        if not quadriflow(model):
            raise RuntimeError("QuadriFlow declined the mesh, even after a voxel remesh.")
    model.data.transform(Matrix.Scale(1 / scale, 4))


def unwrap(_: Any) -> None:
    with editing_all():
        bpy.ops.uv.smart_project(margin_method="FRACTION", island_margin=MARGIN / 2 / RESOLUTION)


def pack(_: Any) -> None:
    with editing_all():
        bpy.ops.uv.select_all(action="SELECT")
        bpy.ops.uv.pack_islands(margin_method="FRACTION", margin=MARGIN / 2 / RESOLUTION)


def sole_material(model: Any) -> Any:
    material = bpy.data.materials.new(model.name)
    material.use_nodes = True
    model.data.materials.clear()
    model.data.materials.append(material)
    return material.node_tree


def show_colour(model: Any) -> bool:
    """Makes its base colour what a diffuse bake sees, which is black on a metal. False if it has none."""
    if model.data.color_attributes:
        tree = sole_material(model)
        colours = tree.nodes.new("ShaderNodeVertexColor")
        tree.links.new(colours.outputs["Color"], tree.nodes[SHADER].inputs["Base Color"])
    trees = [each.node_tree for each in model.data.materials if each and each.node_tree]
    for tree in (each for each in trees if SHADER in each.nodes):
        metallic = tree.nodes[SHADER].inputs["Metallic"]
        metallic.default_value = 0
        for link in metallic.links:
            tree.links.remove(link)
    return len(trees) > 1 or any(tree.links[1:] for tree in trees)


def bake_map(tree: Any, kind: str, reach: float) -> Any:
    node = tree.nodes.active = tree.nodes.new("ShaderNodeTexImage")
    node.image = bpy.data.images.new(kind, RESOLUTION, RESOLUTION, is_data=kind == "NORMAL")
    bpy.ops.object.bake(type=kind, pass_filter={"COLOR"}, use_selected_to_active=True, cage_extrusion=reach)
    return node.outputs["Color"]


def bake(low: Any, high: Any) -> None:
    high.select_set(not high.data.has_custom_normals)
    bpy.ops.object.shade_smooth()
    high.select_set(True)
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 1  # The fastest, with no antialiasing.
    scene.cycles.use_denoising = False

    tree, reach = sole_material(low), 0.01 * high.dimensions.length
    colour = bake_map(tree, "DIFFUSE", reach) if show_colour(high) else None
    decoder = tree.nodes.new("ShaderNodeNormalMap")
    tree.links.new(bake_map(tree, "NORMAL", reach), decoder.inputs["Color"])
    tree.links.new(decoder.outputs["Normal"], tree.nodes[SHADER].inputs["Normal"])
    if colour:
        tree.links.new(colour, tree.nodes[SHADER].inputs["Base Color"])
    high.select_set(False)


def main() -> None:
    source = import_as_one_object(Path(SOURCE))
    if JOB != "whole":
        {"retopo": remesh, "unwrap": unwrap, "pack": pack}[JOB](source)
        bpy.ops.wm.obj_export(filepath=RESULT, export_materials=False, export_normals=False, export_uv=JOB != "retopo")
        return
    bpy.ops.object.duplicate()
    low = bpy.context.active_object
    remesh(low)
    unwrap(low)
    bake(low, source)
    # Only the importers of OBJ and glTF turn a model to Blender's axes.
    bpy.ops.export_scene.gltf(filepath=RESULT, use_selection=True, export_tangents=True, export_colors=False,
                              export_yup=SOURCE.lower().endswith((".obj", ".glb")))


main()
