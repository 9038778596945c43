"""Runs inside Blender. Builds a scene, exports it in several ways, and says where Blender shows its vertices.

Each line of places.txt is: seconds (or -1, at rest), an object's name, then x y z of each vertex, in metres with Y up.
"""

import math
import sys
from pathlib import Path
from typing import Any

import bpy  # type: ignore[import]

FOLDER = Path(sys.argv[sys.argv.index("--") + 1])
BONES, LAST_FRAME, FRAMES_PER_SECOND = 6, 12, 24


def material(name: str, textured: bool) -> Any:
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    shader = made.node_tree.nodes["Principled BSDF"]
    shader.inputs["Base Color"].default_value = (0.25, 0.5, 0.75, 1)
    shader.inputs["Roughness"].default_value = 0.3
    shader.inputs["Metallic"].default_value = 0.6
    if textured:
        texture = made.node_tree.nodes.new("ShaderNodeTexImage")
        texture.image = bpy.data.images.new("skin", 4, 4)
        texture.image.filepath_raw = str(FOLDER / "maps" / "my skin.png")
        texture.image.save()
        made.node_tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
    return made


def armature() -> Any:
    bpy.ops.object.armature_add(location=(0.5, 0.2, 0), rotation=(0, 0, 0.4), enter_editmode=True)
    rig = bpy.context.object
    bones = rig.data.edit_bones
    bones.remove(bones[0])
    for i in range(BONES):
        bone = bones.new(f"bone{i}")
        bone.head, bone.tail, bone.roll = (0.05 * i, 0, 0.3 * i), (0.05 * (i + 1), 0, 0.3 * (i + 1)), 0.2 * i
        bone.parent = bones[i - 1] if i else None
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def body(rig: Any) -> Any:
    """Two materials, a weight from every bone on every vertex, and three shapes."""
    bpy.ops.mesh.primitive_uv_sphere_add(segments=8, ring_count=6, location=(0, 0, 1))
    skin = bpy.context.object
    skin.name, skin.data.name, skin.parent, skin["health"] = "body", "body mesh", rig, 7
    bpy.ops.object.shade_smooth()
    for made in (material("skin", True), material("paint", False)):
        skin.data.materials.append(made)
    for face in skin.data.polygons:
        face.material_index = int(face.center.z > 0)
    for i in range(BONES):
        group = skin.vertex_groups.new(name=f"bone{i}")
        for vertex in skin.data.vertices:
            group.add([vertex.index], (1 + (vertex.index + i) % BONES) / 21, "REPLACE")
    skin.modifiers.new("rig", "ARMATURE").object = rig
    skin.shape_key_add(name="Basis")
    for axis, name in enumerate(("wide", "deep", "tall")):
        for point in skin.shape_key_add(name=name, from_mix=False).data:
            point.co[axis] *= 1.5
    skin.data.shape_keys.key_blocks["tall"].value = 0.25
    return skin


def crates() -> Any:
    """Two instances of one mesh, the second mirrored under the first."""
    bpy.ops.mesh.primitive_cube_add(size=0.4, location=(2, 1, 0), rotation=(0.3, 0.2, 0.1))
    first = bpy.context.object
    first.name = "crate"
    second = bpy.data.objects.new("twin", first.data)
    bpy.context.collection.objects.link(second)
    second.parent, second.location, second.scale = first, (1, 0, 0), (-1, 2, 1)
    return first


def animate(rig: Any, skin: Any, crate: Any) -> None:
    for frame in range(LAST_FRAME + 1):
        swing = math.sin(frame / 4)
        for i, bone in enumerate(rig.pose.bones):
            bone.rotation_mode, bone.rotation_euler = "XYZ", (0.3 * swing, 0.1 * i * swing, 0)
            bone.keyframe_insert("rotation_euler", frame=frame)
        crate.location.z, crate.rotation_euler.z = swing, 0.1 + 0.5 * frame
        crate.keyframe_insert("location", frame=frame)
        crate.keyframe_insert("rotation_euler", frame=frame)
        shape = skin.data.shape_keys.key_blocks["deep"]
        shape.value = frame / LAST_FRAME
        shape.keyframe_insert("value", frame=frame)


def write_places(name: str, frames: tuple[int, ...]) -> None:
    with open(FOLDER / name, "w") as places:
        for frame in frames:
            bpy.context.scene.frame_set(max(frame, 0))
            for each in ("body", "crate", "twin"):
                shown = bpy.data.objects[each].evaluated_get(bpy.context.evaluated_depsgraph_get())
                points = [shown.matrix_world @ vertex.co for vertex in shown.data.vertices]
                print(frame / FRAMES_PER_SECOND if frame >= 0 else -1, each,
                      *(f"{p.x} {p.z} {-p.y}" for p in points), file=places)
    bpy.context.scene.frame_set(0)


def export_fbx(name: str, **options: Any) -> None:
    bpy.ops.export_scene.fbx(filepath=str(FOLDER / name), add_leaf_bones=False, use_custom_props=True,
                             bake_anim_use_all_actions=False, bake_anim_use_nla_strips=False,
                             bake_anim_simplify_factor=0, **options)


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end, scene.render.fps = 0, LAST_FRAME, FRAMES_PER_SECOND
    rig = armature()
    skin = body(rig)
    animate(rig, skin, crates())
    bpy.ops.object.camera_add(location=(0, -5, 1), rotation=(math.pi / 2, 0, 0))
    bpy.ops.object.light_add(type="SPOT", location=(0, 0, 4))
    write_places("fbx.txt", (-1, 3, 7, LAST_FRAME))
    export_fbx("plain.fbx", path_mode="RELATIVE")
    export_fbx("z-up.fbx", axis_up="Z", axis_forward="Y", apply_scale_options="FBX_SCALE_ALL", path_mode="COPY",
               embed_textures=True)

    # To Collada, Blender writes no clips of shapes, a wrong bind shape under a moved rig, and the last frame as rest.
    skin.data.shape_keys.animation_data_clear()
    rig.location = rig.rotation_euler = (0, 0, 0)
    write_places("dae.txt", (0, 3, 7, LAST_FRAME))
    bpy.ops.wm.collada_export(filepath=str(FOLDER / "plain.dae"), include_shapekeys=True, triangulate=False)


main()
