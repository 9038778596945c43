"""Measures Vix beside its peers in one run, so that the ratios hold on a busy or a slow machine too.

Each time is that of a whole command, from its start to its exit, with a server already running.
"""

import argparse
import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAMS = HERE.parent.parent / "build" / "bin"
PARTS = ("idle", "cache", "retopo", "large", "import", "growth")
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

    def retopo(self, model: Path, *options: str) -> Run:
        return run(PROGRAMS / "vixclient", "submit", "retopo", model, "-o", self.scratch / "vix.obj", "--quads", QUADS,
                   "--unwrap", "never", "--json", "--server", self.address, *options)

    def imported(self, model: Path) -> Run:
        """With the peak memory of the runner or the client, whichever is more."""
        client = run(PROGRAMS / "vixclient", "submit", "import", model, "-o", self.scratch / "vix.glb", "--json",
                     "--server", self.address)
        job = json.loads(client.output)
        if job["cached"]:
            raise Failure(f"{model.name} was imported before.")
        return Run(client.seconds, max(client.peak_bytes, job["peak_memory_bytes"]), client.output)

    def assimp(self, model: Path) -> Run:
        return run("assimp", "export", model, self.scratch / "assimp.glb", "-fglb2")

    def quadriflow(self, model: Path) -> Run:
        return run("blender", "--background", "--factory-startup", "--python-exit-code", 1,
                   "--python", HERE / "quadriflow.py", "--", model, self.scratch / "blender.obj", QUADS)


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


def report_retopo(bench: Bench, folders: list[Path]) -> None:
    models = sorted(path for folder in folders for path in folder.iterdir()
                    if path.suffix.lower() in (".obj", ".ply", ".stl", ".glb"))
    if not folders:
        models = [bench.sample("elephant.obj", 70_000),
                  *(bench.sample(f"noisy-{seed}.obj", 40_000, "--seed", seed) for seed in (1, 2)),
                  *(bench.sample(f"clean-{seed}.obj", 20_000, "--seed", seed, "--clean") for seed in (3, 4))]
    print(f"{f'Retopology to {QUADS} quads':<28}{'Vix':>10}{'QuadriFlow':>12}{'QuadriFlow / Vix':>18}")
    ratios = []
    for model in models:
        try:
            ours, theirs = bench.retopo(model, "--no-cache").seconds, bench.quadriflow(model).seconds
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
    ours = bench.retopo(model, "--no-cache")
    job = json.loads(ours.output)
    compare_with_assimp(f"Retopology of {job['report']['source_triangles']:,} triangles",
                        Run(ours.seconds, job["peak_memory_bytes"], ours.output), bench.assimp(model))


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run")
    parser.add_argument("--meshes", nargs="+", type=Path, default=[], metavar="FOLDER",
                        help="remesh the .obj, .ply, .stl and .glb files here, not generated ones")
    parser.add_argument("--large", type=Path, metavar="FILE", help="the large model, not a generated one")
    args = parser.parse_args()

    print(f"{len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f}")
    with private_server() as bench:
        if "idle" in args.only:
            report_idle_memory(bench, "at its start")
        if "cache" in args.only:
            report_cache_hit(bench)
        if "retopo" in args.only:
            report_retopo(bench, args.meshes)
        if "large" in args.only:
            report_large(bench, args.large)
        if "import" in args.only:
            report_import(bench)
        if "growth" in args.only:
            report_growth(bench)
        if "idle" in args.only:
            report_idle_memory(bench, "after all that")


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
