"""The operators as a user meets them: in a window that stays alive, with Esc and undo.

Each test is a generator, which gives the window back to Blender at every `yield`.
"""

import os
import sys
import time
import traceback
from pathlib import Path
from typing import Any, Callable, Iterator

import bpy

import studio
from studio import dress, messages, pear, record, select, status, vixclient

Steps = Iterator[None]

PATIENCE_SECONDS = 120


def window() -> Any:
    return bpy.context.window_manager.windows[0]


def viewport() -> Any:
    return next(each for each in window().screen.areas if each.type == "VIEW_3D")


def call(operator: Any, *arguments: Any, **options: Any) -> Any:
    with bpy.context.temp_override(window=window(), area=viewport()):
        return operator(*arguments, **options)


def until(condition: Callable[[], Any]) -> Steps:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, status().progress
        yield


def settle() -> Steps:
    """Lets Blender evaluate and draw the scene, as it does between any two things that a user does."""
    yield from (None for _ in range(3))


def start(operator: Any, *objects: Any) -> tuple[Any, Any]:
    """Puts two steps in the history, and presses the button. Returns the scene at each of them."""
    bpy.context.scene.vix.quads = 300
    call(bpy.ops.ed.undo_push, message="Earlier")
    earlier = record()
    pear("Bystander", 8).hide_set(True)
    select(*objects)
    call(bpy.ops.ed.undo_push, message="Before")
    before = record()
    assert call(operator, "INVOKE_DEFAULT", True) == {"RUNNING_MODAL"}
    assert record() == before
    return earlier, before


def finish() -> Steps:
    yield from until(lambda: status().run is None and status().messages)
    yield


def assert_history_untouched(earlier: Any, before: Any) -> None:
    assert record() == before
    call(bpy.ops.ed.undo)
    assert record() == earlier


def all_quads(name: str) -> bool:
    return {len(each.vertices) for each in bpy.data.objects[name].data.polygons} == {4}


def screenshot(name: str) -> Steps:
    if os.environ["VIX_PICTURES"] != os.environ["TMPDIR"]:
        yield from (None for _ in range(5))
        call(bpy.ops.screen.screenshot, filepath=str(studio.PICTURES / f"{name}.png"))


def test_one_undo_step_restores_several_objects() -> Steps:
    first, second = pear("First"), pear("Second")
    dress(first).node_tree.nodes["Image Texture.001"].image.pack()
    first.modifiers.new("Smooth", "SUBSURF")
    second.modifiers.new("Bend", "SIMPLE_DEFORM")
    second.location.x = 3
    earlier, before = start(bpy.ops.vix.retopologize, first, second)
    first.name = "Renamed"
    yield from finish()
    assert all_quads("Renamed") and all_quads("Second") and not first.modifiers and not second.modifiers
    after = record()
    yield from screenshot("done")
    call(bpy.ops.ed.undo)
    assert record() == before
    call(bpy.ops.ed.redo)
    assert record() == after and bpy.data.images["Renamed colour"].size[0] == 256
    call(bpy.ops.ed.undo)
    assert_history_untouched(earlier, before)


def test_a_failure_adds_no_undo_step() -> Steps:
    good, bad = pear(), pear("Bad")
    for vertex in bad.data.vertices:
        vertex.co.yz = 0, 0
    history = start(bpy.ops.vix.retopologize, good, bad)
    yield from finish()
    assert messages("ERROR") == "Bad: The mesh has no face with any area."
    assert_history_untouched(*history)


def queued() -> list[Any]:
    return [each for each in vixclient("jobs")["jobs"] if each["state"] == "queued"]


def test_esc_the_button_and_a_file_load_cancel_the_job() -> Steps:
    def press_esc() -> None:
        window().event_simulate("ESC", "PRESS")
        window().event_simulate("ESC", "RELEASE")

    def load() -> None:
        call(bpy.ops.wm.save_as_mainfile, filepath=(path := str(Path("other.blend").resolve())), copy=True)
        bpy.ops.wm.open_mainfile(filepath=path)

    vixclient("pause")
    for segments, cancel in ((10, press_esc), (12, lambda: call(bpy.ops.vix.cancel)), (14, load)):
        history = start(bpy.ops.vix.retopologize, pear(segments=segments))
        yield from until(queued)
        assert not bpy.ops.vix.unwrap.poll()
        yield from screenshot("running")
        cancel()
        yield from until(lambda: status().run is None and not queued())
        yield
        assert record() == history[1]
        if cancel is not load:
            assert_history_untouched(*history)
    vixclient("resume")


