"""The benchmark's measures give the known figures of simple shapes, and find what was broken on purpose."""

import io
import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image  # type: ignore[import]

from product import sample
from quality import atlas, look, quads
from quality.files import read, write_triangles
from quality.mesh import Array, Material, Mesh
from quality.surface import Surface, nearest_on_triangles

CUBE_FACES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def cube(faces: Array = CUBE_FACES, half: float = 1) -> Mesh:
    corners = half * np.array([(x, y, z) for x in (-1.0, 1) for y in (-1, 1) for z in (-1, 1)])
    return Mesh(corners, np.full(len(faces), faces.shape[1]), faces.ravel())


TRIANGLE_CUBE = Surface(cube(cube().vertex[cube().triangles]))


def measure_quads(result: Mesh) -> dict[str, Any]:
    return quads.measure(TRIANGLE_CUBE, result, len(result.face_sizes), sharp=True)


def test_a_slightly_larger_cube() -> None:
    figures, step = measure_quads(cube(half=1.01)), 100 * 0.01 / math.sqrt(12)
    assert (figures["faults"], figures["irregular"], figures["angle_error"]) == ([], 8, 0)
    assert math.isclose(figures["distance"], step, rel_tol=0.01)
    assert math.isclose(figures["crease_distance"], math.sqrt(2) * step, rel_tol=0.01)


def test_broken_quads_are_found() -> None:
    assert "4 new open edges" in measure_quads(cube(CUBE_FACES[1:]))["faults"]
    assert measure_quads(cube(np.vstack([CUBE_FACES[:1, ::-1], CUBE_FACES[1:]])))["faults"] == ["4 misoriented"]
    assert measure_quads(cube(CUBE_FACES[:, ::-1]))["faults"] == ["6 backward"]
    assert "4 non-manifold vertices" in measure_quads(cube(np.vstack([CUBE_FACES[:1], CUBE_FACES])))["faults"]
    dented = cube()
    dented.positions[7] = (1, -0.5, -0.5)
    assert any(fault.endswith("inverted") for fault in measure_quads(dented)["faults"])


def measure_cube_atlas(places: Array, shape: Array) -> dict[str, Any]:
    """Each face is an island. Its place and shape are in texels, of 64."""
    uv = (places[:, None] + shape).reshape(-1, 2) / 64
    return atlas.measure(cube(), replace(cube(), attributes={"TEXCOORD_0": uv}), 64, 4, may_overlap=False)


PLACES = np.array([(x, y) for x in (0, 20, 40) for y in (0, 30)])


def test_an_atlas_of_six_rectangles() -> None:
    figures = measure_cube_atlas(PLACES, SQUARE * (16, 8))
    assert (figures["faults"], figures["islands"], figures["gap"]) == ([], 6, 4)
    assert math.isclose(figures["coverage"], 100 * 6 * 16 * 8 / 64 ** 2)
    assert math.isclose(figures["seam_length"], 24 / math.sqrt(24))
    assert math.isclose(figures["stretch"], math.sqrt((2 + 1 / 2) / 2))


def test_broken_atlases_are_found() -> None:
    assert "64 texels overlap" in measure_cube_atlas(PLACES, SQUARE * (22, 8))["faults"]
    assert measure_cube_atlas(PLACES + (10, 0), SQUARE * (16, 8))["faults"] == ["4 corners outside"]
    folded = np.array([(0, 0), (16, 0), (16, 8), (12, 2)])
    assert "6 flipped" in measure_cube_atlas(PLACES, folded)["faults"]


def flat_image(*colour: int) -> bytes:
    file = io.BytesIO()
    Image.new("RGB", (2, 2), colour).save(file, "png")
    return file.getvalue()


def painted_square(material: Material) -> Mesh:
    return Mesh(np.column_stack([SQUARE, np.zeros(4)]), np.array([4]), np.arange(4), {"TEXCOORD_0": SQUARE * (1, -1.0)},
                [material], np.zeros(1, int))


def test_a_bake_that_is_off_by_known_amounts() -> None:
    source = painted_square(Material(np.ones(3), flat_image(100, 100, 100)))
    result = painted_square(Material(np.ones(3), flat_image(151, 151, 151), flat_image(128, 218, 218)))
    figures = look.measure(Surface(source), result)
    assert math.isclose(figures["colour_psnr"], 20 * math.log10(255 / 51)) and figures["faults"] == ["colour"]
    assert math.isclose(figures["normal_error"], 45, abs_tol=0.01)


def test_the_nearest_point_is_that_of_trying_every_triangle(tmp_path: Path) -> None:
    mesh = read(sample(tmp_path / "shape.obj", "--triangles", 1000, "--seed", 1, "--clean"))
    points = mesh.positions[:100] + np.random.default_rng(1).normal(0, 0.005 * mesh.diagonal, (100, 3))
    distances, spots = Surface(mesh).nearest(points)
    slowly = [nearest_on_triangles(mesh.points, np.tile(point, (len(mesh.points), 1)))[0].min() for point in points]
    assert np.allclose(distances, slowly, rtol=0.01)
    assert np.allclose(distances, np.linalg.norm(spots.blend(mesh.points) - points, axis=1))


def test_every_format_welds_to_the_same_closed_surface(tmp_path: Path) -> None:
    areas = []
    for extension in ("obj", "ply", "glb"):
        model = sample(tmp_path / f"shape.{extension}", "--triangles", 1000, "--seed", 1, "--clean")
        write_triangles(read(model).welded(), tmp_path / "welded.obj", with_uv=False)
        welded = read(tmp_path / "welded.obj")
        assert (welded.faces_at_edge == 2).all()
        areas.append(welded.areas.sum())
    assert np.allclose(areas, areas[0])
