"""Measures Vix beside its peers in one run, so that the ratios hold on a busy or a slow machine too.

Each time is that of a whole command, from its start to its exit, with a server already running.
"""

import argparse
import contextlib
import json
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import farm

HERE = Path(__file__).resolve().parent
PROGRAMS = HERE.parent.parent / "build" / "bin"
PARTS = ("idle", "cache", "retopo", "whole", "pack", "large", "import", "growth", "rig", "fit", "garment",
         "batch", *farm.LOAD_PARTS)
RACES = ("human", "elf", "dwarf", "orc", "goblin", "lizard")
QUADS = 5000
LARGE = 4_000_000  # Triangles.
TIME_LIMIT = 600  # Seconds for one command.
MEGABYTE = 1e6


class Failure(Exception):
    pass


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    output: str


def run(*command: str | int | Path) -> Run:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+", errors="replace") as errors:
        start = time.perf_counter()
        child = subprocess.Popen([str(word) for word in command], stdout=output, stderr=errors)
        timer = threading.Timer(TIME_LIMIT, child.kill)
        timer.daemon = True
        timer.start()
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        timer.cancel()
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            errors.seek(0)
            cause = "".join(errors.read().strip().splitlines()[-1:])
            raise Failure(f"{Path(str(command[0])).name} exited with {child.returncode} after {seconds:.0f} s. {cause}")
        output.seek(0)
        return Run(seconds, 1024 * usage.ru_maxrss, output.read())


@dataclass(frozen=True)
class Bench:
    scratch: Path
    address: str
    server_pid: int

    def sample(self, name: str, triangles: int, *options: str | int) -> Path:
        run(PROGRAMS / "vixsample", self.scratch / name, "--triangles", triangles, *options)
        return self.scratch / name

    def mannequin(self, build: str, *options: str) -> Path:
        run(PROGRAMS / "vixsample", self.scratch / f"{build}.glb", "--mannequin", build, *options)
        return self.scratch / f"{build}.glb"

    def submit(self, kind: str, model: Path, extension: str, *options: str | int | Path) -> Run:
        """With the peak memory of the runner or the client, whichever is more."""
        client = run(PROGRAMS / "vixclient", "submit", kind, model, "-o", self.scratch / f"vix.{extension}", "--json",
                     "--server", self.address, *options)
        runner_peak = json.loads(client.output)["peak_memory_bytes"]
        return Run(client.seconds, max(client.peak_bytes, runner_peak), client.output)

    def retopo(self, model: Path, *options: str, baked: bool = False) -> Run:
        return self.submit("retopo", model, "glb" if baked else "obj", "--quads", QUADS,
                           "--unwrap", "always" if baked else "never", *options)

    def imported(self, model: Path) -> Run:
        ours = self.submit("import", model, "glb")
        if json.loads(ours.output)["cached"]:
            raise Failure(f"{model.name} was imported before.")
        return ours

    def assimp(self, model: Path) -> Run:
        return run("assimp", "export", model, self.scratch / "assimp.glb", "-fglb2")

    def quadriflow(self, model: Path, baked: bool) -> Run:
        return run("blender", "--background", "--factory-startup", "--python-exit-code", 1,
                   "--python", HERE / "quadriflow.py", "--",
                   model, self.scratch / ("blender.glb" if baked else "blender.obj"), QUADS)


@contextlib.contextmanager
def private_server() -> Iterator[Bench]:
    with tempfile.TemporaryDirectory(prefix="vix-bench-") as folder:
        scratch, address = Path(folder), f"unix:{folder}/socket"
        command = [str(PROGRAMS / "vixserver"), "--data", f"{folder}/data", "--listen", address, "--workers", "1"]
        with (scratch / "log").open("w") as log, subprocess.Popen(command, stdout=log, stderr=log) as server:
            try:
                while not (scratch / "socket").exists():
                    if server.poll() is not None:
                        sys.exit((scratch / "log").read_text())
                    time.sleep(0.02)
                yield Bench(scratch, address, server.pid)
            finally:
                server.terminate()


def report_idle_memory(bench: Bench, when: str) -> None:
    time.sleep(1)
    pages = int(Path(f"/proc/{bench.server_pid}/statm").read_text().split()[1])
    print(f"Idle server {when}: {pages * os.sysconf('SC_PAGE_SIZE') / MEGABYTE:.1f} MB resident")


def report_cache_hit(bench: Bench) -> None:
    model = bench.sample("cached.ply", 105_000)
    miss = bench.retopo(model)
    hits = [bench.retopo(model) for _ in range(21)]
    if not all(json.loads(hit.output)["cached"] for hit in hits):
        raise Failure("A repeated request was not answered from the cache.")
    seconds = sorted(hit.seconds for hit in hits)
    median = statistics.median(seconds)
    print(f"Cache hit on {model.stat().st_size / MEGABYTE:.1f} MB: median {1000 * median:.1f} ms, slowest of "
          f"{len(hits)} {1000 * seconds[-1]:.1f} ms; hit / miss {median / miss.seconds:.3f}")


