"""The parts that time the jobs on rigged bodies. These have no peer, so each is set beside an import of the body."""

import json
import statistics
from pathlib import Path

from models import Models
from product import PROGRAMS, Server, answer, new_server, sample
from session import Session
from tables import milliseconds, seconds
from timing import Run, Word, run


def five_runs(server: Server, kind: str, model: Path, result: Path, *options: Word) -> list[Run]:
    return [server.submit(kind, model, result, "--no-cache", *options) for _ in range(5)]


def median_seconds(runs: list[Run]) -> float:
    return statistics.median(each.seconds for each in runs)


def list_outfits() -> list[str]:
    return list(json.loads(run(PROGRAMS / "vixclient", "catalogue", "--json").output)["outfits"])


def report_rig(session: Session, models: Models) -> None:
    glb = session.scratch / "body.glb"
    session.report.table("Rig", "Median of 5", "Triangles", "Sidecar", "With chains grown", "Sidecar over import")
    with new_server() as server:
        for model in models.given_characters or [models.mannequin("woman", "--hair", "--skirt")]:
            imports = five_runs(server, "import", model, glb)
            sidecar = median_seconds(five_runs(server, "rig", model, glb.with_suffix(".json")))
            grown = median_seconds(five_runs(server, "rig", model, glb, "--grow-cloth", "all"))
            session.report.row(model.name, f"{answer(imports[0])['report']['triangles']:,}", milliseconds(sidecar),
                               milliseconds(grown), f"{sidecar / median_seconds(imports):.2f}")


def report_fit(session: Session, models: Models) -> None:
    items: list[Word] = []
    for flag, item in (("--ring", "ring"), ("--necklace", "necklace"), ("--weapon", "rifle")):
        items += [flag, sample(session.scratch / f"{item}.glb", "--item", item)]
    session.report.table("Fit", "Median of 5", "A ring, a necklace and a rifle", "The necklace's stage", "Over import")
    with new_server() as server:
        for model in models.given_characters or [models.mannequin("man")]:
            imported = median_seconds(five_runs(server, "import", model, session.scratch / "body.glb"))
            runs = five_runs(server, "fit", model, session.scratch / "fitted", *items)
            necklace = statistics.median(answer(each)["stages"]["necklace"] for each in runs)
            session.report.row(model.name, seconds(median_seconds(runs)), milliseconds(necklace),
                               f"{median_seconds(runs) / imported:.1f}")


def report_garment(session: Session, bodies: list[Path]) -> None:
    session.report.table("Garments", f"On {len(bodies)} bodies", "Median", "Slowest", "Median over import")
    with new_server() as server:
        imported = median_seconds(five_runs(server, "import", bodies[0], session.scratch / "body.glb"))
        for outfit in list_outfits():
            runs = [server.submit("garment", body, session.scratch / "dressed", "--outfit", outfit) for body in bodies]
            session.report.row(outfit, seconds(median_seconds(runs)), seconds(max(each.seconds for each in runs)),
                               f"{median_seconds(runs) / imported:.0f}")
