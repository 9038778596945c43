"""Small generated files, under the names that the manual's commands use."""

import json
import shutil
import subprocess
from pathlib import Path

from manual import REPOSITORY

# Blender 3.4's glTF importer asks for an alias that Debian's numpy has dropped.
TO_FBX = """
import bpy, numpy
numpy.bool = bool
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath="hero.glb")
bpy.ops.export_scene.fbx(filepath="knight.fbx", add_leaf_bones=False)
"""
# The folder's settings file. It keeps a job small unless its command says otherwise.
SMALL = {"quads": 500, "resolution": 256, "margin": 2, "garment": {"triangles": 2000}}

RECIPE = f"""
vixsample generated.glb high.glb high.ply scan.ply head.glb --triangles 8000 --painted
vixsample statue.glb chair.obj house.glb --triangles 2000 --clean
vixsample hero.glb --mannequin human
vixsample woman.glb --mannequin woman --hair --skirt
for build in orc elf dwarf; do vixsample $build.glb --mannequin $build; done
for item in ring rifle sword; do vixsample $item.glb --item $item; done
vixsample amulet.glb --item necklace
vixclient submit retopo high.glb -o low.glb -o low.obj
vixclient submit unwrap statue.glb -o cut.glb --until flat
vixclient submit garment hero.glb --garment belt -o clips
mv clips/outfit.glb library.glb
rm -r clips
blender --background --factory-startup --python-exit-code 1 --python-expr '{TO_FBX}'
mkdir -p incoming/props recipes scans
cp statue.glb incoming
cp ring.glb incoming/props
cp scan.ply scans
cp low.glb crate.glb
"""


def write_samples(folder: Path, environment: dict[str, str]) -> None:
    (folder / "vix.json").write_text(json.dumps(SMALL))
    made = subprocess.run(["bash", "-euc", RECIPE], cwd=folder, env=environment, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT)
    if made.returncode != 0:
        raise RuntimeError(made.stdout)
    shutil.copy(REPOSITORY / "proto/catalogue/outfit/villager.json", folder / "recipes/monk.json")
