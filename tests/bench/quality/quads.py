"""Whether a quad mesh is sound, how regular it is, and how near its source. Distances are in % of the diagonal."""

from typing import Any

import numpy as np
from scipy.spatial import cKDTree  # type: ignore[import]

from .mesh import Array, Mesh, degrees_between, dot, groups, length, normalised
from .surface import SAMPLES, Surface, points_along, share_along, spread

CREASE_DEGREES = 35


def pinched_vertices(mesh: Mesh) -> int:
    """Those whose faces form more than one fan, as they also do at an edge with three faces."""
    a, b = mesh.twins
    same_way = mesh.vertex[a] == mesh.vertex[b]
    with_start, with_end = np.where(same_way, [b, mesh.following[b]], [mesh.following[b], b])
    fan = groups(len(mesh.vertex), np.concatenate([a, mesh.following[a]]), np.concatenate([with_start, with_end]))
    vertex_of_fan = np.zeros(fan.max() + 1, int)
    vertex_of_fan[fan] = mesh.vertex
    return np.count_nonzero(np.bincount(vertex_of_fan) > 1)


def irregular_vertices(mesh: Mesh) -> int:
    inner = np.setdiff1d(mesh.vertex, mesh.vertex[mesh.faces_at_edge != 2])
    return np.count_nonzero(np.bincount(mesh.vertex)[inner] != 4)


def new_open_edges(source: Mesh, result: Mesh) -> int:
    """Those that are more than 2 % of the diagonal from every border of the source."""
    middles = np.mean(result.segments(np.flatnonzero(result.faces_at_edge == 1)), axis=0)
    border = points_along(*source.segments(np.flatnonzero(source.faces_at_edge == 1)), 0.005 * source.diagonal)[0]
    return np.count_nonzero(cKDTree(border).query(middles)[0] > 0.02 * source.diagonal)


def backward_quads(source: Surface, centres: Array, normals: Array) -> int:
    """Those that face away from all of the source near them."""
    distance, spots = source.nearest(centres)
    facing, slack = source.mesh.area_vectors, 0.01 * source.mesh.diagonal
    return sum(bool((facing[source.triangles_within(centres[quad], distance[quad] + slack)] @ normals[quad] <= 0).all())
               for quad in np.flatnonzero(dot(facing[spots.triangle], normals) <= 0))


def crease_distance(source: Mesh, result: Mesh) -> float | None:
    """From the sharp edges of a source of triangles to the result's edges."""
    a, b = source.twins
    facing = source.area_vectors[source.face]
    sharp = a[degrees_between(facing[a], facing[b]) > CREASE_DEGREES]
    if len(sharp) == 0:
        return None
    points = points_along(*source.segments(sharp), source.diagonal / 500)[0]
    starts, ends = result.segments(np.arange(len(result.vertex)))
    cloud, edge_of = points_along(starts, ends, source.diagonal / 1000)
    near = edge_of[cKDTree(cloud).query(points, 8)[1]]
    offsets, directions = points[:, None] - starts[near], (ends - starts)[near]
    distances = length(offsets - share_along(offsets, directions)[..., None] * directions).min(axis=1)
    return float(100 * distances.mean() / source.diagonal)


def distances(source: Surface, result: Mesh) -> dict[str, float]:
    """Both ways: from the result to the source, and from what can be seen of the source to the result."""
    both = np.array([source.nearest(spread(result.areas, SAMPLES).blend(result.points))[0],
                     Surface(result).nearest(source.outside.blend(source.mesh.points))[0]]) * 100 / source.mesh.diagonal
    return {"distance": float(both.mean()), "distance_p99": float(np.percentile(both, 99, axis=1).max())}


def measure(source: Surface, result: Mesh, quads: int, sharp: bool) -> dict[str, Any]:
    faces = len(result.face_sizes)
    figures: dict[str, Any] = {"faces": faces, "irregular": irregular_vertices(result), **distances(source, result)}
    if sharp and (crease := crease_distance(source.mesh, result)) is not None:
        figures["crease_distance"] = crease

    corners = result.positions[result.vertex[result.face_sizes[result.face] == 4]].reshape(-1, 4, 3)
    onward, back = np.roll(corners, -1, axis=1) - corners, np.roll(corners, 1, axis=1) - corners
    normals = normalised(np.cross(onward, back).sum(axis=1))
    if len(corners):
        figures["angle_error"] = float(np.abs(degrees_between(onward, back) - 90).mean())
    backward = backward_quads(source, corners.mean(axis=1), normals) if len(corners) else 0
    counts = {
        "not quads": faces - len(corners),
        "inverted": np.count_nonzero((dot(np.cross(onward, back), normals[:, None]) <= 0).any(axis=1)),
        "backward": backward if backward > 5 else 0,  # A few are found on any mesh with thin parts.
        "non-manifold vertices": pinched_vertices(result),
        "misoriented": np.count_nonzero(np.equal(*result.vertex[list(result.twins)])),
        "new open edges": new_open_edges(source.mesh, result),
    }
    figures["faults"] = [f"{count:,} {name}" for name, count in counts.items() if count]
    figures["faults"] += ["count"] * (abs(faces - quads) > 0.1 * quads) + ["distance"] * (figures["distance_p99"] > 1)
    return figures
