"""Scenes for the tests, and ways to measure them that share nothing with the add-on."""

import json
import math
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy
from mathutils import Vector
from mathutils.bvhtree import BVHTree

Array = numpy.ndarray[Any, Any]

VIXCLIENT = str(Path(os.environ["VIX_PROGRAMS"], "vixclient"))
PICTURES = Path(os.environ["VIX_PICTURES"])
WORD = os.environ["VIX_TEST_WORD"]
IS_EXTENSION = bpy.app.version >= (4, 2)  # What Install from Disk makes of a zip with a manifest.
MODULE = "bl_ext.user_default.vix_blender" if IS_EXTENSION else "vix_blender"


def install() -> None:
    path = str(Path("vix_blender.zip").resolve())
    if IS_EXTENSION:
        bpy.ops.extensions.package_install_files(filepath=path, repo="user_default", enable_on_install=True)
    else:
        bpy.ops.preferences.addon_install(filepath=path)
        bpy.ops.preferences.addon_enable(module=MODULE)
    preferences().vixclient = VIXCLIENT


def preferences() -> Any:
    return bpy.context.preferences.addons[MODULE].preferences


def status() -> Any:
    return sys.modules[MODULE].operators.status


def messages(level: str) -> str:
    return "\n".join(text for each, text in status().messages if each == level)


def vixclient(*arguments: str) -> Any:
    return json.loads(subprocess.run([VIXCLIENT, *arguments, "--json"], capture_output=True, check=True).stdout)


def clear() -> Any:
    """Empties the scene, and returns its settings, made small."""
    data = bpy.data
    data.batch_remove([*data.objects, *data.meshes, *data.curves, *data.materials, *data.images, *data.libraries])
    settings = bpy.context.scene.vix
    for name in list(settings.bl_rna.properties.keys())[2:]:
        settings.property_unset(name)
    settings.quads, settings.resolution = 400, 256
    return settings


def add(name: str, data: Any) -> Any:
    item = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(item)
    return item


def select(*objects: Any) -> None:
    bpy.context.view_layer.update()
    for item in bpy.context.scene.objects:
        item.select_set(item in objects)
    bpy.context.view_layer.objects.active = objects[0]


def pear(name: str = "Pear", segments: int = 32) -> Any:
    """Quads and triangles with coordinates. It is symmetric in y alone, so a turn or a flip of it shows."""
    rings = segments // 2

    def point(column: int, row: int) -> tuple[float, float, float]:
        around, z = math.tau * column / segments, -math.cos(math.pi * row / rings)
        radius = math.sqrt(1 - z * z) * (1 - 0.3 * z)
        return radius * math.cos(around) + 0.3 * z * z, 0.8 * radius * math.sin(around), 1.3 * z

    # Blender's own sphere comes in another order each time.
    cells = [[(column, row), (column + 1, row), (column + 1, row + 1), (column, row + 1)]
             for row in range(rings) for column in range(segments)]
    faces = [{point(column % segments, row): (column / segments, row / rings) for column, row in cell}
             for cell in cells]
    numbers = {each: index for index, each in enumerate(dict.fromkeys(each for face in faces for each in face))}
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(list(numbers), [], [[numbers[each] for each in face] for face in faces])
    mesh.polygons.foreach_set("use_smooth", [True] * len(faces))
    mesh.uv_layers.new(name="Paint").data.foreach_set("uv", [x for face in faces for uv in face.values() for x in uv])
    return add(name, mesh)


def image(name: str, paint: Any, data: bool = False) -> Any:
    """`paint` gives red, green and blue for arrays of u and v."""
    u, v = numpy.meshgrid(*[(numpy.arange(64) + 0.5) / 64] * 2)
    made = bpy.data.images.new(name, 64, 64, is_data=data)
    made.pixels = numpy.dstack(numpy.broadcast_arrays(*paint(u, v), u * 0 + 1)).ravel().tolist()
    return made


def dress(item: Any, name: str = "Skin") -> Any:
    """Adds a material with a packed colour map, mapped and tinted, and unsaved maps of roughness and normals."""
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    shader = nodes["Principled BSDF"]
    colour, rough, bumps = (nodes.new("ShaderNodeTexImage") for _ in range(3))
    colour.image = image("../colour", lambda u, v: (0.5 + 0.4 * numpy.sin(u * 2 * numpy.pi), v, 0.9 - 0.8 * (v > 0.5)))
    colour.image.pack()
    rough.image = image("rough", lambda u, v: (0.2 + 0.7 * v,) * 3, data=True)
    bumps.image = image("bumps", lambda u, v: (0.5 + 0.25 * numpy.sin(u * 6 * numpy.pi), 0.7, 0.9), data=True)
    coordinates, mapping, tint, normals = (nodes.new("ShaderNode" + each)
                                           for each in ("TexCoord", "Mapping", "MixRGB", "NormalMap"))
    mapping.inputs["Scale"].default_value, mapping.inputs["Location"].default_value = (2, 0.7, 1), (0.1, 0.2, 0)
    tint.blend_type, tint.inputs[0].default_value, tint.inputs[2].default_value = "MULTIPLY", 1, (1, 0.8, 0.6, 1)
    for source, socket in ((coordinates.outputs["UV"], mapping.inputs[0]), (mapping.outputs[0], colour.inputs[0]),
                           (mapping.outputs[0], rough.inputs[0]),
                           (colour.outputs[0], tint.inputs[1]), (tint.outputs[0], shader.inputs["Base Color"]),
                           (rough.outputs[0], shader.inputs["Roughness"]), (bumps.outputs[0], normals.inputs["Color"]),
                           (normals.outputs[0], shader.inputs["Normal"])):
        link(source, socket)
    shader.inputs["IOR"].default_value = 1.25
    item.data.materials.append(material)
    return material


