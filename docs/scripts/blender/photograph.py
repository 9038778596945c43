"""Run inside Blender, with `-- MODEL LOOK IMAGE`: renders one of the manual's samples, always from the same place.

LOOK is `maps`, `flat` (vertex colours, on flat faces), `edges`, `checker`, or `levelN` (the edges of that level).
"""

import json
import struct
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy
from mathutils import Vector

CLAY, INK = (0.42, 0.5, 0.64, 1), (0.02, 0.025, 0.04, 1)
VIEW = Vector((0.8, -0.62, 0.3)).normalized()


def show_level(path: Path, level: int) -> Path:
    """Blender does not read MSFT_lod, so this writes a copy whose scene is that level."""
    content = path.read_bytes()
    [size] = struct.unpack_from("<I", content, 12)
    document = json.loads(content[20:20 + size])
    [full] = [node for node in document["nodes"] if "MSFT_lod" in node.get("extensions", {})]
    levels = [full, *(document["nodes"][index] for index in full["extensions"]["MSFT_lod"]["ids"])]
    document.update(nodes=[{"mesh": levels[level]["mesh"]}], scenes=[{"nodes": [0]}])
    text = json.dumps(document, separators=(",", ":")).encode().ljust(size)
    copy = path.with_name("level.glb")
    copy.write_bytes(content[:20] + text + content[20 + size:])
    return copy


def load(path: Path) -> Any:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    if path.suffix == ".obj":
        bpy.ops.wm.obj_import(filepath=str(path))
    else:
        setattr(numpy, "bool", bool)  # Blender 3.4's importer asks for an alias that Debian's numpy has dropped.
        bpy.ops.import_scene.gltf(filepath=str(path), merge_vertices=True)
    [model] = bpy.context.scene.objects
    return model


def paint(model: Any, colour: tuple[float, ...]) -> Any:
    material = bpy.data.materials.new("paint")
    material.use_nodes = True
    material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = colour
    model.data.materials.append(material)
    return material.node_tree


def dress(model: Any, look: str) -> None:
    model.data.materials.clear()
    tree = paint(model, CLAY)
    colour = tree.nodes["Principled BSDF"].inputs["Base Color"]
    if look == "flat":
        tree.links.new(tree.nodes.new("ShaderNodeVertexColor").outputs["Color"], colour)
    elif look == "checker":
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = bpy.data.images.new("checker", 1024, 1024)
        texture.image.generated_type = "COLOR_GRID"
        tree.links.new(texture.outputs["Color"], colour)
    else:
        paint(model, INK)
        wires = model.modifiers.new("edges", "WIREFRAME")
        wires.thickness, wires.use_replace, wires.use_even_offset, wires.material_offset = 0.002, False, False, 1


def make_matt(model: Any) -> None:
    """The source and the result get one finish, so that only their shapes and colours differ."""
    for material in model.data.materials:
        inputs = material.node_tree.nodes["Principled BSDF"].inputs
        inputs["Metallic"].default_value, inputs["Roughness"].default_value = 0, 0.6


def add(scene: Any, thing: Any, toward: Any) -> Any:
    holder = bpy.data.objects.new(thing.name, thing)
    holder.rotation_euler = toward.to_track_quat("Z", "Y").to_euler()
    scene.collection.objects.link(holder)
    return holder


def render(model: Any, image: Path) -> None:
    scene = bpy.context.scene
    scene.camera = add(scene, bpy.data.cameras.new("camera"), VIEW)
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 1.55
    centre = model.matrix_world @ sum(map(Vector, model.bound_box), Vector()) / 8
    scene.camera.location = centre + 10 * VIEW
    for strength, toward in ((2.8, Vector((0.25, -0.8, 0.9))), (1.0, VIEW), (0.7, Vector((0.8, 0.6, -0.2)))):
        add(scene, bpy.data.lights.new("sun", "SUN"), toward).data.energy = strength
    model.visible_shadow = False

    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = 5, 0, False
    scene.cycles.filter_width = 1.2
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x = scene.render.resolution_y = 640
    scene.render.film_transparent, scene.render.filepath = True, str(image.resolve())
    bpy.ops.render.render(write_still=True)


def main(path: Path, look: str, image: Path) -> None:
    model = load(show_level(path, int(look.removeprefix("level"))) if look.startswith("level") else path)
    if look != "maps":
        dress(model, look)
    make_matt(model)
    render(model, image)


main(Path(sys.argv[-3]), sys.argv[-2], Path(sys.argv[-1]))
