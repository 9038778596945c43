"""What the benchmark asks of this package."""

from pathlib import Path
from typing import Any

from . import atlas, look, quads
from .files import read, write_triangles
from .mesh import Mesh
from .surface import Surface


def weld(source: Path, copy: Path, with_uv: bool) -> None:
    write_triangles(read(source).welded(), copy, with_uv)


def judge(job: str, source_path: Path, results: dict[str, Path], sharp: bool, quad_count: int, resolution: int,
          margin: int) -> dict[str, dict[str, Any]]:
    """Each tool's figures, with a list of "faults". A bake is judged only if its source has colours."""
    source = Surface(read(source_path).welded())
    if job == "whole" and not look.has_colour(source.mesh):
        return {}

    def measure(result: Mesh) -> dict[str, Any]:
        if job == "retopo":
            return quads.measure(source, result, quad_count, sharp)
        if job == "whole":
            return look.measure(source, result)
        return atlas.measure(source.mesh, result, resolution, margin, may_overlap=job == "pack")

    figures = {}
    for tool, path in results.items():
        try:
            figures[tool] = measure(read(path))
        except (ValueError, LookupError, ArithmeticError) as error:
            figures[tool] = {"faults": [f"can't be measured: {error}"]}
    return figures
