"""Runs inside Blender: imports a model, remeshes it with QuadriFlow as a user would, and exports it.

    blender --background --factory-startup --python quadriflow.py -- INPUT OUTPUT.obj QUADS
"""

import sys
from pathlib import Path
from typing import Any

import bpy
import numpy

# Blender 3.4's glTF importer uses a name that Debian's newer numpy has dropped.
setattr(numpy, "bool", bool)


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


def main() -> None:
    source, result, quads = sys.argv[-3:]
    model = import_as_one_object(Path(source))
    weld(model)
    if not quadriflow(model, int(quads)):
        model.data.remesh_voxel_size = model.dimensions.length / 300
        bpy.ops.object.voxel_remesh()
        if not quadriflow(model, int(quads)):
            raise RuntimeError("QuadriFlow declined the mesh, even after a voxel remesh.")
    bpy.ops.wm.obj_export(filepath=result, export_materials=False, export_normals=False, export_uv=False)


main()
