"""The parts that measure how Vix scales: with the size of a model, and with threads."""

import filecmp
from pathlib import Path

from models import LARGE, Models
from product import CORES, answer, sample
from session import Model, Session, Trial
from tables import mean_of, megabytes, seconds, worst_of
from targets import Figures
from timing import Failure, Run

THREAD_ROUNDS = 3


def succeeded(trial: Trial | Failure) -> Run:
    if isinstance(trial, Failure):
        raise trial
    return trial.run


def converted(session: Session, model: Model) -> Trial | Failure:
    return session.trial("import", model, "assimp") if "assimp" in session.peers else Failure("not installed")


def cost(trial: Trial | Failure) -> str:
    if isinstance(trial, Failure):
        return f"failed: {trial}"
    return f"{seconds(trial.run.seconds)}, {megabytes(trial.run.peak_bytes)}"


def beside(ours: Run, theirs: Trial | Failure) -> list[str]:
    if isinstance(theirs, Failure):
        return [cost(theirs), "", ""]
    return [cost(theirs), f"{ours.seconds / theirs.run.seconds:.2f}", f"{ours.peak_bytes / theirs.run.peak_bytes:.2f}"]


ASSIMP_COLUMNS = ("Triangles", "Vix", "assimp, only converting to GLB", "Time over assimp's", "Memory over assimp's")


def report_large(session: Session, model: Model) -> None:
    session.report.table("A large model", "To", *ASSIMP_COLUMNS)
    theirs = converted(session, model)
    for job, title in (("retopo", "Bare quads"), ("whole", "A baked GLB")):
        trial = session.trial(job, model)
        ours = succeeded(trial)
        session.report.row(title, f"{answer(ours)['report']['source_triangles']:,}", cost(trial), *beside(ours, theirs))
    session.measured["large", "memory"] = Figures({model.name: ours.peak_bytes / 1e9}, 1)
    if isinstance(theirs, Trial):
        session.measured["large", "assimp"] = Figures({model.name: ours.seconds / theirs.run.seconds}, 1)


def generated(folder: Path, extension: str, triangles: int) -> Model:
    path = sample(folder / f"{triangles}.{extension}", "--triangles", triangles, "--seed", 5)
    return Model(path.name, path)


def report_import(session: Session) -> None:
    session.report.table("Import", "To GLB, from", *ASSIMP_COLUMNS)
    for extension in ("ply", "obj"):
        model = generated(session.scratch, extension, LARGE)
        trial = session.trial("import", model)
        ours = succeeded(trial)
        session.report.row(f"{megabytes(model.path.stat().st_size)} of {extension.upper()}",
                           f"{answer(ours)['report']['triangles']:,}", cost(trial),
                           *beside(ours, converted(session, model)))


def report_growth(session: Session) -> None:
    session.report.table("Growth", "Triangles", "PLY to GLB", "OBJ to GLB")
    for size in (LARGE // 10, LARGE, 10 * LARGE):
        cells = []
        for extension in ("ply", "obj"):
            model = generated(session.scratch, extension, size)
            trial = session.trial("import", model)
            model.path.unlink()
            if isinstance(trial, Trial):
                trial.result.unlink()
            cells.append(cost(trial))
        session.report.row(f"about {size / 1e6:g} million", *cells)


def speed_up(session: Session, job: str, model: Model, ratios: dict[str, float]) -> str:
    """Adds the model's ratio, and returns its cell. A host's speed drifts, so the two counts take turns, and the
    quickest run of each stands."""
    ones: list[float] = []
    twos: list[float] = []
    for _ in range(THREAD_ROUNDS):
        one, two = (session.trial(job, model, threads=threads, afresh=True) for threads in (1, 2))
        if isinstance(one, Failure) or isinstance(two, Failure):
            return "**failed**"
        if not filecmp.cmp(one.result, two.result, shallow=False):
            session.vix_failures += 1
            return "**the bytes differ**"
        ones.append(one.run.seconds)
        twos.append(two.run.seconds)
    ratios[model.name] = min(ones) / min(twos)
    return f"{min(ones):.2f} / {min(twos):.2f} = {ratios[model.name]:.2f}"


def report_threads(session: Session, models: Models, with_large: bool) -> None:
    if CORES < 2:
        raise Failure("It takes two cores.")
    inputs = {"retopo": models.welded, "unwrap": models.welded, "whole": models.meshes}
    ratios: dict[str, dict[str, float]] = {job: {} for job in (*inputs, "large")}
    report, count = session.report, len(models.meshes)
    report.table("Threads", "Seconds on one / on two", "Retopology", "Unwrapping", "The whole job")
    for name in (model.name for model in models.meshes):
        report.row(name, *(next((speed_up(session, job, each, ratios[job]) for each in given if each.name == name), "")
                           for job, given in inputs.items()))
    report.row("**Geometric mean**", *(mean_of(ratios[job], count) for job in inputs))
    report.row("**Worst case**", *(worst_of(ratios[job], more_is_better=True) for job in inputs))
    session.measured.update({(job, "threads"): Figures(ratios[job], count) for job in inputs})
    if with_large:
        report.row(models.large.name, "", "", speed_up(session, "whole", models.large, ratios["large"]))
        session.measured["large", "threads"] = Figures(ratios["large"], 1)
