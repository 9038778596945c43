"""The scene's settings, made from the server's own list in kinds.json, which ../make_zip.py renews."""

import json
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

Setting = dict[str, Any]

# Jobs' side files have no place here. Results stay where their objects are, and Blender's green points up.
LEFT_OUT = {"up", "forward", "height", "origin", "until", "normal_green"}
LABELS = {"keep_uv_seams": "Keep UV Seams", "udim": "UDIM", "density": "Texel Density", "guide": "Guide Strength",
          "texture_format": "Images"}
AXES = ("none", "x", "y", "z")


def _offered() -> dict[str, dict[str, Setting]]:
    kinds = json.loads(Path(__file__).with_name("kinds.json").read_text(encoding="utf-8"))
    return {kind: {each["name"]: each for each in listed if each["name"] not in LEFT_OUT and "output" not in each}
            for kind, listed in kinds.items()}


BY_KIND = _offered()
ALL = {name: setting for offered in BY_KIND.values() for name, setting in offered.items()}


def label(name: str) -> str:
    return LABELS.get(name, name.replace("_", " ").title())


def has_switch(name: str) -> bool:
    """A number with no default is unset until its check box is ticked."""
    return ALL[name]["type"] in ("integer", "number") and "default" not in ALL[name]


def _choices(names: Any) -> list[tuple[str, str, str]]:
    return [(each, each.upper() if each in ("png", "jpeg") else each.replace("-", " ").title(), "") for each in names]


def _property(name: str, setting: Setting) -> Any:
    text = {"name": label(name), "description": setting["help"], "options": set()}
    if name == "symmetry":
        text["description"] = "Mirror the result exactly along one of the object's own axes"
        return EnumProperty(items=_choices(AXES), **text)
    if name == "guide":
        text["description"] = "How strongly edges follow the selected curves. At 1 they overrule curvature"
        return FloatProperty(default=1, min=0.01, max=10, **text)
    if name == "density_mask":
        text["description"] = "Put more quads where this vertex group has more weight"
    if setting["type"] == "boolean":
        return BoolProperty(default=setting.get("default", False), **text)
    if setting["type"] == "choice":
        return EnumProperty(items=_choices(setting["choices"]), default=setting["default"], **text)
    if setting["type"] == "string":
        return StringProperty(default=setting.get("default", ""), **text)
    number, make = (int, IntProperty) if setting["type"] == "integer" else (float, FloatProperty)
    start = setting.get("default", {"triangles": 10000, "density": 512}.get(name, setting["min"]))
    return make(default=number(start), min=number(setting["min"]), max=number(setting["max"]), **text)


class Settings(bpy.types.PropertyGroup):
    __annotations__ = {
        **{name: _property(name, setting) for name, setting in ALL.items()},
        **{f"use_{name}": BoolProperty(name=label(name), description=ALL[name]["help"], options=set())
           for name in ALL if has_switch(name)},
    }


def _value(group: Any, name: str) -> Any:
    value = getattr(group, name)
    if has_switch(name) and not getattr(group, f"use_{name}") or value == "" or (name, value) == ("symmetry", "none"):
        return None
    # Blender stores 32 bits, and 0.04 must not arrive as 0.03999999910593033, which is out of range.
    return float(f"{value:.6g}") if isinstance(value, float) else value


def applies(group: Any, name: str) -> bool:
    return "needs" not in ALL[name] or bool(_value(group, ALL[name]["needs"]))


def chosen(group: Any, kind: str) -> dict[str, Any]:
    """The settings of one kind of job that differ from their defaults."""
    values = {name: _value(group, name) for name in BY_KIND[kind] if applies(group, name)}
    return {name: value for name, value in values.items() if value not in (None, ALL[name].get("default"))}
