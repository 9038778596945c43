"""Points on a mesh: spread over it, seen from outside, or nearest to others. All are the same in every run."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree  # type: ignore[import]

from .mesh import Array, Mesh, counted_out, dot, groups, length, normalised

SAMPLES = 20_000
CANDIDATES = 16  # Triangles that are tried for a nearest point.
SPECK = 1e-3  # A piece with less than this share of the largest's area is debris, which a remesher may drop.


@dataclass(frozen=True)
class Spots:
    """Places on a mesh's triangles."""
    triangle: Array
    weights: Array

    def blend(self, of_triangles: Array) -> Array:
        return np.einsum("ij,ijk->ik", self.weights, of_triangles[self.triangle])

    def __getitem__(self, chosen: Array) -> "Spots":
        return Spots(self.triangle[chosen], self.weights[chosen])


def spread(areas: Array, count: int) -> Spots:
    total = np.cumsum(areas)
    triangle = np.searchsorted(total, np.linspace(0, total[-1], 2 * count + 1)[1::2])
    cuts = np.sort(np.random.default_rng(0).random((count, 2)))
    return Spots(triangle, np.diff(cuts, prepend=0, append=1))


def points_along(starts: Array, ends: Array, step: float) -> tuple[Array, Array]:
    """Points at most a step apart on each segment, from end to end; and the segment of each."""
    pieces = np.maximum(np.ceil(length(ends - starts) / step), 1).astype(int)
    segment, place = counted_out(pieces + 1)
    return starts[segment] + (ends - starts)[segment] * (place / pieces[segment])[:, None], segment


def share_along(offset: Array, direction: Array) -> Array:
    """Where on a segment the point nearest to an offset from its start lies, from 0 to 1."""
    return np.clip(dot(offset, direction) / np.maximum(dot(direction, direction), 1e-300), 0, 1)


def nearest_on_triangles(corners: Array, points: Array) -> tuple[Array, Array]:
    """The distance from each point to its own triangle, and the weights of the place."""
    edges, offsets = np.roll(corners, -1, axis=1) - corners, points[:, None] - corners
    share = share_along(offsets, edges)
    to_edges = length(offsets - share[..., None] * edges)
    rows, edge = np.arange(len(points)), to_edges.argmin(axis=1)
    weights = np.zeros_like(share)
    weights[rows, edge], weights[rows, (edge + 1) % 3] = 1 - share[rows, edge], share[rows, edge]
    distance = to_edges[rows, edge]

    normal = normalised(np.cross(edges[:, 0], edges[:, 1]))
    sides = dot(np.cross(edges, offsets), normal[:, None])
    over = (sides > 0).all(axis=1)
    weights[over] = np.roll(sides[over], -1, axis=1) / sides[over].sum(axis=1, keepdims=True)
    distance[over] = np.abs(dot(offsets[over, 0], normal[over]))
    return distance, weights


class Surface:
    def __init__(self, mesh: Mesh) -> None:
        self.mesh = mesh

    @cached_property
    def _index(self) -> tuple[cKDTree, Array]:
        """Points all over it, with one at least on each triangle; and the triangle of each."""
        spots = spread(self.mesh.areas, 200_000)
        cloud = np.concatenate([spots.blend(self.mesh.points), self.mesh.points.mean(axis=1)])
        return (cKDTree(cloud, balanced_tree=False, compact_nodes=False),
                np.concatenate([spots.triangle, np.arange(len(self.mesh.areas))]))

    def nearest(self, points: Array) -> tuple[Array, Spots]:
        tree, triangle_of = self._index
        candidates = np.sort(triangle_of[tree.query(points, CANDIDATES)[1]])
        point, place = np.nonzero(np.diff(candidates, prepend=-1))
        triangle = candidates[point, place]
        distance, weights = nearest_on_triangles(self.mesh.points[triangle], points[point])
        best = np.lexsort((distance, point))[np.searchsorted(point, np.arange(len(points)))]
        return distance[best], Spots(triangle, weights)[best]

    def triangles_within(self, point: Array, radius: float) -> Array:
        tree, triangle_of = self._index
        return triangle_of[tree.query_ball_point(point, radius)]

    @cached_property
    def outside(self) -> Spots:
        """Places that can be seen from outside, by depth buffers along both ways of seven axes."""
        mesh, cells = self.mesh, 200
        piece = groups(len(mesh.positions), mesh.vertex, mesh.vertex[mesh.following])[mesh.vertex[mesh.triangles[:, 0]]]
        piece_areas = np.bincount(piece, mesh.areas)
        spots = spread(mesh.areas * (piece_areas >= SPECK * piece_areas.max())[piece], 400_000)
        cloud = spots.blend(mesh.points) * (cells / mesh.diagonal)
        seen = np.zeros(len(cloud), bool)
        for axis in normalised(np.array([*np.identity(3), *(1 - 2 * np.identity(3)), np.ones(3)])):
            across = cloud @ np.linalg.svd(axis[None])[2][1:].T
            cell = (across - across.min(axis=0)).astype(int) @ (cells + 1, 1)
            depth = cloud @ axis
            order = np.argsort(depth)
            for drawn in (order, order[::-1]):
                last = np.zeros((cells + 1) ** 2)
                last[cell[drawn]] = depth[drawn]
                seen |= np.abs(depth - last[cell]) < 0.5
        chosen = np.flatnonzero(seen)
        return spots[chosen[np.linspace(0, len(chosen) - 1, SAMPLES).astype(int)]]
