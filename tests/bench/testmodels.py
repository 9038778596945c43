#!/usr/bin/env python3
"""Imports each model of Debian's assimp-testmodels to GLB, and counts how each format fares.

Fails if a job ends in anything but a valid GLB or a refusal of its input, or if the server does not outlive the run.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAMS = HERE.parent.parent / "build" / "bin"
VALIDATOR = HERE.parent / "validator" / "validate.mjs"
NOT_MODELS = {".bin", ".bmp", ".frag", ".glsl", ".jpg", ".material", ".md", ".mtl", ".png", ".tga", ".txt", ".vert"}
REFUSALS = {"bad_input", "unsupported_input", "missing_file", "too_large"}
COLUMNS = ("Imported", "Refused", "Crashed or capped", "Validator errors")


def models(folder: Path) -> list[Path]:
    files = [path for path in folder.rglob("*") if path.is_file() and path.name not in ("README", "LICENSE")]
    return sorted(path for path in files if path.suffix.lower() not in NOT_MODELS)


def client(*words: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAMS / "vixclient", *words], capture_output=True, text=True, errors="replace")


def try_import(model: Path, output: Path, options: argparse.Namespace) -> tuple[str, str]:
    """Returns the column that the model counts in, and the message if there is one."""
    done = client("submit", "import", model, "-o", output, "--json", "--root", options.models,
                  "--deadline", str(options.seconds), "--memory-limit", str(options.mebibytes))
    if done.returncode == 0:
        return "Imported", ""
    error = json.loads(done.stdout)["error"]
    return "Refused" if error["code"] in REFUSALS else "Crashed or capped", error["message"]


def validator_errors(outputs: list[Path]) -> dict[Path, str]:
    """The first error of each file that has one."""
    done = subprocess.run(["node", VALIDATOR, *outputs], capture_output=True, text=True)
    if done.returncode != 0 and not done.stdout:
        sys.exit(f"The validator did not run. deploy/test.sh installs it.\n{done.stderr}")
    lines = [line.split(": ", 1) for line in reversed(done.stdout.splitlines())]
    return {Path(file): error for file, error in lines}


def print_table(counts: dict[str, Counter[str]]) -> None:
    print("| Folder | " + " | ".join(COLUMNS) + " |\n| --- |" + " ---: |" * len(COLUMNS))
    total: Counter[str] = sum(counts.values(), Counter())
    for name, row in [*sorted(counts.items(), key=lambda item: item[0].lower()), ("All", total)]:
        print(f"| {name} | " + " | ".join(str(row[column]) for column in COLUMNS) + " |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", help="only these, such as FBX")
    parser.add_argument("--models", type=Path, default=Path("/usr/share/assimp/models"))
    parser.add_argument("--seconds", type=int, default=30, help="for each file")
    parser.add_argument("--mebibytes", type=int, default=2048, help="for each file")
    options = parser.parse_args()

    counts: dict[str, Counter[str]] = defaultdict(Counter)
    sources: dict[Path, Path] = {}
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["VIX_HOME"] = scratch
        os.environ.pop("VIX_SERVER", None)
        try:
            for model in models(options.models):
                name = model.relative_to(options.models)
                if options.folders and name.parts[0] not in options.folders:
                    continue
                output = Path(scratch, "out", f"{len(sources)}.glb")
                column, message = try_import(model, output, options)
                counts[name.parts[0]][column] += 1
                if column == "Imported":
                    sources[output] = name
                else:
                    print(f"{column}: {name}: {message}", file=sys.stderr, flush=True)
        finally:
            client("shutdown")
        for output, errors in validator_errors(list(sources)).items():
            counts[sources[output].parts[0]]["Validator errors"] += 1
            print(f"Not valid: {sources[output]}: {errors}", file=sys.stderr)
    print_table(counts)
    return int(any(row["Crashed or capped"] or row["Validator errors"] for row in counts.values()))


if __name__ == "__main__":
    sys.exit(main())
