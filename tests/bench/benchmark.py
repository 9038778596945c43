"""Measures Vix beside its peers in one run, and prints the tables of docs/measurements.md. See docs/benchmark.md."""

import argparse
import os
import re
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path

import characters
import farm
import scaling
from models import Models, files_in, named
from peers import PEERS
from product import CORES, PROGRAMS
from session import Session
from side_by_side import PACK, RETOPO, UNWRAP, WHOLE, report_contest
from tables import with_sections
from targets import report_targets
from timing import Failure, explained, run

Part = Callable[[Session, Models, argparse.Namespace], None]
PARTS: dict[str, Part] = {
    "retopo": lambda session, models, args: report_contest(session, RETOPO, models.welded, args.quality),
    "unwrap": lambda session, models, args: report_contest(session, UNWRAP, models.welded, args.quality),
    "whole": lambda session, models, args: report_contest(session, WHOLE, models.meshes, args.quality),
    "large": lambda session, models, _: scaling.report_large(session, models.large),
    "threads": lambda session, models, args: scaling.report_threads(session, models, "large" in args.only),
    "pack": lambda session, models, args: report_contest(session, PACK, models.layouts, args.quality),
    "import": lambda session, _, __: scaling.report_import(session),
    "growth": lambda session, _, __: scaling.report_growth(session),
    "rig": lambda session, models, _: characters.report_rig(session, models),
    "fit": lambda session, models, _: characters.report_fit(session, models),
    "garment": lambda session, models, _: characters.report_garment(session, models.bodies),
    "cache": lambda session, _, __: farm.report_cache(session),
    "batch": lambda session, models, _: farm.report_batch(session, models.bodies, characters.list_outfits()),
    "load": lambda session, _, __: farm.report_load(session.report, "Under load", "hits", "jobs", "queue"),
    "soak": lambda session, _, args: farm.report_load(session.report, "A soak", "soak", "--soak-minutes",
                                                      str(args.soak_minutes)),
}


def peer(text: str) -> tuple[str, Path]:
    name, _, path = text.partition("=")
    if name not in PEERS:
        raise argparse.ArgumentTypeError(f"{name} is none of {', '.join(PEERS)}")
    if not (program := shutil.which(os.path.expanduser(path))):
        raise argparse.ArgumentTypeError(f"'{path}' is no program: give {name}=PATH")
    return name, Path(program).absolute()


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).absolute()


def with_models(text: str) -> Path:
    if not files_in([existing(text)]):
        raise argparse.ArgumentTypeError(f"{text} is no .obj, .ply, .stl or .glb file, and holds none")
    return Path(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/bench/run.sh", description=__doc__)
    add = parser.add_argument
    add("meshes", nargs="*", type=with_models, metavar="MESHES", help="folders or files; without any, generated ones")
    add("--sharp", nargs="+", type=with_models, default=[], metavar="MESHES",
        help="more meshes: CAD parts, on which peers are told to keep sharp edges")
    add("--peer", action="append", type=peer, default=[], metavar="NAME=PATH",
        help=f"one of {', '.join(PEERS)}; the last two are found on the PATH (may repeat)")
    add("--only", nargs="+", choices=PARTS, default=list(PARTS), metavar="PART", help=f"of {', '.join(PARTS)}")
    add("--large", type=existing, metavar="FILE", help="the large model, not a generated one")
    add("--layouts", nargs="+", type=with_models, default=[], metavar="MESHES", help="the layouts to pack")
    add("--characters", nargs="+", type=existing, default=[], metavar="FILE", help="the rigged bodies, not mannequins")
    add("--quads", type=int, default=5000, metavar="N", help="how many to ask for (default %(default)s)")
    add("--resolution", type=int, default=2048, metavar="N", help="of the atlas (default %(default)s)")
    add("--time-limit", type=float, default=120, metavar="SECONDS", help="for a peer's command (default %(default)s)")
    add("--soak-minutes", type=float, default=10, metavar="N", help="how long the soak lasts (default %(default)s)")
    add("--no-quality", dest="quality", action="store_false", help="take times only")
    add("--keep", type=Path, metavar="FOLDER", help="leave every input and result here")
    add("--write", type=existing, metavar="PAGE", help="also put each table under its heading in this Markdown page")
    return parser.parse_intermixed_args()


def describe_machine(session: Session) -> None:
    processor = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    session.report.table("The run", "What", "Which")
    session.report.row("Vix", run(PROGRAMS / "vixclient", "--version").output)
    session.report.row("Cores", f"{CORES} of {processor[1] if processor else os.uname().machine}")
    session.report.row("Load before it", f"{os.getloadavg()[0]:.1f}")
    session.report.row("Asked for", f"{session.quads:,} quads; {session.resolution} texels with a margin of "
                                    f"{session.margin}; at most {session.time_limit:g} s for a peer")


def run_part(name: str, session: Session, models: Models, args: argparse.Namespace) -> bool:
    """False if it failed, which costs only its own tables."""
    start, before = time.perf_counter(), dict(session.report.sections)
    try:
        PARTS[name](session, models, args)
    except Exception as error:
        if not isinstance(error, Failure):
            traceback.print_exc()
        print(f"\n**The part `{name}` failed:** {explained(error)}", flush=True)
        session.report.sections = before
        return False
    print(f"({name} took {time.perf_counter() - start:.0f} s)", file=sys.stderr)
    return True


def main() -> int:
    args = parse_arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that servers and peers are stopped.
    found = {name: Path(path) for name, each in PEERS.items() if each.from_debian and (path := shutil.which(name))}
    with tempfile.TemporaryDirectory(prefix="vix-bench-") as temporary:
        scratch = (args.keep or Path(temporary)).resolve()
        scratch.mkdir(parents=True, exist_ok=True)
        session = Session(scratch, found | dict(args.peer), args.quads, args.resolution, args.time_limit)
        models = Models(scratch, named(files_in(args.meshes), files_in(args.sharp)), named(files_in(args.layouts), []),
                        args.large, args.characters)
        describe_machine(session)
        try:
            finished = [run_part(name, session, models, args) for name in PARTS if name in args.only]
        except KeyboardInterrupt:
            report_targets(session.report, session.measured)
            return 130
    report_targets(session.report, session.measured)
    if args.write:
        args.write.write_text(with_sections(args.write.read_text(), session.report.sections))
    return 0 if all(finished) and not session.vix_failures else 1


if __name__ == "__main__":
    sys.exit(main())
