"""A polygon mesh with what a viewer needs to shade it, and its connectivity."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import coo_matrix, csgraph  # type: ignore[import]

Array = Any  # Of numpy, whose stubs can follow neither shapes nor most arithmetic.


def dot(a: Array, b: Array) -> Array:
    return np.einsum("...i,...i", a, b)


def length(vectors: Array) -> Array:
    return np.sqrt(dot(vectors, vectors))


def normalised(vectors: Array) -> Array:
    return vectors / np.maximum(length(vectors), 1e-150)[..., None]


def degrees_between(a: Array, b: Array) -> Array:
    return np.degrees(np.arctan2(length(np.cross(a, b)), dot(a, b)))


def distinct_rows(rows: Array) -> tuple[Array, Array]:
    """The index of one row of each value, and for each row the number of its value."""
    packed = np.ascontiguousarray(rows + 0.0)  # Which turns -0 into 0.
    _, first, number = np.unique(packed.view(f"V{packed.strides[0]}").ravel(), return_index=True, return_inverse=True)
    return first, number


def groups(count: int, a: Array, b: Array) -> Array:
    """Numbers the connected parts of a graph with edges from a[i] to b[i]."""
    graph = coo_matrix((np.ones(len(a), bool), (a, b)), shape=(count, count))
    return csgraph.connected_components(graph, directed=False)[1]


def counted_out(counts: Array) -> tuple[Array, Array]:
    """(0, 0, 0, 1, 1) and (0, 1, 2, 0, 1) for the counts (3, 2)."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]


@dataclass(frozen=True)
class Material:
    colour: Array  # Linear.
    colour_map: bytes | None = None  # An image file.
    normal_map: bytes | None = None


@dataclass(frozen=True)
class Mesh:
    positions: Array
    face_sizes: Array
    vertex: Array  # Of each corner, face after face. An edge goes by the corner that it leaves.
    attributes: dict[str, Array] = field(default_factory=dict)  # Of each corner, with glTF's names and conventions.
    materials: list[Material] = field(default_factory=list)
    material: Array = None  # Of each face.

    @cached_property
    def face(self) -> Array:
        return counted_out(self.face_sizes)[0]

    @cached_property
    def following(self) -> Array:
        """The next corner round each corner's face."""
        face, place = counted_out(self.face_sizes)
        return np.arange(len(face)) + np.where(place + 1 == self.face_sizes[face], -place, 1)

    @cached_property
    def triangles(self) -> Array:
        """The corners of a fan over each face."""
        face, place = counted_out(self.face_sizes - 2)
        first = (np.cumsum(self.face_sizes) - self.face_sizes)[face]
        return np.column_stack([first, first + place + 1, first + place + 2])

    @cached_property
    def points(self) -> Array:
        """The three of each triangle."""
        return self.positions[self.vertex[self.triangles]]

    @cached_property
    def area_vectors(self) -> Array:
        return np.cross(self.points[:, 1] - self.points[:, 0], self.points[:, 2] - self.points[:, 0]) / 2

    @cached_property
    def areas(self) -> Array:
        return length(self.area_vectors)

    @cached_property
    def diagonal(self) -> float:
        return float(length(np.ptp(self.positions[self.vertex], axis=0)))

    @cached_property
    def _edges(self) -> tuple[Array, Array]:
        ends = np.sort([self.vertex, self.vertex[self.following]], axis=0)
        _, edge, count = np.unique(ends[0] * len(self.positions) + ends[1], return_inverse=True, return_counts=True)
        return edge, count

    @cached_property
    def faces_at_edge(self) -> Array:
        edge, count = self._edges
        return count[edge]

    @cached_property
    def twins(self) -> tuple[Array, Array]:
        """The two corners of each edge that has two faces."""
        paired = np.flatnonzero(self.faces_at_edge == 2)
        paired = paired[np.argsort(self._edges[0][paired])]
        return paired[::2], paired[1::2]

    def segments(self, corners: Array) -> tuple[Array, Array]:
        return self.positions[self.vertex[corners]], self.positions[self.vertex[self.following[corners]]]

    def welded(self) -> "Mesh":
        """With one vertex for each position, to a millionth of its size."""
        kept, number = distinct_rows(np.round(self.positions * (1e6 / self.diagonal)))
        return replace(self, positions=self.positions[kept], vertex=number[self.vertex])
