"""Putting results into the scene: all of them at once, and never over work that the user has done meanwhile."""

from typing import Any

import bpy

from .task import Task

Message = tuple[str, str]  # INFO, WARNING or ERROR, and the text.

RETIRED = " (old)"


def can_land(context: Any, tasks: list[Task]) -> bool:
    """A result waits while the user is sculpting, editing something else, or in the middle of using a tool."""
    if any(each.bl_idname.startswith(("TRANSFORM_OT", "MESH_OT", "UV_OT"))
           for each in getattr(context.window, "modal_operators", ())):
        return False
    if context.mode == "EDIT_MESH":
        return any(target.find() == context.edit_object for task in tasks for target in task.targets)
    return bool(context.mode == "OBJECT")


def _unchanged_objects(task: Task, messages: list[Message]) -> list[Any]:
    objects = []
    for target in task.targets:
        item = target.find()
        if item is None:
            messages.append(("WARNING", f"{target.handle.name} was deleted while its job ran."))
        elif not target.matches(item):
            messages.append(("WARNING", f"{item.name} was edited while its job ran, so it is left alone."))
        else:
            objects.append(item)
    return objects


def _blocks() -> set[Any]:
    return {*bpy.data.meshes, *bpy.data.materials, *bpy.data.images}


def _pass_on_names(task: Task) -> None:
    """Game engines bind materials by name, so a copy takes that of an original which nothing uses any more."""
    for original, copy in task.successors:
        if original.users == 0 and not original.library and RETIRED not in original.name:
            name = original.name
            original.name = name[:50] + RETIRED
            copy.name = name


def land(tasks: list[Task]) -> tuple[bool, list[Message]]:
    """Returns whether anything has changed, and what to tell the user."""
    messages: list[Message] = []
    ready = [(task, objects) for task in tasks if (objects := _unchanged_objects(task, messages))]
    if not ready:
        return False, messages
    if bpy.context.mode != "OBJECT":
        # Edit Mode's undo steps hold only the mesh. This one holds the modifiers and materials too.
        bpy.ops.object.mode_set(mode="OBJECT")
        bpy.ops.ed.undo_push(message="Object Mode")
    before = _blocks()
    try:
        commits = [task.prepare(objects) for task, objects in ready]
    except Exception:
        bpy.data.batch_remove(_blocks() - before)
        raise
    for commit, (task, objects) in zip(commits, ready):
        commit()
        messages.append(("INFO", f"{objects[0].name}: {task.summary}"))
        messages += [("WARNING", f"{objects[0].name}: {each}") for each in dict.fromkeys(task.warnings)]
    for task, _ in ready:
        _pass_on_names(task)
    return True, messages
