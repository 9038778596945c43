"""Vix in Blender: Retopologize, Unwrap and Repack on the selection. docs/blender.md is the manual."""

import bpy

from . import operators, panel, preferences, settings

# Blender before 4.2 reads this, and later ones read blender_manifest.toml.
bl_info = {
    "name": "Vix",
    "description": "Retopologize, unwrap and repack meshes with a Vix server",
    "author": "Vix",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > Vix",
    "category": "Mesh",
}

CLASSES = (preferences.Preferences, settings.Settings, *operators.CLASSES, *panel.CLASSES)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Scene.vix = bpy.props.PointerProperty(type=settings.Settings)


def unregister() -> None:
    operators.status.abandon()
    del bpy.types.Scene.vix
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
