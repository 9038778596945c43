"""Whether a UV layout is sound, and its islands, seams, stretch and coverage."""

from typing import Any

import numpy as np
from scipy.spatial import cKDTree  # type: ignore[import]

from .mesh import Array, Mesh, counted_out, distinct_rows, dot, groups, length
from .surface import points_along

SLIVER = 1e-4  # Of the mean area. Rounding alone can flip a smaller triangle.


def layers(triangles: Array, turn: Array, resolution: int) -> Array:
    """How many triangles lie on each texel's centre: along each row, one more at an edge in, one less at an edge out.

    An edge crosses a row at the same place for both of its triangles, so neighbours never overlap by rounding.
    """
    ends = np.stack([triangles, np.roll(triangles, -1, axis=1)]).reshape(2, -1, 2) - 0.5
    rising = ends[1, :, 1] > ends[0, :, 1]
    low, high = np.where(rising[:, None], ends, ends[::-1])
    first, last = (np.clip(np.ceil(end[:, 1]), 0, resolution).astype(int) for end in (low, high))
    edge, place = counted_out(last - first)
    row, run = first[edge] + place, (high - low)[edge]
    column = np.clip(np.ceil(low[edge, 0] + (row - low[edge, 1]) * run[:, 0] / run[:, 1]), 0, resolution).astype(int)
    step = (np.where(rising, -1, 1) * np.repeat(turn, 3))[edge]
    steps = np.bincount(row * (resolution + 1) + column, step, resolution * (resolution + 1))
    return steps.reshape(resolution, -1).cumsum(axis=1)[:, :-1]


def stretch(points: Array, uv: Array, areas: Array, uv_areas: Array) -> float:
    """Sander et al., "Texture mapping progressive meshes", 2001: the L2 norm, scaled so that 1 is none."""
    jacobians = np.linalg.solve(uv[:, 1:] - uv[:, :1], points[:, 1:] - points[:, :1])
    squares = dot(jacobians, jacobians).mean(axis=1)
    return float(np.sqrt(np.average(squares, weights=areas) * uv_areas.sum() / areas.sum()))


def least_gap(starts: Array, ends: Array, island: Array, reach: float) -> float | None:
    """Between the outlines of two islands, if any come within reach."""
    points, segment = points_along(starts, ends, 1)
    a, b = cKDTree(points, balanced_tree=False).query_pairs(reach, output_type="ndarray").T
    apart = island[segment[a]] != island[segment[b]]
    return float(length(points[a[apart]] - points[b[apart]]).min()) if apart.any() else None


def measure(source: Mesh, result: Mesh, resolution: int, margin: int, may_overlap: bool) -> dict[str, Any]:
    """`may_overlap` is for a layout that was only packed, whose islands keep their own folds and overlaps."""
    mesh = result.welded()
    uv = mesh.attributes["TEXCOORD_0"]
    if not np.abs(uv).max() < 4:
        raise ValueError("its coordinates are far outside the square")
    node = distinct_rows(np.column_stack([mesh.vertex, np.round(uv * 1e6)]))[1]  # A vertex, on one side of its seams.
    island = groups(node.max() + 1, node, node[mesh.following])[node]
    a, b = mesh.twins
    edge_nodes = np.sort(np.column_stack([node, node[mesh.following]]))
    cut = (edge_nodes[a] != edge_nodes[b]).any(axis=1)
    outline = np.concatenate([a[cut], b[cut], np.flatnonzero(mesh.faces_at_edge != 2)])

    flat, of_triangle = uv[mesh.triangles], island[mesh.triangles[:, 0]]
    signed = np.linalg.det(flat[:, 1:] - flat[:, :1]) / 2
    counts = mesh.areas > SLIVER * mesh.areas.mean()
    upright = counts & (signed * np.bincount(of_triangle, signed)[of_triangle] > 0)  # A whole island may be mirrored.
    covered = layers(flat * resolution, np.sign(signed), resolution)
    figures: dict[str, Any] = {
        "islands": len(np.unique(island)),
        "seam_length": float(length(np.subtract(*mesh.segments(a[cut]))).sum() / np.sqrt(mesh.areas.sum())),
        "stretch": stretch(mesh.points[upright], flat[upright], mesh.areas[upright], np.abs(signed[upright])),
        "coverage": float(100 * np.mean(covered > 0)),
    }
    gap = least_gap(uv[outline] * resolution, uv[mesh.following[outline]] * resolution, island[outline], 1.5 * margin)
    if gap is not None:
        figures["gap"] = gap
    faults = {"corners outside": np.count_nonzero((np.abs(uv - 0.5) > 0.5).any(axis=1))}
    if not may_overlap:
        faults |= {"flipped": np.count_nonzero(counts & ~upright), "texels overlap": np.count_nonzero(covered > 1)}
    figures["faults"] = [f"{count:,} {name}" for name, count in faults.items() if count]
    figures["faults"] += ["islands touch"] * (gap is not None and gap < 1)
    figures["faults"] += ["the surface changed"] * bool(abs(mesh.areas.sum() / source.areas.sum() - 1) > 1e-3)
    return figures
