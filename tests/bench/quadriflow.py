"""Runs inside Blender: imports a model, remeshes it with QuadriFlow as a user would, and exports it.

    blender --background --factory-startup --python quadriflow.py -- INPUT OUTPUT QUADS

An OUTPUT.obj gets the bare quads. For an OUTPUT.glb it also unwraps them, and bakes colour and normals with Cycles.
"""

import sys
from pathlib import Path
from typing import Any

import bpy
import numpy

# Blender 3.4's glTF importer uses a name that Debian's newer numpy has dropped.
setattr(numpy, "bool", bool)

RESOLUTION, MARGIN = 2048, 4
SHADER = "Principled BSDF"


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


def weld(model: Any) -> None:
    bpy.ops.object.editmode_toggle()
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.remove_doubles(threshold=1e-6 * model.dimensions.length)
    bpy.ops.object.editmode_toggle()


def quadriflow(model: Any, quads: int) -> bool:
    """False if it declined, which it does without an error on a mesh that is not manifold."""
    bpy.ops.object.quadriflow_remesh(target_faces=quads, use_mesh_symmetry=False)
    return all(face.loop_total == 4 for face in model.data.polygons)


def unwrap() -> None:
    bpy.ops.object.editmode_toggle()
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.uv.smart_project(margin_method="FRACTION", island_margin=MARGIN / 2 / RESOLUTION)
    bpy.ops.object.editmode_toggle()


def sole_material(model: Any) -> Any:
    material = bpy.data.materials.new(model.name)
    material.use_nodes = True
    model.data.materials.clear()
    model.data.materials.append(material)
    return material.node_tree


def bake(low: Any, high: Any) -> None:
    if high.data.color_attributes:
        tree = sole_material(high)
        colours = tree.nodes.new("ShaderNodeVertexColor")
        tree.links.new(colours.outputs["Color"], tree.nodes[SHADER].inputs["Base Color"])
    high.select_set(True)
    bpy.ops.object.shade_smooth()
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 1  # The fastest, with no antialiasing.
    scene.cycles.use_denoising = False

    tree = sole_material(low)
    colour, normal = tree.nodes.new("ShaderNodeTexImage"), tree.nodes.new("ShaderNodeTexImage")
    for node, kind in ((colour, "DIFFUSE"), (normal, "NORMAL")):
        node.image = bpy.data.images.new(kind, RESOLUTION, RESOLUTION, is_data=node is normal)
        tree.nodes.active = node
        bpy.ops.object.bake(type=kind, pass_filter={"COLOR"}, use_selected_to_active=True,
                            cage_extrusion=0.01 * high.dimensions.length)
    decoder = tree.nodes.new("ShaderNodeNormalMap")
    for start, end in ((colour, tree.nodes[SHADER].inputs["Base Color"]), (normal, decoder.inputs["Color"]),
                       (decoder, tree.nodes[SHADER].inputs["Normal"])):
        tree.links.new(start.outputs[0], end)
    high.select_set(False)


def main() -> None:
    source, result, quads = sys.argv[-3:]
    original = model = import_as_one_object(Path(source))
    if result.endswith(".glb"):
        bpy.ops.object.duplicate()
        model = bpy.context.active_object
    weld(model)
    if not quadriflow(model, int(quads)):
        model.data.remesh_voxel_size = model.dimensions.length / 300
        bpy.ops.object.voxel_remesh()
        if not quadriflow(model, int(quads)):
            raise RuntimeError("QuadriFlow declined the mesh, even after a voxel remesh.")
    if model is original:
        bpy.ops.wm.obj_export(filepath=result, export_materials=False, export_normals=False, export_uv=False)
        return
    unwrap()
    bake(model, original)
    bpy.ops.export_scene.gltf(filepath=result, use_selection=True, export_tangents=True)


main()
