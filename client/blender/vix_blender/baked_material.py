"""The result's materials: copies of the user's, with the baked maps in place of what the old mesh carried."""

import math
from typing import Any, Optional

import bpy

from . import glb
from .node_tracing import emission_input, is_painted, origin, output_inputs, principled, upstream
from .pictures import make_image

COLUMN, ROW = 300, 300  # Between new nodes.


class Maps:
    """The result's images. Each is made once, however many materials show it."""

    def __init__(self, result: glb.Reader, prefix: str) -> None:
        self._result, self.prefix = result, prefix
        self._made: dict[int, Any] = {}

    def image(self, texture: int, label: str, srgb: bool) -> Any:
        index = self._result.image_of(texture)
        if index not in self._made:
            self._made[index] = make_image(f"{self.prefix[:40]} {label}", self._result.image(index), srgb)
        return self._made[index]


class _Wiring:
    def __init__(self, material: Any, maps: Maps, procedural: set[str]) -> None:
        self.tree, self.shader = material.node_tree, principled(material)
        self._maps, self._procedural = maps, procedural
        self._rows = 0

    def node(self, kind: str, columns: int) -> Any:
        node = self.tree.nodes.new(kind)
        node.location = (self.shader.location.x - columns * COLUMN, self.shader.location.y - (self._rows - 1) * ROW)
        return node

    def texture(self, use: Optional[dict[str, Any]], label: str, srgb: bool = False) -> Any:
        if use is None:
            return None
        self._rows += 1
        node = self.node("ShaderNodeTexImage", 3)
        node.label, node.image = label.capitalize(), self._maps.image(use["index"], label, srgb)
        if transform := use.get("extensions", {}).get("KHR_texture_transform"):  # One of the source's, kept.
            x, y = transform.get("offset", (0, 0))
            scale, turn = transform.get("scale", (1, 1)), transform.get("rotation", 0)
            mapping = self.node("ShaderNodeMapping", 4)
            offset = (x + scale[1] * math.sin(turn), 1 - y - scale[1] * math.cos(turn), 0)
            mapping.inputs["Location"].default_value = offset
            mapping.inputs["Rotation"].default_value, mapping.inputs["Scale"].default_value = (0, 0, turn), (*scale, 1)
            self.tree.links.new(self.node("ShaderNodeUVMap", 5).outputs[0], mapping.inputs["Vector"])
            self.tree.links.new(mapping.outputs[0], node.inputs["Vector"])
        return node

    def unlink(self, socket: Any) -> None:
        for link in socket.links:
            self.tree.links.remove(link)

    def set(self, socket: Any, factor: list[float], source: Any) -> None:
        """Makes the socket `factor`, times the `source` if there is one."""
        if socket.name in self._procedural:
            return
        self.unlink(socket)
        is_colour = len(factor) > 1
        value = (*factor, 1) if is_colour else factor[0]
        if source is None:
            socket.default_value = value
            return
        if set(factor) != {1}:
            product = self.node("ShaderNodeMixRGB" if is_colour else "ShaderNodeMath", 1)
            setattr(product, "blend_type" if is_colour else "operation", "MULTIPLY")
            product.inputs[0].default_value = 1
            product.inputs[1 + is_colour].default_value = value
            self.tree.links.new(source, product.inputs[int(is_colour)])
            source = product.outputs[0]
        self.tree.links.new(source, socket)

    def wire_surface(self, pbr: dict[str, Any]) -> None:
        channels = [None] * 3
        if image := self.texture(pbr.get("metallicRoughnessTexture"), "metallic-roughness"):
            split = self.node("ShaderNodeSeparateColor", 2)
            self.tree.links.new(image.outputs["Color"], split.inputs[0])
            channels = split.outputs
        self.set(self.shader.inputs["Roughness"], [pbr.get("roughnessFactor", 1)], channels[1])
        self.set(self.shader.inputs["Metallic"], [pbr.get("metallicFactor", 1)], channels[2])

    def wire_normal(self, use: Optional[dict[str, Any]]) -> None:
        socket = self.shader.inputs["Normal"]
        while (source := origin(socket)) and source.node.type == "BUMP":
            socket = source.node.inputs["Normal"]
        self.unlink(socket)
        if use and (image := self.texture(use, "normal")):
            normals = self.node("ShaderNodeNormalMap", 2)
            normals.inputs["Strength"].default_value = use.get("scale", 1)
            self.tree.links.new(image.outputs["Color"], normals.inputs["Color"])
            self.tree.links.new(normals.outputs["Normal"], socket)

    def wire(self, baked: dict[str, Any]) -> None:
        pbr, inputs = baked.get("pbrMetallicRoughness", {}), self.shader.inputs
        factor = pbr.get("baseColorFactor", [1] * 4)
        colour = self.texture(pbr.get("baseColorTexture"), "colour", srgb=True)
        self.set(inputs["Base Color"], factor[:3], colour and colour.outputs["Color"])
        opaque = baked.get("alphaMode", "OPAQUE") == "OPAQUE"
        self.set(inputs["Alpha"], [1] if opaque else factor[3:], None if opaque else colour and colour.outputs["Alpha"])
        self.wire_surface(pbr)
        self.wire_normal(baked.get("normalTexture"))
        if inputs["Emission Strength"].default_value > 0:
            glow = self.texture(baked.get("emissiveTexture"), "emission", srgb=True)
            self.set(emission_input(self.shader), baked.get("emissiveFactor", [0] * 3), glow and glow.outputs["Color"])
        # The shader has no input for these two, so they wait beside it.
        self.texture(baked.get("occlusionTexture"), "occlusion")
        self.texture(baked.get("extras", {}).get("displacement"), "displacement")
        if colour:
            self.tree.nodes.active = colour  # Solid shading shows the active image.


def baked_material(original: Any, baked: dict[str, Any], maps: Maps, procedural: set[str], warnings: list[str]) -> Any:
    if principled(original):
        material = original.copy()
    else:
        material, procedural = bpy.data.materials.new(original.name if original else maps.prefix), set()
        material.use_nodes = True
    old = list(material.node_tree.nodes)
    _Wiring(material, maps, procedural).wire(baked)
    used = set(upstream(*output_inputs(material)))
    for node in old:
        if node in used and is_painted(node):
            warnings.append(f"In the material '{original.name}', the node '{node.label or node.name}' was not baked, "
                            "and no longer fits the mesh.")
        elif node not in used and node.outputs:
            material.node_tree.nodes.remove(node)
    return material
