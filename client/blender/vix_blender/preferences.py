"""Which server to use. The token stays in its file, so that it is never saved with Blender's preferences."""

from pathlib import Path
from typing import Any, Callable
from urllib.parse import urlsplit

import bpy
from bpy.props import StringProperty

from . import vix
from .task import Refusal

LOOPBACK = ("localhost", "127.0.0.1", "::1")
RETRY_SECONDS = 5  # Someone is watching, and would rather hear that the server is away.


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__
    __annotations__ = {
        "server": StringProperty(
            name="Server", description="Such as https://vix.example.com. Leave it empty for this computer's own"),
        "token_file": StringProperty(
            name="Token File", subtype="FILE_PATH", description="A file that holds your token for that server"),
        "ca_file": StringProperty(
            name="CA File", subtype="FILE_PATH", description="Its certificate authority, if that is a private one"),
        "vixclient": StringProperty(
            name="vixclient", subtype="FILE_PATH",
            description="The program that starts this computer's own server, if it is not on PATH"),
    }

    def draw(self, context: Any) -> None:
        self.layout.prop(self, "server")
        for name in ("token_file", "ca_file") if self.server else ("vixclient",):
            self.layout.prop(self, name)


def connector(context: Any) -> Callable[[], vix.Client]:
    """What connects. That may start a server, so it is left for another thread, and holds none of Blender's data."""
    chosen = context.preferences.addons[__package__].preferences
    server = chosen.server.strip()
    token_file, ca, vixclient = map(bpy.path.abspath, (chosen.token_file, chosen.ca_file, chosen.vixclient))
    if not server:
        return lambda: vix.Client(program=vixclient or None, retry_for=RETRY_SECONDS)
    if not getattr(bpy.app, "online_access", True) and urlsplit(server).hostname not in LOOPBACK:
        raise Refusal(f"Blender is offline. To use {server}, allow Online Access in Preferences > System > Network.")
    try:
        token = Path(token_file).read_text(encoding="utf-8-sig").strip() if token_file else None
    except (OSError, UnicodeError) as error:
        raise Refusal(f"The token file in Vix's preferences can't be read: {error}") from error
    return lambda: vix.Client(server, token, ca or None, retry_for=RETRY_SECONDS)