def report_retopo(bench: Bench, folders: list[Path], baked: bool) -> None:
    models = sorted(path for folder in folders for path in folder.iterdir()
                    if path.suffix.lower() in (".obj", ".ply", ".stl", ".glb"))
    if not folders:
        models = [bench.sample("elephant.obj", 70_000, "--painted"),
                  *(bench.sample(f"noisy-{seed}.obj", 40_000, "--seed", seed) for seed in (1, 2)),
                  *(bench.sample(f"clean-{seed}.obj", 20_000, "--seed", seed, "--clean") for seed in (3, 4))]
    title = f"{QUADS} quads, baked" if baked else f"{QUADS} bare quads"
    print(f"{title:<28}{'Vix':>10}{'Blender':>12}{'Blender / Vix':>18}")
    ratios = []
    for model in models:
        try:
            ours = bench.retopo(model, "--no-cache", baked=baked).seconds
            theirs = bench.quadriflow(model, baked).seconds
        except Failure as failure:
            print(f"  {model.name:<26}{failure}")
            continue
        ratios.append(theirs / ours)
        print(f"  {model.name:<26}{ours:>8.2f} s{theirs:>10.2f} s{ratios[-1]:>18.2f}")
    if not ratios:
        raise Failure("No model was finished by both.")
    label = f"Geometric mean of the {len(ratios)} of {len(models)} that both finished"
    print(f"  {label:<48}{statistics.geometric_mean(ratios):>18.2f}")


def compare_with_assimp(title: str, ours: Run, theirs: Run) -> None:
    print(f"{title}\n"
          f"  {'Vix':<26}{ours.seconds:>8.2f} s{ours.peak_bytes / MEGABYTE:>9.0f} MB\n"
          f"  {'assimp export to GLB':<26}{theirs.seconds:>8.2f} s{theirs.peak_bytes / MEGABYTE:>9.0f} MB\n"
          f"  {'Vix / assimp':<26}{ours.seconds / theirs.seconds:>8.2f}{ours.peak_bytes / theirs.peak_bytes:>11.2f}")


def report_large(bench: Bench, model: Path | None) -> None:
    model = model or bench.sample("large.ply", LARGE)
    theirs = bench.assimp(model)
    for baked in (False, True):
        ours = bench.retopo(model, "--no-cache", baked=baked)
        triangles = json.loads(ours.output)["report"]["source_triangles"]
        compare_with_assimp(f"{triangles:,} triangles to {'a baked GLB' if baked else 'bare quads'}", ours, theirs)


def write_islands(path: Path, count: int) -> Path:
    """Uneven, stretched stars of twelve corners: a few large ones and many small, as in an artist's layout."""
    dice, corners = random.Random(1), 12
    with path.open("w") as file:
        for island in range(count):
            size, length = 0.3 / (island + 4) ** 0.75, dice.uniform(1, 3)
            for corner in range(corners):
                radius, angle = size * dice.uniform(0.7, 1), 2 * math.pi * corner / corners
                point = f"{length * radius * math.cos(angle):.7f} {radius * math.sin(angle):.7f}"
                print(f"v {point} {island}\nvt {point}", file=file)
            print("f", *(f"{-back}/{-back}" for back in range(corners, 0, -1)), file=file)
    return path


def report_pack(bench: Bench, model: Path | None) -> None:
    ours = bench.submit("pack", model or write_islands(bench.scratch / "islands.obj", 1500), "glb")
    atlas = json.loads(ours.output)["report"]["atlas"]
    print(f"Packing {atlas['island_count']:,} islands: {ours.seconds:.2f} s, "
          f"{atlas['coverage_percent']:.1f} % of the square")


def report_import(bench: Bench) -> None:
    for extension in ("ply", "obj"):
        model = bench.sample(f"import.{extension}", LARGE, "--seed", 5)  # New to the server, so all of it is sent.
        ours = bench.imported(model)
        triangles = json.loads(ours.output)["report"]["triangles"]
        compare_with_assimp(f"Import of {triangles:,} triangles, {model.stat().st_size / MEGABYTE:.0f} MB of "
                            f"{extension.upper()}, to GLB", ours, bench.assimp(model))


