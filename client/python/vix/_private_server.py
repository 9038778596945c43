"""Finds the user's own server, and starts it if need be."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import threading
from pathlib import Path

from ._endpoint import Endpoint
from ._errors import ServerUnavailable
from ._types import PathName

_HOW_TO_GET_ONE = (
    "To use a server on another host, give Client its url and token, or set VIX_URL and VIX_TOKEN. To run one here "
    "(x86-64 Linux), build Vix with deploy/build.sh, and put build/bin on PATH or set VIX_CLIENT_PROGRAM to its "
    "vixclient.")
_START_SECONDS = 120


class PrivateServer:
    def __init__(self, program: PathName | None) -> None:
        self._program = _find_program(program or os.environ.get("VIX_CLIENT_PROGRAM"))
        self._lock = threading.Lock()
        self._endpoint: Endpoint | None = None

    def endpoint(self) -> Endpoint:
        with self._lock:
            if not self._endpoint:
                self._endpoint = self._start()
            return self._endpoint

    def forget(self, gone: Endpoint) -> None:
        """However many threads find that a server has gone, only the first starts another."""
        with self._lock:
            if self._endpoint is gone:
                self._endpoint = None

    def _start(self) -> Endpoint:
        # These name a farm for the command line, and are nothing to the private server.
        farm = ("VIX_SERVER", "VIX_TOKEN", "VIX_TOKEN_FILE", "VIX_CA")
        environment = {name: value for name, value in os.environ.items() if name not in farm}
        try:
            run = subprocess.run([self._program, "ui", "--json"], stdin=subprocess.DEVNULL, capture_output=True,
                                 env=environment, timeout=_START_SECONDS)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise ServerUnavailable(f"Can't run {self._program}: {error}. {_HOW_TO_GET_ONE}") from error
        try:
            answer = json.loads(run.stdout)
            if run.returncode == 0:
                return Endpoint(answer["url"], answer["token"])
            cause = answer["error"]["message"]
        except (ValueError, KeyError, TypeError):
            cause = run.stderr.decode(errors="replace").strip() or f"it exited with {run.returncode}."
        raise ServerUnavailable(f"{self._program} started no server: {cause}")


def _find_program(named: PathName | None) -> str:
    found = shutil.which(os.fspath(named)) if named else shutil.which("vixclient") or _in_checkout()
    if not found:
        cause = f"{named} is not a program" if named else "No server is named, and vixclient is not on PATH"
        raise ServerUnavailable(f"{cause}. {_HOW_TO_GET_ONE}")
    return os.path.abspath(found)


def _in_checkout() -> str | None:
    package = Path(__file__).resolve().parent
    if package.parts[-3:] != ("client", "python", "vix"):
        return None
    return shutil.which(str(package.parents[2] / "build" / "bin" / "vixclient"))