def test_work_done_meanwhile_is_kept() -> Steps:
    edited, deleted, modified, tinted = (pear(each, 16) for each in ("Edited", "Deleted", "Modified", "Tinted"))
    shader = dress(tinted).node_tree.nodes["Principled BSDF"]
    modified.modifiers.new("Smooth", "SUBSURF")
    start(bpy.ops.vix.retopologize, edited, deleted, modified, tinted)
    edited.data.vertices[0].co.z += 0.1
    modified.modifiers[0].levels = 2
    shader.inputs["Metallic"].default_value = 1
    bpy.data.objects.remove(deleted)
    meanwhile = record()
    yield from finish()
    assert record() == meanwhile
    for warning in ("Edited was edited", "Modified was edited", "Tinted was edited", "Deleted was deleted"):
        assert warning in messages("WARNING")


def test_the_result_lands_after_an_undo() -> Steps:
    earlier, _ = start(bpy.ops.vix.retopologize, pear())
    call(bpy.ops.ed.undo)
    yield from finish()
    assert all_quads("Pear")
    call(bpy.ops.ed.undo)
    assert record() == earlier


def test_edit_mode_sends_the_edit_and_undo_keeps_it() -> Steps:
    dress(item := pear())
    item.modifiers.new("Smooth", "SUBSURF")
    select(item)
    for operator in (bpy.ops.vix.unwrap, bpy.ops.vix.retopologize):
        call(bpy.ops.ed.undo_push, message="Before")
        top, before = max(each.co.z for each in item.data.vertices), record()[0]["Pear"]
        call(bpy.ops.object.editmode_toggle, True)
        call(bpy.ops.mesh.select_all, True, action="SELECT")
        call(bpy.ops.transform.translate, True, value=(0, 0, 5))
        assert call(operator, "INVOKE_DEFAULT", True) == {"RUNNING_MODAL"}
        if operator.idname() == bpy.ops.vix.unwrap.idname():
            call(bpy.ops.object.editmode_toggle, True)
        yield from finish()
        assert item.mode == "OBJECT" and record()[0]["Pear"][3] != before[3], status().messages
        assert abs(max(each.co.z for each in item.data.vertices) - top - 5) < 0.1
        call(bpy.ops.ed.undo)
        item = bpy.data.objects["Pear"]
        assert record()[0]["Pear"][2:] == before[2:] and max(each.co.z for each in item.data.vertices) > top + 4.9


def test_the_result_waits_for_sculpting_to_end() -> Steps:
    start(bpy.ops.vix.retopologize, pear())
    call(bpy.ops.object.mode_set, True, mode="SCULPT")
    yield from until(lambda: "Object Mode" in status().progress)
    assert not all_quads("Pear")
    call(bpy.ops.object.mode_set, True, mode="OBJECT")
    yield from finish()
    assert all_quads("Pear")


def show_panel() -> Steps:
    """Opens the sidebar, and turns its tabs with Ctrl and the wheel until the panel is drawn."""
    drawn: list[bool] = []
    bpy.types.VIX_PT_main.append(lambda panel, context: drawn.append(True))
    viewport().spaces[0].show_region_ui = True
    for _ in range(40):
        yield
        if drawn:
            return
        sidebar = next(each for each in viewport().regions if each.type == "UI")
        place = {"x": sidebar.x + sidebar.width - 8, "y": sidebar.y + sidebar.height - 20}
        window().event_simulate("MOUSEMOVE", "NOTHING", **place)
        window().event_simulate("WHEELDOWNMOUSE", "PRESS", ctrl=True, **place)
        yield from (None for _ in range(3))
    raise AssertionError("The panel is not in the sidebar.")


def run_all() -> Steps:
    yield from show_panel()
    for name, test in list(globals().items()):
        if name.startswith("test_") and studio.WORD in name:
            print(name, flush=True)
            studio.clear()
            yield from settle()
            yield from test()
            yield from settle()
    Path("passed").touch()


def main() -> None:
    studio.install()
    for section in sys.modules[studio.MODULE].panel.CLASSES[1:]:  # Open, so that every setting is drawn.
        bpy.utils.unregister_class(section)
        section.bl_options = set()
        bpy.utils.register_class(section)
    bpy.context.preferences.view.show_splash = False
    steps = run_all()

    def step() -> Any:
        try:
            next(steps)
            return 0.05
        except Exception as error:
            if not isinstance(error, StopIteration):
                traceback.print_exc()
            bpy.ops.wm.quit_blender()
            return None

    bpy.app.timers.register(step, first_interval=0.5, persistent=True)
