"""The sidebar: three buttons with their main settings, how the job is doing, and the other settings below."""

import textwrap
from typing import Any

import bpy

from . import settings
from .operators import status

MAIN = ("quads", "adaptivity", "symmetry", "resolution", "margin", "guide")
ICONS = {"INFO": "CHECKMARK", "WARNING": "ERROR", "ERROR": "CANCEL"}
MOST_MESSAGES = 8


def _draw_setting(layout: Any, context: Any, name: str) -> None:
    group, active = context.scene.vix, context.active_object
    row = layout.row(align=True)
    row.active = settings.applies(group, name)
    if settings.has_switch(name):
        row.prop(group, f"use_{name}", text="")
        row = row.row()
        row.active = getattr(group, f"use_{name}")
    if settings.ALL[name]["type"] not in ("choice", "string"):
        row.prop(group, name, slider=name == "adaptivity")
        return
    row = row.split(factor=0.5)  # Blender's own split cuts these labels short.
    row.label(text=settings.label(name))
    if name == "density_mask" and active and active.type == "MESH":
        row.prop_search(group, name, active, "vertex_groups", text="")
    else:
        row.prop(group, name, text="")


def _draw_text(layout: Any, context: Any, text: str, icon: str) -> None:
    """Labels don't wrap by themselves."""
    letters = int((context.region.width / context.preferences.system.ui_scale - 80) / 6.5)
    column = layout.column(align=True)
    column.scale_y = 0.8
    for number, line in enumerate(textwrap.wrap(text, max(letters, 12))):
        column.label(text=line, icon="BLANK1" if number else icon, translate=False)


class _Sidebar:
    layout: Any
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Vix"


class VIX_PT_main(_Sidebar, bpy.types.Panel):
    bl_label = "Vix"

    def draw(self, context: Any) -> None:
        column = self.layout.column()
        curves = sum(each.type == "CURVE" for each in context.selected_objects)
        for name in MAIN:
            if name != "guide" or curves:
                _draw_setting(column, context, name)
        buttons = self.layout.column(align=True)
        buttons.scale_y = 1.3
        guides = f" with {curves} Guide{'s' * (curves > 1)}" if curves else ""
        buttons.operator("vix.retopologize", text=f"Retopologize{guides}", icon="MOD_REMESH")
        row = buttons.row(align=True)
        row.operator("vix.unwrap", icon="UV")
        row.operator("vix.repack", icon="UV_ISLANDSEL")
        if status.run:
            box = self.layout.box()
            _draw_text(box, context, status.progress, "TIME")
            box.operator("vix.cancel", icon="X")
        elif status.messages:
            box = self.layout.box()
            for level, text in status.messages[:MOST_MESSAGES]:
                _draw_text(box, context, text, ICONS[level])
            if len(status.messages) > MOST_MESSAGES:
                box.label(text="The Info editor has the rest.", icon="BLANK1")


class _Section(_Sidebar):
    bl_parent_id = "VIX_PT_main"
    bl_options = {"DEFAULT_CLOSED"}
    names: list[str]

    def draw(self, context: Any) -> None:
        column = self.layout.column()
        for name in self.names:
            if name not in MAIN:
                _draw_setting(column, context, name)


class VIX_PT_retopology(_Section, bpy.types.Panel):
    bl_label = "Retopology and Baking"
    names = [name for name in settings.BY_KIND["retopo"] if name not in settings.BY_KIND["unwrap"]]


class VIX_PT_atlas(_Section, bpy.types.Panel):
    bl_label = "Atlas"
    names = list(settings.BY_KIND["unwrap"] | settings.BY_KIND["pack"])


CLASSES = (VIX_PT_main, VIX_PT_retopology, VIX_PT_atlas)
