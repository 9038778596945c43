"""The operators. From a button they are modal and leave the window free; from a script they wait."""

from typing import Any, Optional

import bpy

from . import settings
from .background import Run
from .landing import Message, can_land, land
from .layout import Layout
from .preferences import connector
from .retopology import Retopology, stays
from .task import Refusal, Task

TICK_SECONDS = 0.1


class Status:
    """What the panel shows. One run goes at a time."""

    def __init__(self) -> None:
        self.run: Optional[Run] = None
        self.progress = ""
        self.messages: list[Message] = []

    def abandon(self) -> None:
        if self.run:
            self.run.cancelled.set()
        self.run = None


status = Status()


def _selected_meshes(context: Any) -> list[Any]:
    chosen = context.objects_in_mode if context.mode == "EDIT_MESH" else context.selected_objects
    return [each for each in chosen if each.type == "MESH"]


def _check(item: Any) -> None:
    if any(each.library or each.override_library for each in (item, item.data)):
        raise Refusal(f"{item.name} is linked from another file. Use Object > Relations > Make Local first.")
    if abs(item.matrix_world.to_3x3().normalized().determinant()) < 1e-6:
        raise Refusal(f"{item.name} is scaled flat, so it has no shape to work on.")


def _sharing(objects: list[Any], kind: str) -> list[list[Any]]:
    """Objects that show the same mesh get one job, and go on sharing its result."""
    groups: dict[Any, list[Any]] = {}
    for item in objects:
        same = all(map(stays, item.modifiers)) and all(slot.link == "DATA" for slot in item.material_slots)
        groups.setdefault(item.data if same or kind != "retopo" else item, []).append(item)
    return list(groups.values())


def _redraw(context: Any) -> None:
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions:
                if area.type == "VIEW_3D" and region.type == "UI":
                    region.tag_redraw()


class _JobOperator:
    # Blender pushes one undo step when the operator finishes, and none when it is cancelled.
    bl_options = {"UNDO"}
    kind: str
    report: Any
    poll_message_set: Any

    @classmethod
    def poll(cls, context: Any) -> bool:
        if status.run:
            cls.poll_message_set("A job is running")
        elif context.mode not in ("OBJECT", "EDIT_MESH") or not _selected_meshes(context):
            cls.poll_message_set("Select a mesh, in Object or Edit Mode")
        else:
            return True
        return False

    def execute(self, context: Any) -> set[str]:
        if not self._start(context):
            return {"CANCELLED"}
        try:
            self._run.thread.start()
            self._run.thread.join()
        finally:
            status.abandon()
        return self._finish(context)

    def invoke(self, context: Any, event: Any) -> set[str]:
        if not self._start(context):
            return {"CANCELLED"}
        self._timer = context.window_manager.event_timer_add(TICK_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[str]:
        if event.type == "ESC" and event.value == "PRESS" or status.run is not self._run:
            self.cancel(context)
            self._say([("INFO", "Cancelled. Nothing was changed.")])
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        if self._run.thread.ident is None:  # Blender 3.4 may crash if a thread runs Python while `invoke` returns.
            self._run.thread.start()
        working = self._run.thread.is_alive()
        if not working and (self._run.failure or can_land(context, self._run.tasks)):
            self.cancel(context)
            return self._finish(context)
        progress = self._run.progress if working else "Done. The result arrives when you return to Object Mode."
        if progress != status.progress:
            status.progress = progress
            _redraw(context)
        return {"PASS_THROUGH"}

    def cancel(self, context: Any) -> None:
        """Blender calls this too, when it loads a file or closes the window."""
        context.window_manager.event_timer_remove(self._timer)
        if status.run is self._run:
            status.abandon()
        _redraw(context)

    def _start(self, context: Any) -> bool:
        try:
            connect, objects = connector(context), _selected_meshes(context)
            for item in objects:
                _check(item)
            chosen = settings.chosen(context.scene.vix, self.kind)
            tasks: list[Task] = [Retopology(context, each, chosen) if self.kind == "retopo"
                                 else Layout(self.kind, each, chosen) for each in _sharing(objects, self.kind)]
        except Refusal as refusal:
            self._say([("ERROR", str(refusal))])
            return False
        self._run = status.run = Run(connect, tasks)
        status.progress, status.messages = self._run.progress, []
        return True

    def _finish(self, context: Any) -> set[str]:
        landed, messages = (False, [("ERROR", self._run.failure)]) if self._run.failure else land(self._run.tasks)
        self._say(messages)
        return {"FINISHED" if landed else "CANCELLED"}

    def _say(self, messages: list[Message]) -> None:
        status.messages = messages
        for level, text in messages:
            self.report({level}, text)


class VIX_OT_retopologize(_JobOperator, bpy.types.Operator):
    """Remesh the selected meshes into quads, and bake their look onto them. Selected curves guide the edges"""

    bl_idname, bl_label, kind = "vix.retopologize", "Retopologize", "retopo"


class VIX_OT_unwrap(_JobOperator, bpy.types.Operator):
    """Cut the selected meshes into islands and pack them into the active UV map. Textures move along"""

    bl_idname, bl_label, kind = "vix.unwrap", "Unwrap", "unwrap"


class VIX_OT_repack(_JobOperator, bpy.types.Operator):
    """Pack the islands of the active UV map, without changing their shapes. Textures move along"""

    bl_idname, bl_label, kind = "vix.repack", "Repack", "pack"


class VIX_OT_cancel(bpy.types.Operator):
    """Stop the job, and leave everything as it is (Esc)"""

    bl_idname, bl_label = "vix.cancel", "Cancel"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return status.run is not None

    def execute(self, context: Any) -> set[str]:
        status.abandon()
        return {"FINISHED"}


CLASSES = (VIX_OT_retopologize, VIX_OT_unwrap, VIX_OT_repack, VIX_OT_cancel)
