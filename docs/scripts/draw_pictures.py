#!/usr/bin/python3
"""Redraws pictures in docs/pictures from Vix's own samples, with the programs of build/bin or of $VIX_PROGRAMS.

Name pictures to draw only those. Vix draws the edges and the atlases, and Blender what has textures.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageFont  # type: ignore[import]

SCRIPTS = Path(__file__).resolve().parent
PROGRAMS = Path(os.environ.get("VIX_PROGRAMS", SCRIPTS.parents[1] / "build/bin")).resolve()
PAPER, INK = (246, 246, 243), (40, 40, 40)
WIDTH, CAPTION_HEIGHT = 1500, 44

Panels = dict[str, str]  # Each caption's image.


def sample(arguments: str) -> None:
    subprocess.run([PROGRAMS / "vixsample", *arguments.split()], check=True)


def submit(arguments: str) -> Any:
    """Returns the report."""
    done = subprocess.run([PROGRAMS / "vixclient", "submit", *arguments.split(), "--json"], check=True,
                          stdout=subprocess.PIPE)
    return json.loads(done.stdout)["report"]


def photograph(model: str, look: str) -> str:
    image = f"{Path(model).stem}-{look}.png"
    subprocess.run(["blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python",
                    SCRIPTS / "blender/photograph.py", "--", model, look, image], check=True, stdout=subprocess.DEVNULL)
    return image


def before_after() -> Panels:
    sample("raw.glb --painted")
    submit("retopo raw.glb -o asset.glb -o asset.obj")
    return {"200,000 noisy triangles": photograph("raw.glb", "flat"), "5,000 quads": photograph("asset.obj", "edges"),
            "The quads, with baked maps": photograph("asset.glb", "maps")}


def retopo() -> Panels:
    sample("raw.glb --painted")
    panels = {}
    for count in (600, 2000, 5000):
        submit(f"retopo raw.glb -o quads.obj --unwrap never --quads {count} --thumbnail {count}.png")
        panels[f"--quads {count}"] = f"{count}.png"
    return panels


def make_low() -> None:
    sample("raw.glb --painted")
    submit("retopo raw.glb -o low.obj --quads 1000 --adaptivity 1 --unwrap never")


def unwrap() -> Panels:
    make_low()
    submit("unwrap low.obj -o unwrapped.obj --resolution 1024 --atlas-picture atlas.png")
    return {"The model, under a checker": photograph("unwrapped.obj", "checker"), "--atlas-picture": "atlas.png"}


def pack() -> Panels:
    sample("body.glb --mannequin woman --hair --skirt")
    panels = {}
    for name, job in {"Before": "unwrap body.glb --until flat", "After": "pack Before.glb"}.items():
        report = submit(f"{job} -o {name}.glb --resolution 1024 --atlas-picture {name}.png")
        panels[f"{name}: {report['atlas']['coverage_percent']:.0f} % covered"] = f"{name}.png"
    return panels


def bake() -> Panels:
    make_low()
    submit("unwrap low.obj -o unwrapped.obj --resolution 1024")
    submit("bake unwrapped.obj --from raw.glb -o baked.glb -o baked.obj --resolution 1024")
    return {"1,000 quads": photograph("unwrapped.obj", "edges"), "The normal map": "baked_normal.png",
            "The same quads, with their maps": photograph("baked.glb", "maps")}


def levels() -> Panels:
    sample("statue.glb --triangles 20000 --clean")
    [mesh] = submit("import statue.glb -o levels.glb --lods 3 --lod-ratio 0.25")["lods"]
    counts = [each["triangles"] for each in [mesh, *mesh["levels"]]]
    return {f"{count:,} triangles": photograph("levels.glb", f"level{level}") for level, count in enumerate(counts)}


PICTURES: dict[str, Callable[[], Panels]] = {"before-after": before_after, "retopo": retopo, "unwrap": unwrap,
                                             "pack": pack, "bake": bake, "import": levels}


def save(name: str, panels: Panels) -> None:
    side = min(WIDTH // len(panels), WIDTH // 3)
    sheet = Image.new("RGB", (side * len(panels), side + CAPTION_HEIGHT), PAPER)
    for place, (caption, path) in enumerate(panels.items()):
        panel = Image.open(path).convert("RGBA").resize((side - 8, side - 8), Image.LANCZOS)
        sheet.paste(panel, (place * side + 4, 4), panel)
        ImageDraw.Draw(sheet).text(((place + 0.5) * side, side + CAPTION_HEIGHT / 2), caption, INK,
                                   ImageFont.truetype("DejaVuSans.ttf", 21), anchor="mm")
    sheet.save(SCRIPTS.parent / f"pictures/{name}.webp", quality=82, method=6)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for chosen in sys.argv[1:] or PICTURES:
            save(chosen, PICTURES[chosen]())
