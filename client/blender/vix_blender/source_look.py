"""A Blender material as a glTF one, for the baker to see."""

import math
from typing import Any, Optional

from . import glb, pictures
from .node_tracing import (Feed, Placing, constant, emission_input, feed, is_painted, is_sendable, origin,
                           output_inputs, placing, principled, upstream)
from .pictures import Picture
from .targets import Handle

WRAPS = {"EXTEND": 33071, "CLIP": 33071, "MIRROR": 33648}
REPEAT, NEAREST, LINEAR = 10497, 9728, 9729


def _unit(values: list[float]) -> list[float]:
    return [min(max(each, 0.0), 1.0) for each in values]


def _transform(place: Placing) -> dict[str, Any]:
    """glTF's v points down, so its origin is Blender's (0, 1)."""
    (x, y), height = place.offset, place.scale[1]
    return {"offset": [x - height * math.sin(place.turn), 1 - y - height * math.cos(place.turn)],
            "scale": place.scale, "rotation": place.turn}


class Look:
    def __init__(self, material: Any, warnings: list[str], shared: dict[Any, Picture]) -> None:
        """`shared` holds the pictures that the object's other materials have made."""
        self.handle = Handle(material.original) if material else None
        self.attribute: Optional[str] = None if material else ""  # The colour attribute that it shows.
        self.procedural: set[str] = set()  # The inputs that need no baking, and keep their nodes.
        self.textures: dict[str, tuple[Picture, Placing, dict[str, int]]] = {}
        self._pbr: dict[str, Any] = {"metallicFactor": 0, "roughnessFactor": 0.5}
        self._json: dict[str, Any] = {}
        self._normal_strength = 1.0
        self._warnings, self._shared = warnings, shared
        if shader := principled(material):
            self._read_colour(self._feed(shader.inputs["Base Color"]), self._feed(shader.inputs["Alpha"]))
            self._read_surface(self._feed(shader.inputs["Roughness"]), self._feed(shader.inputs["Metallic"]))
            self._read_emission(self._feed(emission_input(shader)), shader.inputs["Emission Strength"].default_value)
            self._read_normal(shader.inputs["Normal"])
        elif material:
            self._read_other_shader(material)
        else:
            self._pbr["baseColorFactor"] = [0.8, 0.8, 0.8, 1]

    def whiten(self) -> None:
        """With no material, a mesh that has vertex colours shows those."""
        self._pbr["baseColorFactor"] = [1, 1, 1, 1]

    def _warn(self, text: str) -> None:
        self._warnings.append(f"In the material '{self.handle and self.handle.name}', {text}")

    def _feed(self, socket: Any) -> Feed:
        found = feed(socket)
        if found and (found.attribute is None or socket.name in ("Base Color", "Color", "Surface", "Alpha")):
            return found
        if not any(map(is_painted, upstream(socket))):
            self.procedural.add(socket.name)
            return constant(socket)
        node = next(filter(is_sendable, upstream(socket)), None)
        self._warn(f"Vix can't follow the nodes of {socket.name}, or their image is missing. It baked "
                   + (f"the image '{node.image.name}' as it is." if node else "a plain value."))
        return Feed(node=node) if node else constant(socket)

    def _read_other_shader(self, material: Any) -> None:
        surface = output_inputs(material)[:1]
        colours = [node.inputs["Color"] for node in upstream(*surface)
                   if node.outputs and node.outputs[0].type == "SHADER" and node.type != "BSDF_TRANSPARENT"
                   and "Color" in node.inputs]
        image = next(filter(is_sendable, upstream(*surface)), None)
        plain = Feed(node=image) if image else Feed(list(material.diffuse_color[:3]))
        self._read_colour(self._feed(colours[0]) if colours else plain, Feed())
        if surface:
            self._warn("there is no Principled BSDF, so only its colour was baked.")
        else:
            self._pbr = {**self._pbr, "metallicFactor": material.metallic, "roughnessFactor": material.roughness}

    def _use(self, role: str, node: Any, composed: Optional[Picture] = None) -> None:
        key = (node.image, role in ("baseColorTexture", "emissiveTexture"))
        if not composed and key not in self._shared:
            self._shared[key] = pictures.picture(*key)
        wrap = WRAPS.get(node.extension, REPEAT)
        sampler = {"wrapS": wrap, "wrapT": wrap, "magFilter": NEAREST if node.interpolation == "Closest" else LINEAR}
        self.textures[role] = (composed or self._shared[key], placing(node) or Placing(), sampler)

    def _use_channels(self, role: str, wanted: list[Optional[tuple[Any, int]]]) -> None:
        """glTF keeps in one image what Blender may take from several."""
        nodes = [each[0] for each in wanted if each]
        if len({placing(node) for node in nodes}) > 1:
            self._warn(f"'{nodes[0].image.name}' and '{nodes[-1].image.name}' were both baked as the first is mapped.")
        keys = [each and (each[0].image, role == "baseColorTexture" and index < 3) for index, each in enumerate(wanted)]
        copies = {key: pictures.pixels(*key) for key in dict.fromkeys(keys) if key}
        self._use(role, nodes[0], pictures.compose([(copies[key], each[1]) if key and each else None
                                                    for key, each in zip(keys, wanted)]))

    def _read_colour(self, colour: Feed, alpha: Feed) -> None:
        self.attribute = colour.attribute
        self._pbr["baseColorFactor"] = _unit(colour.factor + alpha.factor[:1])
        if alpha.node or alpha.attribute is not None or alpha.factor[0] < 1:
            self._json["alphaMode"] = "BLEND"
        own_alpha = alpha.node and colour.node and alpha.node.image == colour.node.image and alpha.channel == 3
        if colour.node and colour.channel is None and (own_alpha or "alphaMode" not in self._json):
            self._use("baseColorTexture", colour.node)
        elif colour.node or alpha.node:
            channels = [0, 1, 2] if colour.channel is None else [colour.channel] * 3
            rgb = [colour.node and (colour.node, each) for each in channels]
            self._use_channels("baseColorTexture", rgb + [alpha.node and (alpha.node, alpha.channel or 0)])

    def _read_surface(self, roughness: Feed, metallic: Feed) -> None:
        self._pbr["roughnessFactor"], self._pbr["metallicFactor"] = _unit([roughness.factor[0], metallic.factor[0]])
        if roughness.node and roughness.node == metallic.node and (roughness.channel, metallic.channel) == (1, 2):
            self._use("metallicRoughnessTexture", roughness.node)
        elif roughness.node or metallic.node:
            green, blue = (each.node and (each.node, each.channel or 0) for each in (roughness, metallic))
            self._use_channels("metallicRoughnessTexture", [None, green, blue, None])

    def _read_emission(self, colour: Feed, strength: float) -> None:
        """The strength is left out, as it stays on the shader."""
        if strength > 0 and any(colour.factor):
            self._json["emissiveFactor"] = _unit(colour.factor)
            if colour.node:
                self._use("emissiveTexture", colour.node)

    def _read_normal(self, socket: Any) -> None:
        source = origin(socket)
        while source and source.node.type == "BUMP":  # It stays, on top of the baked normals.
            source = origin(source.node.inputs["Normal"])
        if source is None:
            return
        is_map = source.node.type == "NORMAL_MAP" and source.node.space == "TANGENT"
        found = feed(source.node.inputs["Color"]) if is_map else None
        if found and found.node:
            self._use("normalTexture", found.node)
            self._normal_strength = source.node.inputs["Strength"].default_value
        else:
            self._warn("only a tangent-space Normal Map of an image can be baked, so its normals are left out.")

    def write(self, file: glb.Writer, name: str, layers: dict[str, int], images: dict[Picture, int]) -> int:
        """`images` holds those that the file already has."""
        pbr = dict(self._pbr)
        material = {"name": name, "pbrMetallicRoughness": pbr, **self._json}
        for role, (picture, place, sampler) in self.textures.items():
            if picture not in images:
                data = picture()
                kind = "image/png" if data.startswith(pictures.PNG) else "image/jpeg"
                images[picture] = file.add("images", {"bufferView": file.view(data), "mimeType": kind})
            texture = file.add("textures", {"source": images[picture], "sampler": file.add("samplers", sampler)})
            use: dict[str, Any] = {"index": texture, "texCoord": layers.get(place.layer, 0)}
            if place != Placing(place.layer):
                use["extensions"] = {"KHR_texture_transform": _transform(place)}
                file.json["extensionsUsed"] = ["KHR_texture_transform"]
            if role == "normalTexture":
                use["scale"] = self._normal_strength
            (pbr if role in ("baseColorTexture", "metallicRoughnessTexture") else material)[role] = use
        return file.add("materials", material)
