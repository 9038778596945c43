#!/usr/bin/env python3
"""Writes vix/_kinds.py, a typed method for each kind of job, from the server that vix.Client() finds."""

from __future__ import annotations

import json
import keyword
import textwrap
from pathlib import Path
from typing import Any

import vix

MODULE = Path(__file__).resolve().parent / "vix" / "_kinds.py"
WIDTH = 120

HEAD = '''"""A method for each kind of job. client/python/generate_kinds.py writes this file."""

from __future__ import annotations

from typing import Any, Generic, Iterable, Literal, Sequence, TypeVar

from ._types import File, Files, FileWithParts, Formats, Model, PathName

J = TypeVar("J")


class Kinds(Generic[J]):
    """A setting that is None is left to the server. `Client.submit` describes the arguments that are no settings."""

    def _submit(self, kind: str, model: Model, arguments: dict[str, Any]) -> J:
        raise NotImplementedError

    def _forward(self, kind: str, arguments: dict[str, Any]) -> J:
        settings = {name: value for name, value in arguments.items() if name not in ("self", "model")}
        return self._submit(kind, arguments["model"], settings)
'''
OPTIONS = {"format": "Formats", "name": "str", "member": "str", "files": "Files", "roots": "Iterable[PathName]",
           "priority": "int", "label": "str", "id": "str"}
TYPES = {"boolean": "bool", "integer": "int", "number": "float", "string": "str", "file": "File",
         "parts": "FileWithParts"}


def identifier(name: str) -> str:
    return name + "_" * keyword.iskeyword(name)


def annotation(setting: dict[str, Any]) -> str:
    if setting["type"] == "choice":
        return "Literal[" + ", ".join(map(json.dumps, setting["choices"])) + "]"
    one = "Model" if setting.get("model") else TYPES[setting["type"]]
    if "X,Y,Z" in setting.get("placeholder", "") or "A,B,C,D" in setting.get("placeholder", ""):
        one += " | Sequence[float]"
    return f"{one} | Sequence[{one}]" if setting.get("repeated") else one


def parameter(setting: dict[str, Any]) -> str:
    optional = "" if setting.get("required") else " | None = None"
    return f"{identifier(setting['name'])}: {annotation(setting)}{optional},"


def description(setting: dict[str, Any]) -> str:
    facts = [setting["help"]]
    if "min" in setting and "max" in setting:
        facts.append(f"From {setting['min']:.10g} to {setting['max']:.10g}")
    if setting.get("default", False) is not False:
        facts.append(f"By default {json.dumps(setting['default'])}")
    if "needs" in setting:
        facts.append(f"It needs `{identifier(setting['needs'])}`")
    if "output" in setting:
        facts.append(f"See `job.artefact({json.dumps(setting['output'])})`")
    return f"{identifier(setting['name'])}: " + ". ".join(facts) + "."


def wrap(text: str, indent: int, hang: int) -> list[str]:
    return textwrap.wrap(text, WIDTH, initial_indent=" " * indent, subsequent_indent=" " * (indent + hang),
                         break_on_hyphens=False)


def method(kind: dict[str, Any], run: list[dict[str, Any]]) -> str:
    settings = kind["settings"] + run
    parameters = ["self, model: Model, *,", *map(parameter, settings)]
    parameters += [f"{name}: {hint} | None = None," for name, hint in OPTIONS.items()]
    lines = [f"    def {identifier(kind['name'])}("]
    lines += [line for each in parameters for line in wrap(each, 8, 1 + each.find("["))]
    lines += ["    ) -> J:", *wrap(f'"""{kind["help"]}. It writes {" or ".join(kind["formats"])}.', 8, 0), ""]
    lines += [line for each in settings for line in wrap(description(each), 8, 4)]
    lines += ['        """', f'        return self._forward("{kind["name"]}", locals())', ""]
    return "\n".join(lines)


def module(client: vix.Client) -> str:
    server = client._description()
    return "\n".join([HEAD, *(method(kind, server["run"]) for kind in server["kinds"])])


if __name__ == "__main__":
    MODULE.write_text(module(vix.Client()), encoding="utf-8")
