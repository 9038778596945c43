"""Installs the build into a scratch folder, and runs commands there as a user who has no checkout."""

import os
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path

BUILT = Path(os.environ["VIX_PROGRAMS"])
BUILD = BUILT.parent
SOURCE = Path(__file__).resolve().parents[2]
COMMANDS = ("vixclient", "vixserver", "vixworker", "vixsample")
PROGRAMS = (*COMMANDS, "vixrunner")
# Only a hang takes this long.
PATIENCE = 300


class Installation(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="vix-test-"))).resolve()
        self.prefix = self.root / "my programs"
        self.environment = {"PATH": f"{self.prefix}/bin:/usr/local/bin:/usr/bin:/bin", "HOME": str(self.root)}

    def attempt(self, command: Sequence[str | Path], **variables: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, env=self.environment | variables, cwd=self.root, capture_output=True, text=True,
                              timeout=PATIENCE)

    def call(self, command: Sequence[str | Path], **variables: str) -> str:
        result = self.attempt(command, **variables)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def install(self, *components: str) -> None:
        for component in components:
            self.call(["cmake", "--install", BUILD, "--prefix", self.prefix, "--component", component])

    def stop_server_later(self, **variables: str) -> None:
        self.addCleanup(self.attempt, [BUILT / "vixclient", "shutdown"], **variables)

    def main_job(self, client: str | Path, home: str) -> bytes:
        """Leaves its server running, with its data in the folder `home`."""
        self.stop_server_later(VIX_HOME=home)
        self.call([BUILT / "vixsample", "raw.glb", "--painted", "--triangles", "5000"])
        # In UTF-16, as Windows saves it: the C library would read that with a module from the host.
        (self.root / "raw.vix.json").write_text('{"quads": 400, "resolution": 128}', encoding="utf-16")
        self.call([client, "submit", "retopo", "raw.glb", "-o", f"{home}.glb"], VIX_HOME=home)
        return (self.root / f"{home}.glb").read_bytes()

    def assert_does_the_main_job(self, client: str | Path) -> None:
        self.assertEqual(self.main_job(client, "installed"), self.main_job(BUILT / "vixclient", "built"))
