"""The speeds that Vix aims for, and how one run did against them."""

import statistics
from dataclasses import dataclass

from tables import Report, mean_of, worst_of


@dataclass(frozen=True)
class Figures:
    by_model: dict[str, float]  # Without the models on which either side failed.
    models: int


Measured = dict[tuple[str, str], Figures]  # By job, and by what it was compared with.


@dataclass(frozen=True)
class Target:
    key: tuple[str, str]
    title: str
    bound: float
    at_least: bool = True
    inverted: bool = False  # The figures are the peer's time over Vix's, and the target is stated the other way round.


TARGETS = (
    Target(("retopo", "quadriflow"), "Retopology: QuadriFlow's time over Vix's", 5),
    Target(("retopo", "instant-meshes"), "Retopology: Vix's time over Instant Meshes'", 2, False, inverted=True),
    Target(("unwrap", "xatlas"), "Unwrapping: xatlas's time over Vix's", 2),
    Target(("whole", "blender"), "The whole job: Blender's time over Vix's", 5),
    Target(("large", "assimp"), "A large model to a baked GLB: Vix's time over assimp's conversion", 3, False),
    Target(("large", "memory"), "The same: Vix's peak memory, in GB", 1.5, False),
    Target(("retopo", "threads"), "Two threads' speed over one's: retopology", 1.7),
    Target(("unwrap", "threads"), "The same: unwrapping", 1.7),
    Target(("whole", "threads"), "The same: the whole job", 1.7),
    Target(("large", "threads"), "The same: the large model", 1.7),
)


def report_targets(report: Report, measured: Measured) -> None:
    if not any(target.key in measured for target in TARGETS):
        return
    report.table("Targets", "What", "Target", "Measured", "Worst case", "Met")
    for target in TARGETS:
        aim = f"{'at least' if target.at_least else 'at most'} {target.bound:g}"
        figures = measured.get(target.key)
        if not figures or not figures.by_model:
            report.row(target.title, aim, "no result" if figures else "not run", "", "")
            continue
        values = {name: 1 / value if target.inverted else value for name, value in figures.by_model.items()}
        mean = statistics.geometric_mean(values.values())
        met = mean >= target.bound if target.at_least else mean <= target.bound
        report.row(target.title, aim, mean_of(values, figures.models),
                   worst_of(values, target.at_least) if figures.models > 1 else "", "yes" if met else "**no**")