def shown(item: Any) -> tuple[Array, list[tuple[int, ...]]]:
    """The vertices in the world, and the faces, with all modifiers."""
    evaluated = item.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return (numpy.array([evaluated.matrix_world @ each.co for each in evaluated.data.vertices]),
            [tuple(each.vertices) for each in evaluated.data.polygons])


def distance(first: tuple[Array, Any], second: tuple[Array, Any]) -> float:
    """The farthest that a vertex of either lies from the other, as a share of the diagonal."""
    worst = 0.0
    for (points, _), (others, faces) in ((first, second), (second, first)):
        tree = BVHTree.FromPolygons(others.tolist(), faces)
        worst = max(worst, *(tree.find_nearest(Vector(each))[3] for each in points))
    return worst / float(numpy.linalg.norm(numpy.ptp(first[0], axis=0)))


def uvs(item: Any, layer: int = 0) -> list[tuple[float, ...]]:
    return [tuple(each.uv) for each in item.data.uv_layers[layer].data]


def record() -> Any:
    """All that an operator might change, or leave behind."""
    def of_object(item: Any) -> Any:
        mesh = item.data
        return (mesh.name, [tuple(each.co) for each in mesh.vertices], [tuple(each.vertices) for each in mesh.polygons],
                [uvs(item, each) for each in range(len(mesh.uv_layers))], [each.name for each in item.material_slots],
                [(each.type, each.show_viewport) for each in item.modifiers], item.vertex_groups.keys())

    return ({each.name: each.type == "MESH" and of_object(each) for each in bpy.data.objects},
            [getattr(bpy.data, kind).keys() for kind in ("meshes", "materials", "images", "curves", "shape_keys")])


def render(name: str, *more: str) -> dict[str, Array]:
    """What Cycles sees of the mesh from the front: its shader's colour, roughness, normal and `more`, unlit."""
    scene = bpy.context.scene
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
    scene.render.resolution_x = scene.render.resolution_y = 128
    scene.render.film_transparent, scene.render.image_settings.file_format = True, "OPEN_EXR"
    scene.camera = camera = add("Camera", bpy.data.cameras.new("Camera"))
    camera.data.type, camera.data.ortho_scale = "ORTHO", 3.6
    camera.location, camera.rotation_euler = (0, -9, 0), (numpy.pi / 2, 0, 0)
    pictures = {socket: _render_socket(socket) for socket in ("Base Color", "Roughness", "Normal", *more)}
    bpy.data.objects.remove(camera)
    sheet = bpy.data.images.new(name, 128 * len(pictures), 128)
    sheet.pixels = numpy.hstack(list(pictures.values())).ravel().tolist()
    sheet.filepath_raw, sheet.file_format = str(PICTURES / f"{name}.png"), "PNG"
    sheet.save()
    bpy.data.images.remove(sheet)
    return pictures


def _render_socket(name: str) -> Array:
    """Wires what feeds that input of each shader straight to the output, for one frame."""
    undo = []
    for material in (each for each in bpy.data.materials if each.users):
        tree = material.node_tree
        shader, surface = tree.nodes["Principled BSDF"], tree.nodes["Material Output"].inputs[0]
        socket, shift = shader.inputs[name], tree.nodes.new("ShaderNodeVectorMath")
        shift.operation = "MULTIPLY_ADD"
        shift.inputs[1].default_value = [0.5 if name == "Normal" else 1] * 3
        shift.inputs[2].default_value = [0.5 if name == "Normal" else 0] * 3
        undo.append((tree, shader, surface, [shift]))
        if socket.links:
            tree.links.new(socket.links[0].from_socket, shift.inputs[0])
        elif name == "Normal":
            undo[-1][3].append(geometry := tree.nodes.new("ShaderNodeNewGeometry"))
            tree.links.new(geometry.outputs["Normal"], shift.inputs[0])
        else:
            shift.inputs[0].default_value = numpy.resize(socket.default_value, 3).tolist()
        tree.links.new(shift.outputs[0], surface)
    bpy.context.scene.render.filepath = path = str(Path("frame.exr").resolve())
    bpy.ops.render.render(write_still=True)
    for tree, shader, surface, added in undo:
        tree.links.new(shader.outputs[0], surface)
        for node in added:
            tree.nodes.remove(node)
    frame = bpy.data.images.load(path)
    pixels = numpy.array(frame.pixels).reshape(128, 128, 4)
    bpy.data.images.remove(frame)
    return pixels


def differences(before: dict[str, Array], after: dict[str, Array]) -> dict[str, float]:
    """The mean difference of each picture, where both show the mesh."""
    both = (before["Normal"][..., 3] == 1) & (after["Normal"][..., 3] == 1)
    assert both.sum() > 0.9 * (before["Normal"][..., 3] == 1).sum() > 1000
    return {name: float(abs(before[name] - after[name])[both, :3].mean()) for name in before}
