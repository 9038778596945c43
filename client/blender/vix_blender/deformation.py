"""Vertex groups and shape keys, carried to the new mesh.

Both travel as morph targets, a group as one of a target's three numbers. So Vix reads them through the blend that it
uses for skins, which tells a lip from the other lip, and weights need not add up to 1.
"""

from typing import Any, Iterator

import numpy
from mathutils.kdtree import KDTree

from . import glb
from .mesh_arrays import Array, positions, weights

LEAST_WEIGHT = 1e-4  # Below this, a vertex is left out of the group.
KEY_SETTINGS = ("slider_max", "slider_min", "slider_max", "value", "mute", "vertex_group", "interpolation")


class Deformation:
    def __init__(self, item: Any, mesh: Any) -> None:
        """`mesh` is the object's, evaluated."""
        self.groups: list[str] = [each.name for each in item.vertex_groups]
        self.offsets: dict[int, Array] = {}  # By the shape key's index.
        self._weights = weights(mesh) if self.groups else None
        self._count = len(mesh.vertices)
        self._results: list[Array] = []

    def group(self, index: int) -> Array:
        values = numpy.zeros(self._count, numpy.float32)
        if self._weights is not None:
            members = self._weights[self._weights["group"] == index]
            values[members["vertex"]] = members["weight"]
        return values

    def targets(self, space: Array) -> Iterator[Array]:
        for offsets in self.offsets.values():
            yield offsets @ space.T
        for first in range(0, len(self.groups), 3):
            yield numpy.stack([self.group(first + each) for each in range(3)], axis=1)

    def read(self, result: glb.Reader, points: Array, space: Array) -> None:
        """The GLB has the targets, but its vertices are split at seams. `points` are the whole ones."""
        if not self.groups and not self.offsets:
            return
        parts = {each["attributes"]["POSITION"]: each["targets"]
                 for mesh in result.json["meshes"] for each in mesh["primitives"]}
        split = numpy.concatenate([result.accessor(each) for each in parts])
        tree = KDTree(len(split))
        for index, point in enumerate(split.tolist()):
            tree.insert(point, index)
        tree.balance()
        twins = [tree.find(point)[1] for point in points.tolist()]
        self._results = [numpy.concatenate([result.accessor(each["POSITION"]) for each in target])[twins]
                         for target in zip(*parts.values())]
        for index in range(len(self.offsets)):
            self._results[index] = self._results[index] @ numpy.linalg.inv(space).T

    def restore(self, item: Any, groups: list[tuple[str, bool]], old_keys: Any, warnings: list[str]) -> None:
        """Gives them to the object's new mesh, under the names that they have now."""
        for index, (name, locked) in enumerate(groups):
            group = item.vertex_groups.new(name=name)
            values = self._results[len(self.offsets) + index // 3][:, index % 3]
            for vertex in numpy.flatnonzero(values > LEAST_WEIGHT).tolist():
                group.add((vertex,), float(values[vertex]), "REPLACE")
            group.lock_weight = locked
        if self.offsets:
            self._restore_keys(item, old_keys)
            _copy_animation(old_keys, item.data.shape_keys, warnings)

    def _restore_keys(self, item: Any, old_keys: Any) -> None:
        rest = positions(item.data)
        pairs = []
        for index, offsets in zip(self.offsets, self._results):
            old = old_keys.key_blocks[index]
            new = item.shape_key_add(name=old.name, from_mix=False)
            new.data.foreach_set("co", (rest + offsets).astype(numpy.float32).ravel())
            for name in KEY_SETTINGS:  # Each end of the slider is limited by the other.
                setattr(new, name, getattr(old, name))
            pairs.append((old, new))
        keys = item.data.shape_keys
        keys.use_relative, keys.eval_time = old_keys.use_relative, old_keys.eval_time
        for old, new in pairs:
            new.relative_key = keys.key_blocks.get(old.relative_key.name, keys.reference_key)


def _copy_animation(old_keys: Any, keys: Any, warnings: list[str]) -> None:
    old = old_keys.animation_data
    if old is None:
        return
    new = keys.animation_data_create()
    new.action = old.action
    if old.action and hasattr(old, "action_slot"):
        new.action_slot = old.action_slot
    for driver in old.drivers:
        for variable in new.drivers.from_existing(src_driver=driver).driver.variables:
            for target in variable.targets:
                if target.id == old_keys:
                    target.id = keys
    if old.nla_tracks:
        warnings.append("The NLA tracks of its shape keys were not carried over. Their actions are still in the file.")
