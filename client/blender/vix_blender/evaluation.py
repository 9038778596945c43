"""What an object looks like with some of its modifiers, found without changing it."""

from contextlib import contextmanager
from typing import Any, Iterator

import bpy


@contextmanager
def own_mesh(item: Any) -> Iterator[Any]:
    """The object's mesh without modifiers. In Edit Mode, only a copy shows its layers."""
    if not item.data.is_editmode:
        yield item.data
        return
    item.update_from_editmode()
    copy = item.data.copy()
    try:
        yield copy
    finally:
        bpy.data.meshes.remove(copy)


@contextmanager
def stand_in(context: Any, item: Any) -> Iterator[Any]:
    """A copy of the object and its data, which is in the scene only for as long as this lasts."""
    copy = item.copy()
    data = copy.data = item.data.copy()
    try:
        copy.animation_data_clear()
        copy.hide_viewport = False
        context.scene.collection.objects.link(copy)
        yield copy
    finally:
        bpy.data.objects.remove(copy)
        (bpy.data.meshes if item.type == "MESH" else bpy.data.curves).remove(data)


@contextmanager
def evaluated_mesh(context: Any, item: Any, all_layers: bool = False) -> Iterator[Any]:
    """The viewport may leave out layers that it doesn't draw. Asking for them runs the modifiers again."""
    graph = context.evaluated_depsgraph_get()
    evaluated = item.evaluated_get(graph)
    try:
        yield evaluated.to_mesh(preserve_all_data_layers=all_layers, depsgraph=graph)
    finally:
        evaluated.to_mesh_clear()
