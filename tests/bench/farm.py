"""The benchmark's parts that measure the service under load, and a batch on remote workers."""

import contextlib
import hashlib
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

LOAD_PARTS = ("hits", "jobs", "queue", "soak")
REMOTE_WORKERS = 2


def report_load(programs: Path, part: str, soak_minutes: float) -> None:
    sys.stdout.flush()
    subprocess.run([programs / "load_bench", part, "--soak-minutes", str(soak_minutes)], check=True)


@contextlib.contextmanager
def running(log: Path, *command: str | Path) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("a") as file, subprocess.Popen(command, stdout=file, stderr=file) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def remote_farm(programs: Path, folder: Path) -> Iterator[str]:
    """A server with an empty cache, and workers that share no file with it. Yields its address."""
    folder.mkdir()
    log, socket = folder / "log", folder / "data" / "server.sock"
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(running(log, programs / "vixserver", "--data", socket.parent, "--workers", "0"))
        while not socket.exists():
            if server.poll() is not None:
                raise SystemExit(log.read_text())
            time.sleep(0.02)
        for host in (f"host-{number}" for number in range(REMOTE_WORKERS)):
            stack.enter_context(running(log, programs / "vixworker", "--server", f"unix:{socket}", "--host", host,
                                        "--cache", folder / host))
        yield f"unix:{socket}"


def write_manifest(folder: Path, bodies: list[Path], outfits: list[str]) -> Path:
    folder.mkdir()
    matrix = {"input": [str(body.resolve()) for body in bodies], "outfit": outfits}
    manifest = folder / "batch.json"
    manifest.write_text(json.dumps({"jobs": [{"kind": "garment", "matrix": matrix, "output": "out/{input}/{outfit}"}]}))
    return manifest


def outputs_of(manifest: Path) -> dict[Path, str]:
    folder = manifest.parent / "out"
    return {path.relative_to(folder): hashlib.sha256(path.read_bytes()).hexdigest()
            for path in folder.rglob("[!.]*") if path.is_file()}


def run_batch(programs: Path, title: str, manifest: Path, address: str) -> int:
    """Returns how many of its jobs had to run."""
    start = time.perf_counter()
    client = subprocess.run([programs / "vixclient", "batch", manifest, "--json", "--server", address],
                            check=True, stdout=subprocess.PIPE)
    seconds = time.perf_counter() - start
    ran = sum(not job["cached"] for job in json.loads(client.stdout)["jobs"])
    print(f"  {title:<40}{seconds:>8.2f} s{ran:>10}")
    return ran


def report_batch(programs: Path, scratch: Path, local_address: str, bodies: list[Path], outfits: list[str]) -> None:
    local, remote, fresh = (write_manifest(scratch / name, bodies, outfits) for name in ("local", "remote", "fresh"))
    print(f"{f'{len(bodies)} bodies in {len(outfits)} outfits, as one batch':<42}{'Time':>10}{'Jobs run':>10}")
    run_batch(programs, "On the server's own worker", local, local_address)
    with remote_farm(programs, scratch / "farm") as address:
        run_batch(programs, f"On {REMOTE_WORKERS} remote workers", remote, address)
        misses = run_batch(programs, "Again", remote, address)
        misses += run_batch(programs, "Again, into an empty folder", fresh, address)
    expected = outputs_of(local)
    if misses:
        raise SystemExit("A repeated batch missed the cache.")
    if len(expected) < len(bodies) * len(outfits) or not expected == outputs_of(remote) == outputs_of(fresh):
        raise SystemExit("The remote workers' files differ from the local ones, or some are missing.")
    print(f"  All {len(expected)} files are the same each time")
