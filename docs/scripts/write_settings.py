#!/usr/bin/env python3
"""Writes docs/settings.md from what the private server of build/bin, or of $VIX_PROGRAMS, says of its settings."""

import json
import os
import subprocess
import urllib.request
from pathlib import Path
from typing import Any

DOCS = Path(__file__).resolve().parents[1]
PAGE = DOCS / "settings.md"

HEAD = """# Settings

Every kind of job and its settings. This page is [generated](development.md#generated-files) from
`proto/vix/v1/settings.proto`. A setting has the same name as a flag of [`vixclient submit KIND`](cli.md#submit), as a
key of a [settings file](cli.md#settings-files), and with underscores in [HTTP](http.md) and [Python](python.md).
"""
TOPICS = {"retopo": "retopology.md", "import": "import.md", "unwrap": "atlas.md", "pack": "atlas.md#packing-a-layout",
          "bake": "baking.md", "rig": "rig.md", "fit": "fit.md", "garment": "garments.md",
          "view": "import.md#a-light-copy"}
PLACEHOLDERS = {"boolean": "", "integer": "N", "number": "NUMBER", "string": "TEXT", "choice": "NAME", "file": "FILE"}

Json = dict[str, Any]


def describe(vixclient: Path) -> Json:
    entrance = json.loads(subprocess.run([vixclient, "ui", "--json"], check=True, stdout=subprocess.PIPE).stdout)
    headers = {"Authorization": f"Bearer {entrance['token']}"}
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(urllib.request.Request(f"{entrance['url']}/v1/kinds", headers=headers)) as answer:
        return dict(json.load(answer))


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def number(value: float) -> str:
    return f"{value:.6f}".rstrip("0").rstrip(".")


def usage(setting: Json) -> str:
    if "output" in setting:
        value = "DIR" if setting["output"].endswith("/") else "FILE" + Path(setting["output"]).suffix
    else:
        value = setting.get("placeholder") or PLACEHOLDERS[setting["type"]]
    return f"{flag(setting['name'])} {value}".strip()


def default(setting: Json) -> str:
    value = setting.get("default", False)
    return "" if value is False else f"`{value}`" if isinstance(value, str) else number(value)


def allowed(setting: Json) -> str:
    if "min" in setting:
        return f"{number(setting['min'])} to {number(setting['max'])}"
    return ", ".join(f"`{choice}`" for choice in setting.get("choices", []))


def meaning(setting: Json) -> str:
    facts = [setting["help"]]
    if setting.get("required"):
        facts.append("Required")
    if setting.get("repeated"):
        facts.append("May repeat")
    if "needs" in setting:
        facts.append(f"Needs `{flag(setting['needs'])}`")
    return ". ".join(facts)


def table(heads: list[str], rows: list[list[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines)


def section(title: str, lead: str, settings: list[Json]) -> str:
    rows = [[f"`{usage(each)}`", default(each), allowed(each), meaning(each)] for each in settings]
    return f"## {title}\n\n{lead}\n\n" + table(["Flag", "Default", "Allowed", "Meaning"], rows)


def outputs(kind: Json) -> str:
    return ", ".join("A folder" if each == "folder" else f"`.{each}`" for each in kind["formats"])


def introduction(kind: Json) -> str:
    text = f"[{kind['help']}]({TOPICS[kind['name']]})."
    if kind["needs_any"]:
        text += "\nIt needs at least one of " + ", ".join(f"`{flag(name)}`" for name in kind["needs_any"]) + "."
    return text


def page(server: Json) -> str:
    kinds = server["kinds"]
    summary = [[f"[`{kind['name']}`](#{kind['name']})", kind["help"], outputs(kind)] for kind in kinds]
    return "\n".join([HEAD, table(["Kind", "What it does", "It writes"], summary),
                      *(section(kind["name"], introduction(kind), kind["settings"]) for kind in kinds),
                      section("Every kind", "These change no result, so they stay out of the cache key.",
                              server["run"])])


if __name__ == "__main__":
    programs = Path(os.environ.get("VIX_PROGRAMS", DOCS.parent / "build/bin"))
    PAGE.write_text(page(describe(programs / "vixclient")), encoding="utf-8")
