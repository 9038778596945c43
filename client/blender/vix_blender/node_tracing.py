"""Follows a material's links, to find what feeds a socket."""

from dataclasses import dataclass, field
from typing import Any, Iterator, NamedTuple, Optional

from .pictures import is_usable

CHANNELS = {"Red": 0, "R": 0, "Green": 1, "G": 1, "Blue": 2, "B": 2}


class Placing(NamedTuple):
    """How an image lies on the mesh."""

    layer: str = ""  # Empty for the UV map that renders.
    offset: tuple[float, float] = (0, 0)
    scale: tuple[float, float] = (1, 1)
    turn: float = 0


@dataclass
class Feed:
    """A socket's value, as factor × image × colour attribute."""

    factor: list[float] = field(default_factory=lambda: [1.0, 1.0, 1.0])
    node: Any = None  # Of the image.
    channel: Optional[int] = None
    attribute: Optional[str] = None  # Empty for the one that renders.


def origin(socket: Any) -> Any:
    """The output that an input is linked to, past reroutes and muted nodes; or None."""
    link = next((each for each in socket.links if not each.is_muted and each.is_valid), None)
    if link is None or not (link.from_node.mute or link.from_node.type == "REROUTE"):
        return link and link.from_socket
    through = [each.from_socket for each in link.from_node.internal_links if each.to_socket == link.from_socket]
    inputs = link.from_node.inputs[:] if link.from_node.type == "REROUTE" else through
    return origin(inputs[0]) if inputs else None


def upstream(*sockets: Any) -> Iterator[Any]:
    """The nodes that feed some inputs, the nearest first."""
    waiting, seen = list(sockets), set()
    for socket in waiting:
        for link in socket.links:
            if link.from_node not in seen:
                seen.add(link.from_node)
                waiting += link.from_node.inputs
                yield link.from_node


def output_inputs(material: Any) -> list[Any]:
    output = material and material.use_nodes and material.node_tree and (
        material.node_tree.get_output_node("CYCLES") or material.node_tree.get_output_node("EEVEE"))
    return list(output.inputs) if output else []


def principled(material: Any) -> Any:
    return next((each for each in upstream(*output_inputs(material)[:1]) if each.type == "BSDF_PRINCIPLED"), None)


def emission_input(shader: Any) -> Any:
    return shader.inputs.get("Emission Color") or shader.inputs["Emission"]  # Blender 4 renamed it.


def is_painted(node: Any) -> bool:
    """Whether it reads the mesh's images or attributes, perhaps inside a group."""
    if node.type == "GROUP":
        return bool(node.node_tree) and any(map(is_painted, node.node_tree.nodes))
    if node.type == "TEX_IMAGE":
        return node.image is not None and uv_layer_of(node) is not None
    return node.type in ("VERTEX_COLOR", "ATTRIBUTE")


def uv_layer_of(image_node: Any) -> Optional[str]:
    """The UV map that an image is looked up by, or None if it is projected some other way."""
    socket = image_node.inputs["Vector"]
    for each in (socket, *(inner for node in upstream(socket) for inner in node.inputs)):
        source = origin(each)
        if source and source.node.type in ("UVMAP", "ATTRIBUTE"):
            return str(source.node.uv_map if source.node.type == "UVMAP" else source.node.attribute_name)
        if source and (source.name == "UV" or source.node.type == "GROUP_INPUT"):
            return ""
    return None if origin(socket) else ""


def placing(image_node: Any) -> Optional[Placing]:
    """None unless it is a UV map, through at most one plain Mapping node."""
    layer, source, found = uv_layer_of(image_node), origin(image_node.inputs["Vector"]), Placing()
    if source and source.node.type == "MAPPING" and source.node.vector_type == "POINT":
        vector, offset, turn, scale = source.node.inputs
        if origin(offset) or origin(turn) or origin(scale) or any(turn.default_value[:2]):
            return None
        found = Placing("", offset.default_value[:2], scale.default_value[:2], turn.default_value[2])
        source = origin(vector)
    if layer is None or source and source.node.type not in ("UVMAP", "ATTRIBUTE", "TEX_COORD"):
        return None
    return found._replace(layer=layer) if image_node.projection == "FLAT" else None


def is_sendable(node: Any) -> bool:
    return node.type == "TEX_IMAGE" and is_usable(node.image) and placing(node) is not None


def constant(socket: Any) -> Feed:
    value = socket.default_value
    return Feed(list(value[:3]) if hasattr(value, "__len__") else [value] * 3)


def _multiplied(node: Any) -> Optional[list[Any]]:
    """The two inputs of a node that only multiplies them."""
    inputs = [each for each in node.inputs if each.enabled]
    if node.type == "MATH" and node.operation == "MULTIPLY":
        return inputs[:2]
    mixes_colours = node.type == "MIX_RGB" or node.type == "MIX" and node.data_type == "RGBA"
    if mixes_colours and node.blend_type == "MULTIPLY" and not origin(inputs[0]) and inputs[0].default_value == 1:
        return inputs[1:]
    return None


def feed(socket: Any) -> Optional[Feed]:
    """None if the nodes do more than glTF can say."""
    source = origin(socket)
    if source is None or source.node.type in ("RGB", "VALUE"):
        return constant(source or socket)
    node = source.node
    if is_sendable(node):
        return Feed(node=node, channel=3 if source.name == "Alpha" else None)
    if node.type in ("VERTEX_COLOR", "ATTRIBUTE") and source.name in ("Color", "Alpha"):
        return Feed(attribute=node.layer_name if node.type == "VERTEX_COLOR" else node.attribute_name)
    if node.type in ("SEPARATE_COLOR", "SEPRGB") and getattr(node, "mode", "RGB") == "RGB":
        whole, channel = feed(node.inputs[0]), CHANNELS[source.identifier]
        return Feed([whole.factor[channel]] * 3, whole.node, channel) if whole and whole.attribute is None else None
    first, second = map(feed, _multiplied(node) or []) if _multiplied(node) else (None, None)
    if not first or not second or first.node and second.node or None not in (first.attribute, second.attribute):
        return None
    imaged = first if first.node else second
    return Feed([a * b for a, b in zip(first.factor, second.factor)], imaged.node, imaged.channel,
                second.attribute if first.attribute is None else first.attribute)
