"""The parts that measure the service: its cache, a batch on remote workers, and its rates under load."""

import hashlib
import json
import statistics
import subprocess
import time
from pathlib import Path

from product import PROGRAMS, Server, answer, new_server, sample
from session import Session
from tables import Report, megabytes, milliseconds, seconds
from timing import Failure, run

REMOTE_WORKERS = 2


def report_cache(session: Session) -> None:
    model = sample(session.scratch / "cached.ply", "--triangles", 105_000)
    session.report.table("The cache", "What", "Measured")
    with new_server() as server:
        miss, *hits = (server.submit("retopo", model, session.scratch / "cached.obj", "--unwrap", "never")
                       for _ in range(22))
        if not all(answer(hit)["cached"] for hit in hits):
            raise Failure("A repeated request was not answered from the cache.")
        times = [hit.seconds for hit in hits]
        session.report.row(f"A hit on a file of {megabytes(model.stat().st_size)}, median of {len(hits)}",
                           milliseconds(statistics.median(times)))
        session.report.row("The slowest", milliseconds(max(times)))
        session.report.row("The miss", seconds(miss.seconds))
        time.sleep(1)
        session.report.row("The idle server afterwards", megabytes(server.resident_bytes()))


def report_load(report: Report, title: str, *arguments: str) -> None:
    report.heading(title)
    with subprocess.Popen([str(PROGRAMS / "load_bench"), *arguments], stdout=subprocess.PIPE, text=True) as program:
        report.line("```text")
        for line in program.stdout or ():
            report.line(line.rstrip())
        report.line("```")
    if program.returncode != 0:
        raise Failure(f"load_bench exited with {program.returncode}.")


def write_manifest(folder: Path, bodies: list[Path], outfits: list[str]) -> Path:
    folder.mkdir(exist_ok=True)
    matrix = {"input": [str(body.resolve()) for body in bodies], "outfit": outfits}
    manifest = folder / "batch.json"
    manifest.write_text(json.dumps({"jobs": [{"kind": "garment", "matrix": matrix, "output": "out/{input}/{outfit}"}]}))
    return manifest


def outputs_of(manifest: Path) -> dict[Path, str]:
    folder = manifest.parent / "out"
    return {path.relative_to(folder): hashlib.sha256(path.read_bytes()).hexdigest()
            for path in folder.rglob("[!.]*") if path.is_file()}


def run_batch(report: Report, title: str, manifest: Path, server: Server) -> int:
    """Returns how many of its jobs had to run."""
    batch = run(PROGRAMS / "vixclient", "batch", manifest, "--json", "--server", server.address, time_limit=3600)
    ran = sum(not job["cached"] for job in answer(batch)["jobs"])
    report.row(title, seconds(batch.seconds), ran, len(outputs_of(manifest)))
    return ran


def report_batch(session: Session, bodies: list[Path], outfits: list[str]) -> None:
    report = session.report
    local, remote, fresh = (write_manifest(session.scratch / name, bodies, outfits)
                            for name in ("local", "remote", "fresh"))
    report.table("A batch", f"{len(bodies)} bodies in {len(outfits)} outfits", "Time", "Jobs run", "Files")
    with new_server() as server:
        run_batch(report, "On the server's own worker", local, server)
    with new_server(REMOTE_WORKERS) as server:
        run_batch(report, f"On {REMOTE_WORKERS} remote workers", remote, server)
        misses = run_batch(report, "Again", remote, server)
        misses += run_batch(report, "Again, into an empty folder", fresh, server)
    expected = outputs_of(local)
    if misses:
        raise Failure("A repeated batch missed the cache.")
    if len(expected) < len(bodies) * len(outfits) or not expected == outputs_of(remote) == outputs_of(fresh):
        raise Failure("The remote workers' files differ from the local ones, or some are missing.")
