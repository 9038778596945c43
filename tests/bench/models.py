"""Finds or makes the models of a run."""

import functools
import math
import random
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import measuring
from product import sample
from session import Model
from timing import Failure

EXTENSIONS = (".obj", ".ply", ".stl", ".glb")  # What Vix, Blender and assimp all read.
RACES = ("human", "elf", "dwarf", "orc", "goblin", "lizard")
LARGE = 4_000_000  # Triangles.


def files_in(places: list[Path]) -> list[Path]:
    return [path.resolve() for place in places for path in (sorted(place.iterdir()) if place.is_dir() else [place])
            if path.suffix.lower() in EXTENSIONS]


def named(paths: list[Path], sharp: list[Path]) -> list[Model]:
    """Each under a name of its own."""
    seen: Counter[str] = Counter()
    models = []
    for path in dict.fromkeys(paths + sharp):
        seen[path.name] += 1
        models.append(Model(path.name + (f" ({seen[path.name]})" if seen[path.name] > 1 else ""), path, path in sharp))
    return models


def write_islands(path: Path, count: int) -> Path:
    """Uneven, stretched stars of twelve corners: a few large ones and many small, as in an artist's layout."""
    dice, corners = random.Random(1), 12
    with path.open("w") as file:
        for island in range(count):
            size, length = 0.3 / (island + 4) ** 0.75, dice.uniform(1, 3)
            for corner in range(corners + 1):
                radius, angle = size * dice.uniform(0.7, 1) * (corner < corners), 2 * math.pi * corner / corners
                point = f"{length * radius * math.cos(angle):.7f} {radius * math.sin(angle):.7f}"
                print(f"v {point} {island}\nvt {point}", file=file)
            for corner in range(corners):
                fan = (-1, corner - corners - 1, (corner + 1) % corners - corners - 1)
                print("f", *(f"{index}/{index}" for index in fan), file=file)
    return path


@dataclass
class Models:
    """Those that the user gave, or else generated ones. Nothing is made until a part asks for it."""
    folder: Path
    given_meshes: list[Model]
    given_layouts: list[Model]
    given_large: Path | None
    given_characters: list[Path]

    @functools.cached_property
    def meshes(self) -> list[Model]:
        return self.given_meshes or named([
            sample(self.folder / "elephant.obj", "--triangles", 70_000, "--painted"),
            *(sample(self.folder / f"noisy-{seed}.obj", "--triangles", 40_000, "--seed", seed) for seed in (1, 2)),
            *(sample(self.folder / f"clean-{seed}.obj", "--triangles", 20_000, "--seed", seed, "--clean")
              for seed in (3, 4))], [])

    @functools.cached_property
    def welded(self) -> list[Model]:
        """The meshes as OBJ files of triangles alone, which is all that some peers read."""
        return self._copies(self.meshes, with_uv=False)

    @functools.cached_property
    def layouts(self) -> list[Model]:
        models = self.given_layouts or named([write_islands(self.folder / "stars.obj", 1500)], [])
        return self._copies(models, with_uv=True)

    @functools.cached_property
    def large(self) -> Model:
        path = self.given_large or sample(self.folder / "large.ply", "--triangles", LARGE)
        return Model(f"{path.name} (large)", path)

    @functools.cached_property
    def bodies(self) -> list[Path]:
        return self.given_characters or [self.mannequin(race) for race in RACES]

    def mannequin(self, build: str, *options: str) -> Path:
        return sample(self.folder / f"{build}.glb", "--mannequin", build, *options)

    def _copies(self, models: list[Model], with_uv: bool) -> list[Model]:
        folder = self.folder / ("layouts" if with_uv else "welded")
        folder.mkdir(exist_ok=True)
        copies = [replace(model, path=folder / f"{model.name}.obj") for model in models]
        outcomes = measuring.each("weld", [(model.path, copy.path, with_uv) for model, copy in zip(models, copies)])
        readable = []
        for copy, outcome in zip(copies, outcomes):
            if isinstance(outcome, Failure):
                print(f"\n**{copy.name} is left out**, since the benchmark can't read it: {outcome}")
            else:
                readable.append(copy)
        return readable
