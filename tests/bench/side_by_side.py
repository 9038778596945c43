"""The parts that give Vix and its peers the same meshes, and compare their times and their results."""

import statistics
from dataclasses import dataclass
from typing import Any

import measuring
from session import VIX, Model, Session, Trial, title_of
from tables import mean_of, seconds, worst_of
from targets import Figures
from timing import Failure


@dataclass(frozen=True)
class Column:
    key: str
    title: str
    decimals: int
    better: str = "less"  # Or "more", or "" for a figure that is shown and not compared.

    def shown(self, figures: dict[str, Any]) -> str:
        return f"{figures[self.key]:,.{self.decimals}f}" if self.key in figures else ""

    def ratio(self, ours: dict[str, Any], theirs: dict[str, Any]) -> float:
        """A zero counts as one unit of the last decimal."""
        least = 10.0 ** -self.decimals
        return float(max(ours[self.key], least) / max(theirs[self.key], least))


@dataclass(frozen=True)
class Contest:
    job: str
    title: str
    columns: tuple[Column, ...]
    summed_up: bool = True  # Whether a table of ratios follows that of each model's figures.


ISLANDS, COVERAGE = Column("islands", "Islands", 0), Column("coverage", "Coverage, %", 1, "more")
GAP = Column("gap", "Least gap", 1, "")
RETOPO = Contest("retopo", "Retopology", (
    Column("faces", "Faces", 0, ""), Column("irregular", "Irregular vertices", 0),
    Column("angle_error", "Angle error", 2), Column("distance", "Mean distance", 4),
    Column("distance_p99", "99th percentile", 3), Column("crease_distance", "Crease distance", 4)))
UNWRAP = Contest("unwrap", "Unwrapping", (
    ISLANDS, Column("seam_length", "Length of seams", 1), Column("stretch", "Stretch", 3), COVERAGE, GAP))
PACK = Contest("pack", "Packing", (ISLANDS, COVERAGE, GAP), summed_up=False)
WHOLE = Contest("whole", "The whole job", (
    Column("colour_psnr", "Colour PSNR, dB", 1), Column("normal_error", "Error of normals, degrees", 2)),
    summed_up=False)

Judged = dict[str, dict[str, dict[str, Any]]]  # Figures by tool and model. "faults" lists what makes a result unsound.


def report_times(session: Session, contest: Contest, models: list[Model]) -> None:
    report, peers = session.report, session.peers_for(contest.job)
    report.table(f"{contest.title}: time", "Model", VIX, *map(title_of, peers))
    ratios: dict[str, dict[str, float]] = {peer: {} for peer in peers}
    for model in models:
        ours = session.trial(contest.job, model)
        cells = [seconds(ours.run.seconds) if isinstance(ours, Trial) else f"**failed**: {ours}"]
        for peer in peers:
            theirs = session.trial(contest.job, model, peer)
            cells.append(seconds(theirs.run.seconds) if isinstance(theirs, Trial) else f"failed: {theirs}")
            if isinstance(ours, Trial) and isinstance(theirs, Trial):
                ratios[peer][model.name] = theirs.run.seconds / ours.run.seconds
                cells[-1] += f" ({ratios[peer][model.name]:.1f}×)"
        report.row(model.name, *cells)
    if peers:
        report.row("**Over Vix's time: geometric mean**", "", *(mean_of(ratios[peer], len(models)) for peer in peers))
        report.row("**Vix's worst case**", "", *(worst_of(ratios[peer], more_is_better=True) for peer in peers))
    session.measured.update({(contest.job, peer): Figures(ratios[peer], len(models)) for peer in peers})


def report_figures(session: Session, contest: Contest, models: list[Model]) -> Judged:
    """Measures the files that the timed commands wrote."""
    tools, calls = [VIX, *session.peers_for(contest.job)], []
    for model in models:
        trials = {tool: session.trial(contest.job, model, tool) for tool in tools}
        results = {tool: trial.result for tool, trial in trials.items() if isinstance(trial, Trial)}
        calls.append((contest.job, model.path, results, model.sharp, session.quads, session.resolution, session.margin))
    session.report.table(f"{contest.title}: each result", "Model", "By", *(each.title for each in contest.columns),
                         "Faults")
    judged: Judged = {tool: {} for tool in tools}
    for model, by_tool in zip(models, measuring.each("judge", calls)):
        if isinstance(by_tool, Failure):
            session.report.row(model.name, "", *[""] * len(contest.columns), f"not measured: {by_tool}")
            continue
        for tool, figures in by_tool.items():
            judged[tool][model.name] = figures
            session.report.row(model.name, title_of(tool), *(column.shown(figures) for column in contest.columns),
                               ", ".join(figures["faults"]))
    return judged


def compared(column: Column, ours: dict[str, dict[str, Any]], theirs: dict[str, dict[str, Any]]) -> str:
    ratios = [column.ratio(ours[name], theirs[name]) for name in ours.keys() & theirs.keys()
              if column.key in ours[name] and column.key in theirs[name]]
    if not ratios:
        return ""
    return f"{statistics.geometric_mean(ratios):.2f} ({(min if column.better == 'more' else max)(ratios):.2f})"


def report_ratios(session: Session, contest: Contest, judged: Judged, models: int) -> None:
    columns = [column for column in contest.columns if column.better]
    session.report.table(f"{contest.title}: quality", "Vix's over the peer's: mean (worst)", "Sound",
                         *(column.title.removesuffix(", %") for column in columns))
    for tool, by_model in judged.items():
        sound = sum(not figures["faults"] for figures in by_model.values())
        session.report.row(title_of(tool), f"{sound} of {models}",
                           *("" if tool == VIX else compared(column, judged[VIX], by_model) for column in columns))


def report_contest(session: Session, contest: Contest, models: list[Model], with_quality: bool) -> None:
    report_times(session, contest, models)
    if with_quality:
        judged = report_figures(session, contest, models)
        if contest.summed_up:
            report_ratios(session, contest, judged, len(models))
