"""Finding data-blocks again after a job, and telling whether the user has changed them meanwhile."""

import zlib
from typing import Any, Iterator, Optional

import bpy
import numpy

from .evaluation import own_mesh
from .mesh_arrays import column, corner_vertices, indices, positions, uvs, weights

# What a modifier's panel shows, and not what the modifier does.
COSMETIC = {"name", "show_expanded", "is_active", "show_in_editmode", "show_on_cage", "use_pin_to_last"}


class Handle:
    """Python's reference to a data-block dies with an undo, and its name may change. Its identity outlives both."""

    def __init__(self, block: Any) -> None:
        self.identity, self.name = self._identity(block), block.name

    @staticmethod
    def _identity(block: Any) -> int:
        # Older Blenders don't show the id, but their undo keeps a block at its address.
        return int(getattr(block, "session_uid", None) or block.as_pointer())

    def find(self, blocks: Any) -> Optional[Any]:
        return next((each for each in blocks if self._identity(each) == self.identity), None) or blocks.get(self.name)


class Target:
    def __init__(self, item: Any) -> None:
        self.handle, self._fingerprint = Handle(item), _fingerprint(item)

    def find(self) -> Optional[Any]:
        item = self.handle.find(bpy.data.objects)
        return item if item and item.type == "MESH" and item.users_scene else None

    def matches(self, item: Any) -> bool:
        return _fingerprint(item) == self._fingerprint


def _plain(value: Any) -> Any:
    if isinstance(value, (bool, int, float, str)):
        return value
    if isinstance(value, set):
        return sorted(value)
    return [_plain(each) for each in value] if hasattr(value, "__len__") else value is None


def _modifier_values(modifier: Any) -> list[Any]:
    values = [_plain(getattr(modifier, each.identifier)) for each in modifier.bl_rna.properties
              if not each.is_readonly and each.identifier not in COSMETIC and "UI" not in each.name.split()]
    return values + ([_plain(each) for each in modifier.values()] if modifier.type == "NODES" else [])


def _material_values(material: Any) -> list[Any]:
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    return [(node.type == "TEX_IMAGE" and node.image and node.image.is_dirty,
             [each.is_linked or _plain(getattr(each, "default_value", None)) for each in node.inputs])
            for node in sorted(nodes, key=lambda each: str(each.name))]


def _arrays(item: Any, mesh: Any) -> Iterator[Any]:
    yield positions(mesh)
    yield corner_vertices(mesh)
    yield indices(mesh.polygons, "material_index")
    for layer in mesh.uv_layers:
        yield uvs(layer)
    for layer in mesh.color_attributes:
        yield column(layer.data, "color", numpy.float32, 4)
    for key in mesh.shape_keys.key_blocks if mesh.shape_keys else ():
        yield column(key.data, "co", numpy.float32, 3)
    if item.vertex_groups:
        yield weights(mesh)


def _fingerprint(item: Any) -> tuple[Any, ...]:
    """Of what a result would overwrite. Moving, renaming or posing an object leaves it alone."""
    with own_mesh(item) as mesh:
        sums = [zlib.crc32(each) for each in _arrays(item, mesh)]
    return (sums, len(item.vertex_groups), [_material_values(each.material) for each in item.material_slots],
            [_modifier_values(each) for each in item.modifiers])
