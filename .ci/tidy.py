#!/usr/bin/python3
"""Runs clang-tidy on the sources in build/, skipping each one that has passed before exactly as it is now.

A pass is remembered under a hash of the tool, its settings, the compiler's flags, and the contents of the source and
of every header that it includes. No path of the checkout goes into that hash, so all checkouts share one cache.
"""

import argparse
import functools
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIDY = "clang-tidy-19"
ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "vix-tidy"


@dataclass(frozen=True)
class Source:
    path: Path
    stamp: Path | None  # Exists once the source has passed. None if it is not built, so its headers are unknown.


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def portable(text: str) -> str:
    return text.replace(str(ROOT), "")


@functools.cache
def fingerprint(name: str) -> str:
    path = (BUILD / name).resolve()
    return f"{portable(str(path))} {hashlib.sha256(path.read_bytes()).hexdigest()}"


def inputs_by_object() -> dict[str, list[str]]:
    """The files that the compiler read for each object, as Ninja recorded them."""
    inputs = {}
    for record in output_of("ninja", "-C", BUILD, "-t", "deps").strip().split("\n\n"):
        heading, *names = record.split("\n")
        if heading.endswith("(VALID)"):
            inputs[heading.partition(": #deps")[0]] = [name.strip() for name in names]
    return inputs


def find_sources(under: list[Path]) -> list[Source]:
    version = output_of(TIDY, "--version").splitlines()[0]  # Later lines name the host's processor.
    tool = [version, fingerprint(str(ROOT / ".clang-tidy")), fingerprint(str(Path(__file__).resolve()))]
    inputs = inputs_by_object()
    sources = []
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        path, command = Path(entry["file"]).resolve(), entry["command"]
        if path.is_relative_to(BUILD) or not any(path.is_relative_to(folder.resolve()) for folder in under):
            continue
        stamp = None
        if names := inputs.get(command.partition(" -o ")[2].partition(" -c ")[0]):
            key = [*tool, portable(command).replace(" -Werror", ""), *sorted(map(fingerprint, names))]
            stamp = CACHE / hashlib.sha256("\n".join(key).encode()).hexdigest()
        sources.append(Source(path, stamp))
    return sources


def passes(source: Source) -> bool:
    # The build has the last word on compiler warnings: clang's differ from GCC's.
    done = subprocess.run([TIDY, "-p", str(BUILD), "--quiet", "--extra-arg=-w", str(source.path)],
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        print(done.stdout, flush=True)
    elif source.stamp:
        source.stamp.touch()
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT], help="files or folders; by default, all")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    args = parser.parse_args()

    CACHE.mkdir(parents=True, exist_ok=True)
    sources = find_sources(args.paths)
    changed = [source for source in sources if not (source.stamp and source.stamp.exists())]
    print(f"Checking {len(changed)} of {len(sources)} sources; the others have passed as they are.", flush=True)
    with ThreadPoolExecutor(args.jobs) as pool:
        return 0 if all(list(pool.map(passes, changed))) else 1


if __name__ == "__main__":
    sys.exit(main())
