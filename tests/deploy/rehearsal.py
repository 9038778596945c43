"""Runs a deployment's commands as ordinary processes, with its folders in a scratch one and its ports on loopback."""

import os
import re
import socket
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Sequence
from pathlib import Path

PROGRAMS = Path(os.environ["VIX_PROGRAMS"])
# Only a hang takes this long.
PATIENCE = 120


class Rehearsal(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="vix-test-")))
        self.environment = {"PATH": f"{PROGRAMS}:/usr/bin:/bin", "HOME": str(self.root / "absent")}
        self.ports = {port: self._reserve_port() for port in ("7700", "7701")}
        self.processes: list[subprocess.Popen[bytes]] = []

    def _reserve_port(self) -> int:
        """The server can bind it all the same, as both allow reuse and this socket never listens."""
        holder = self.enterContext(socket.socket())
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        return int(holder.getsockname()[1])

    def local(self, text: str) -> str:
        text = re.sub(r"/(etc|var/lib|var/cache)/vix", lambda path: f"{self.root}{path[0]}", text)
        text = re.sub(r"(0\.0\.0\.0|127\.0\.0\.1):(770[01])\b", lambda at: f"127.0.0.1:{self.ports[at[2]]}", text)
        text = re.sub(r"\b[a-z]+:(770[01])\b", lambda at: f"localhost:{self.ports[at[1]]}", text)
        return text.replace("/usr/bin/vix", f"{PROGRAMS}/vix")

    def folder(self, path: str) -> Path:
        made = Path(self.local(path))
        made.mkdir(parents=True, exist_ok=True)
        return made

    def attempt(self, command: Sequence[str]) -> subprocess.CompletedProcess[str]:
        return subprocess.run([self.local(word) for word in command], env=self.environment, cwd=self.root,
                              capture_output=True, text=True, timeout=PATIENCE)

    def call(self, command: Sequence[str]) -> str:
        result = self.attempt(command)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def start(self, command: Sequence[str]) -> None:
        words = [self.local(word) for word in command]
        self.processes.append(self.enterContext(subprocess.Popen(words, env=self.environment, cwd="/")))
        self.addCleanup(self.processes[-1].kill)

    def wait_until(self, condition: Callable[[], bool]) -> None:
        give_up = time.monotonic() + PATIENCE
        while not condition():
            for process in self.processes:
                self.assertIsNone(process.poll(), process.args)
            self.assertLess(time.monotonic(), give_up)
            time.sleep(0.05)

    def serve_a_job_and_stop(self, data: str) -> None:
        """With the server and a worker started."""
        server = f"--server=unix:{data}/server.sock"
        self.wait_until(lambda: self.attempt(["vixclient", "workers", server]).returncode == 0)
        (self.root / "in.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.call(["vixclient", "submit", "import", "in.obj", "-o", "out.glb", server])
        self.assertEqual((self.root / "out.glb").read_bytes()[:4], b"glTF")
        for process in reversed(self.processes):
            process.terminate()
            self.assertEqual(process.wait(PATIENCE), 0, process.args)
