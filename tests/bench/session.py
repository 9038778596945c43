"""What the parts of one run share: its settings, its models, and the trials made so far."""

import sys
from dataclasses import dataclass, field
from pathlib import Path

import product
from peers import PEERS, Request
from tables import Report
from targets import Measured
from timing import Failure, Run, Word, explained, run

VIX = "Vix"


@dataclass(frozen=True)
class Model:
    name: str
    path: Path
    sharp: bool = False  # A CAD part, for which peers are told to keep sharp edges.


@dataclass(frozen=True)
class Trial:
    run: Run
    result: Path


def vix_arguments(ask: Request) -> tuple[str, list[Word]]:
    atlas: list[Word] = ["--resolution", ask.resolution, "--margin", ask.margin]
    arguments: dict[str, tuple[str, list[Word]]] = {
        "retopo": ("retopo", ["--quads", ask.quads, "--unwrap", "never"]),
        "whole": ("retopo", ["--quads", ask.quads, *atlas]),
        "unwrap": ("unwrap", atlas),
        "pack": ("pack", atlas),
        "import": ("import", []),
    }
    return arguments[ask.job]


@dataclass
class Session:
    scratch: Path
    peers: dict[str, Path]  # Their programs, by the keys of PEERS.
    quads: int
    resolution: int
    time_limit: float  # For a peer.
    margin: int = 4
    report: Report = field(default_factory=Report)
    measured: Measured = field(default_factory=dict)
    vix_failures: int = 0
    _trials: dict[tuple[str, Path, str, int], Trial | Failure] = field(default_factory=dict)

    def peers_for(self, job: str) -> list[str]:
        return [name for name, peer in PEERS.items() if name in self.peers and job in peer.jobs]

    def trial(self, job: str, model: Model, tool: str = VIX, threads: int = product.CORES,
              afresh: bool = False) -> Trial | Failure:
        """Unless `afresh`, runs it only the first time that it is asked for."""
        key = job, model.path, tool, threads
        if afresh or key not in self._trials:
            # A folder each, since an OBJ names its material file, and so results with other names would differ.
            folder = self.scratch / job / model.name / (f"vix-{threads}" if tool == VIX else tool)
            folder.mkdir(parents=True, exist_ok=True)
            result = folder / ("result.glb" if job in ("whole", "import") else "result.obj")
            ask = Request(job, model.path, result, model.sharp, self.quads, self.resolution, self.margin)
            try:
                self._trials[key] = Trial(self._run(tool, ask, threads), result)
            except Failure as failure:
                print(f"{tool} on {model.name}: {explained(failure)}", file=sys.stderr)
                self._trials[key] = failure
                self.vix_failures += tool == VIX
        return self._trials[key]

    def _run(self, tool: str, ask: Request, threads: int) -> Run:
        ask.result.unlink(missing_ok=True)
        if tool == VIX:
            kind, options = vix_arguments(ask)
            return product.submit_cold(kind, ask.source, ask.result, "--threads", threads, *options)
        done = run(self.peers[tool], *PEERS[tool].arguments(ask), time_limit=self.time_limit)
        if not ask.result.is_file() or ask.result.stat().st_size == 0:
            raise Failure(f"wrote nothing, after {done.seconds:.1f} s")
        return done


def title_of(tool: str) -> str:
    return VIX if tool == VIX else PEERS[tool].title