def report_growth(bench: Bench) -> None:
    print(f"{'Import to GLB':<28}{'Time':>10}{'Memory':>12}{'For each million triangles':>30}")
    for extension in ("ply", "obj"):
        for size in (LARGE // 10, LARGE, 10 * LARGE):
            model = bench.sample(f"growth.{extension}", size, "--seed", 6)
            ours = bench.imported(model)
            model.unlink()
            millions = json.loads(ours.output)["report"]["triangles"] / 1e6
            megabytes = ours.peak_bytes / MEGABYTE
            print(f"  {f'{millions:.1f} million, {extension.upper()}':<26}{ours.seconds:>8.2f} s{megabytes:>9.0f} MB"
                  f"{ours.seconds / millions:>16.2f} s{megabytes / millions:>9.0f} MB")


def median_run(bench: Bench, kind: str, model: Path, extension: str, *options: str | int | Path) -> float:
    return statistics.median(bench.submit(kind, model, extension, "--no-cache", *options).seconds for _ in range(5))


def report_rig(bench: Bench, characters: list[Path]) -> None:
    print(f"{'Rig, median of 5':<28}{'Triangles':>10}{'Sidecar':>12}{'With chains grown':>20}{'Sidecar / import':>20}")
    for model in characters or [bench.mannequin("woman", "--hair", "--skirt")]:
        triangles = json.loads(bench.submit("import", model, "glb").output)["report"]["triangles"]
        imported, sidecar = median_run(bench, "import", model, "glb"), median_run(bench, "rig", model, "json")
        grown = median_run(bench, "rig", model, "glb", "--grow-cloth", "all")
        print(f"  {model.name:<26}{triangles:>10,}{1000 * sidecar:>9.0f} ms{1000 * grown:>17.0f} ms"
              f"{sidecar / imported:>20.2f}")


def report_fit(bench: Bench, characters: list[Path]) -> None:
    items: list[str | Path] = []
    for flag, item in (("--ring", "ring"), ("--necklace", "necklace"), ("--weapon", "rifle")):
        run(PROGRAMS / "vixsample", bench.scratch / f"{item}.glb", "--item", item)
        items += [flag, bench.scratch / f"{item}.glb"]
    print(f"{'Three fits, median of 5':<28}{'Necklace':>10}{'Whole job':>12}{'Whole / import':>20}")
    for model in characters or [bench.mannequin("man")]:
        runs = [bench.submit("fit", model, "fitted", "--no-cache", *items) for _ in range(5)]
        necklace = statistics.median(json.loads(each.output)["stages"]["necklace"] for each in runs)
        whole = statistics.median(each.seconds for each in runs)
        print(f"  {model.name:<26}{1000 * necklace:>7.1f} ms{1000 * whole:>9.0f} ms"
              f"{whole / median_run(bench, 'import', model, 'glb'):>20.2f}")


def list_outfits() -> list[str]:
    return list(json.loads(run(PROGRAMS / "vixclient", "catalogue", "--json").output)["outfits"])


def report_garment(bench: Bench, characters: list[Path]) -> None:
    outfits = list_outfits()
    bodies = characters or [bench.mannequin(race) for race in RACES]
    imported = median_run(bench, "import", bodies[0], "glb")
    print(f"{f'Outfits on {len(bodies)} bodies':<28}{'Median':>10}{'Slowest':>12}{'Median / import':>20}")
    total = 0.0
    for outfit in outfits:
        seconds = [bench.submit("garment", body, "dressed", "--no-cache", "--outfit", outfit).seconds
                   for body in bodies]
        total += sum(seconds)
        median = statistics.median(seconds)
        print(f"  {outfit:<26}{median:>8.2f} s{max(seconds):>10.2f} s{median / imported:>20.1f}")
    print(f"  {f'All {len(outfits) * len(bodies)}, one after another':<26}{total:>8.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run")
    parser.add_argument("--meshes", nargs="+", type=Path, default=[], metavar="FOLDER",
                        help="remesh the .obj, .ply, .stl and .glb files here, not generated ones")
    parser.add_argument("--large", type=Path, metavar="FILE", help="the large model, not a generated one")
    parser.add_argument("--islands", type=Path, metavar="FILE", help="the layout to pack, not a generated one")
    parser.add_argument("--characters", nargs="+", type=Path, default=[], metavar="FILE",
                        help="the rigged bodies, not mannequins")
    parser.add_argument("--soak-minutes", type=float, default=10, help="how long the soak lasts")
    args = parser.parse_args()

    print(f"{len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f}")
    with private_server() as bench:
        if "idle" in args.only:
            report_idle_memory(bench, "at its start")
        if "cache" in args.only:
            report_cache_hit(bench)
        if "retopo" in args.only:
            report_retopo(bench, args.meshes, baked=False)
        if "whole" in args.only:
            report_retopo(bench, args.meshes, baked=True)
        if "pack" in args.only:
            report_pack(bench, args.islands)
        if "large" in args.only:
            report_large(bench, args.large)
        if "import" in args.only:
            report_import(bench)
        if "growth" in args.only:
            report_growth(bench)
        if "rig" in args.only:
            report_rig(bench, args.characters)
        if "fit" in args.only:
            report_fit(bench, args.characters)
        if "garment" in args.only:
            report_garment(bench, args.characters)
        if "batch" in args.only:
            bodies = args.characters or [bench.mannequin(race) for race in RACES]
            farm.report_batch(PROGRAMS, bench.scratch, bench.address, bodies, list_outfits())
        if "idle" in args.only:
            report_idle_memory(bench, "after all that")
    for part in farm.LOAD_PARTS:
        if part in args.only:
            farm.report_load(PROGRAMS, part, args.soak_minutes)


if __name__ == "__main__":
    try:
        main()
    except (Failure, subprocess.CalledProcessError) as failure:
        sys.exit(str(failure))
