#!/usr/bin/env python3
"""Makes the add-on's zip, with the Python package inside. Blender 3.4 installs it, and so does 4.x."""

import argparse
import importlib
import json
import sys
import zipfile
from pathlib import Path

CLIENT = Path(__file__).resolve().parents[1]
ADD_ON, PACKAGE = CLIENT / "blender" / "vix_blender", CLIENT / "python" / "vix"
KINDS = ADD_ON / "kinds.json"


def write_zip(path: Path) -> None:
    files = {"LICENSE": CLIENT.parent / "LICENSE"}
    files |= {each.name: each for each in ADD_ON.iterdir() if each.suffix in (".py", ".json", ".toml")}
    files |= {f"vix/{each.name}": each for each in PACKAGE.glob("*.py")}
    with zipfile.ZipFile(path, "w") as archive:
        for name, file in sorted(files.items()):
            entry = zipfile.ZipInfo(f"{ADD_ON.name}/{name}")  # With no date, so the bytes repeat.
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, file.read_bytes(), zipfile.ZIP_DEFLATED)


def kinds_text() -> str:
    """The panel's settings, one to a line, from the server that vix.Client() finds."""
    sys.path.insert(0, str(PACKAGE.parent))
    kinds = importlib.import_module("vix").Client().kinds()
    lists = [f'"{name}": [\n' + ",\n".join(map(json.dumps, kinds[name]["settings"])) + "\n]"
             for name in ("retopo", "unwrap", "pack")]
    return "{\n" + ",\n".join(lists) + "\n}\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", type=Path, default=Path("vix_blender.zip"))
    parser.add_argument("--renew-settings", action="store_true", help="only write kinds.json again, from the server")
    arguments = parser.parse_args()
    if arguments.renew_settings:
        KINDS.write_text(kinds_text(), encoding="utf-8")
    else:
        write_zip(arguments.output)
        print(arguments.output)
