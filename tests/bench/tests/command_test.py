"""The benchmark runs and prints its tables. No time is asserted."""

import re
import subprocess
import sys
from pathlib import Path

from product import CORES, sample
from tables import Report, with_sections
from targets import Figures, report_targets

BENCH = Path(__file__).resolve().parent.parent


def benchmark(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, "-B", BENCH / "benchmark.py", "--quads", "200", "--resolution", "128",
                           *arguments], capture_output=True, text=True)


def tables_in(text: str) -> dict[str, list[list[str]]]:
    return {section.partition("\n")[0]: [line[2:-2].split(" | ") for line in re.findall(r"^\|.*", section, re.M)]
            for section in text.split("### ")[1:]}


def script(path: Path, line: str) -> Path:
    path.write_text(f"#!/bin/sh\n{line}\n")
    path.chmod(0o755)
    return path


def tiny_mesh(folder: Path) -> Path:
    return sample(folder / "a shape.glb", "--triangles", 2000, "--seed", 3, "--clean", "--painted")


def test_it_measures_vix_beside_blender_and_assimp(tmp_path: Path) -> None:
    mesh, page = tiny_mesh(tmp_path), tmp_path / "page.md"
    page.write_text((BENCH.parent.parent / "docs" / "measurements.md").read_text())
    done = benchmark(tmp_path, "--large", mesh, "--write", page,
                     "--only", "retopo", "unwrap", "whole", "large", *["threads"] * (CORES > 1))
    assert done.returncode == 0, done.stdout + done.stderr
    tables = tables_in(done.stdout)
    assert all(len(row) == len(rows[0]) for rows in tables.values() for row in rows)
    for job in ("Retopology", "Unwrapping", "The whole job"):
        assert re.fullmatch(r"a shape\.glb,[\d.]+ s,[\d.]+ s \([\d.]+×\)", ",".join(tables[f"{job}: time"][2]))
        ours, theirs = tables[f"{job}: each result"][2:]
        assert (ours[1], theirs[1]) == ("Vix", "Blender") and ours[2] and theirs[2]
    assert tables["Unwrapping: quality"][2][:2] == ["Vix", "1 of 1"]
    assert list(tables)[-1] == "Targets"
    assert [row[2] == "not run" for row in tables["Targets"][2:]] == [True] * 3 + [False] * 3 + [CORES < 2] * 4

    written = tables_in(page.read_text())
    left_out = {"Retopology: each result", "Unwrapping: each result"}
    assert all(written[title][:len(rows)] == rows for title, rows in tables.items() if title not in left_out)


def test_failures_are_shown_and_cost_nothing_else(tmp_path: Path) -> None:
    tiny_mesh(tmp_path)
    (tmp_path / "empty.obj").write_text("v 0 0 0\n")
    done = benchmark(tmp_path, "--large", tmp_path / "empty.obj", "--only", "retopo", "large", "cache",
                     "--time-limit", "2",
                     "--peer", f"quadriflow={script(tmp_path / 'hangs', 'sleep 1000')}",
                     "--peer", f"instant-meshes={script(tmp_path / 'refuses', 'exit 3')}",
                     "--peer", "quadwild=" + str(script(tmp_path / "copies", 'cp "$1" "$2"')),
                     "--peer", f"blender={script(tmp_path / 'idles', 'true')}")
    assert done.returncode == 1
    assert "empty.obj is left out" in done.stdout and "The part `large` failed" in done.stdout
    tables = tables_in(done.stdout)
    hung, refused, _, idled = tables["Retopology: time"][2][2:]
    assert hung == "failed: no result in 2 s" and refused.startswith("failed: exit 3") and "wrote nothing" in idled
    assert [cell == "none" for cell in tables["Retopology: time"][3][2:]] == [True, True, False, True]
    assert "not quads" in tables["Retopology: each result"][3][-1]
    assert len(tables["The cache"]) == 6 and tables["Targets"][2][2] == "no result"


def test_a_peer_that_is_not_there_is_refused_at_once() -> None:
    done = benchmark("--peer", "xatlas=/nowhere/xatlas")
    assert done.returncode == 2 and "'/nowhere/xatlas' is no program" in done.stderr


def test_a_target_is_judged_by_the_geometric_mean_its_own_way_round() -> None:
    report = Report()
    report_targets(report, {("retopo", "quadriflow"): Figures({"a": 2, "b": 18}, 3),
                            ("retopo", "instant-meshes"): Figures({"a": 1, "b": 1 / 9}, 2)})
    assert report.sections["Targets"][2].endswith("| at least 5 | 6.00, on 2 of 3 | 2.00, a | yes |")
    assert report.sections["Targets"][3].endswith("| at most 2 | 3.00 | 9.00, b | **no** |")


def test_writing_a_page_keeps_its_prose() -> None:
    page = "### A\n\nOne.\n\n| old |\n| old |\n\nTwo.\n\n### B\n\nThree.\n\n### C\n\n| kept |\n"
    assert with_sections(page, {"A": [r"| \1 |"], "B": ["```text", "b", "```"], "D": ["| d |"]}) == \
        "### A\n\nOne.\n\n| \\1 |\n\nTwo.\n\n### B\n\nThree.\n\n```text\nb\n```\n\n### C\n\n| kept |\n"
