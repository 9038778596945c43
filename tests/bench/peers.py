"""The programs that Vix is measured against, and how each is called."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from timing import Word

CREASE_DEGREES = 35  # Vix's default.


@dataclass(frozen=True)
class Request:
    """What every tool is asked for."""
    job: str
    source: Path
    result: Path
    sharp: bool
    quads: int
    resolution: int
    margin: int


def quadriflow(ask: Request) -> list[Word]:
    return ["-i", ask.source, "-o", ask.result, "-f", ask.quads, *["-sharp"] * ask.sharp]


def instant_meshes(ask: Request) -> list[Word]:
    # To have quads only, it splits each face of its result in four.
    return ["--deterministic", "--faces", ask.quads // 4, *["--crease", str(CREASE_DEGREES)] * ask.sharp,
            "--output", ask.result, ask.source]


def quadwild(ask: Request) -> list[Word]:
    return [ask.source, ask.result, ask.quads, *["--sharp"] * ask.sharp]


def xatlas(ask: Request) -> list[Word]:
    return [ask.source, ask.result, ask.resolution, ask.margin // 2]  # It pads both sides of a gap.


def blender(ask: Request) -> list[Word]:
    return ["--background", "--factory-startup", "--python-exit-code", 1,
            "--python", Path(__file__).resolve().with_name("in_blender.py"), "--",
            ask.job, ask.source, ask.result, int(ask.sharp), ask.quads, ask.resolution, ask.margin]


def assimp(ask: Request) -> list[Word]:
    return ["export", ask.source, ask.result, "-fglb2"]


@dataclass(frozen=True)
class Peer:
    title: str
    jobs: tuple[str, ...]
    arguments: Callable[[Request], list[Word]]
    from_debian: bool = False  # Then it is looked for on the PATH.


PEERS = {
    "quadriflow": Peer("QuadriFlow", ("retopo",), quadriflow),
    "instant-meshes": Peer("Instant Meshes", ("retopo",), instant_meshes),
    "quadwild": Peer("QuadWild", ("retopo",), quadwild),
    "xatlas": Peer("xatlas", ("unwrap",), xatlas),
    "blender": Peer("Blender", ("retopo", "unwrap", "pack", "whole"), blender, from_debian=True),
    "assimp": Peer("assimp", ("import",), assimp, from_debian=True),
}
