"""The work for one mesh. Only the main thread may touch Blender's data, so it is done in steps."""

import re
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, Callable, NamedTuple

import numpy

from . import vix
from .mesh_arrays import Array
from .targets import Target


class Refusal(Exception):
    """Why the work can't be done, in words for the user."""


class Request(NamedTuple):
    kind: str
    model: Path
    settings: dict[str, Any]


def job_space(item: Any) -> Array:
    """From an object's own space to a job's, which has Y up and the object's size in the world.

    So quads and texels are even in the world, and the object's planes of symmetry are still the axes' planes.
    """
    x, y, z = numpy.linalg.norm(numpy.array(item.matrix_world)[:3, :3], axis=0)
    return numpy.array([[x, 0, 0], [0, 0, z], [0, -y, 0]], numpy.float32)


class Task(ABC):
    """Its constructor copies all that the job needs out of Blender."""

    def __init__(self, objects: list[Any]) -> None:
        self.name: str = objects[0].name
        self.file_stem = "blender-" + re.sub(r"[^A-Za-z0-9]+", "_", self.name)  # The server's lists show it.
        self.targets = [Target(each) for each in objects]  # They share the mesh.
        self.summary = ""
        self.warnings: list[str] = []
        self.successors: list[tuple[Any, Any]] = []  # Each material that `prepare` has copied, and its copy.

    @abstractmethod
    def write(self, folder: Path) -> Request:
        """Writes the job's files. Any thread."""

    @abstractmethod
    def read(self, job: vix.Job, folder: Path) -> None:
        """Fetches and parses the result. Any thread."""

    @abstractmethod
    def prepare(self, objects: list[Any]) -> Callable[[], None]:
        """Makes the new data-blocks, and changes none of the user's. What it returns puts them in place."""
