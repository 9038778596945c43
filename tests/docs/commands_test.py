"""Runs each page's shell blocks in order, as one script, among sample files. Name pages to run only those."""

import contextlib
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from manual import PAGES, PROGRAMS, REPOSITORY, Page
from samples import write_samples

PRELUDE = Path(__file__).with_name("prelude.sh").read_text()
# Only a hang takes this long.
PATIENCE = 600


class Rehearsal(contextlib.ExitStack):
    """A scratch folder that stands for the reader's own, for the checkout and for the system's folders."""

    def __init__(self, folder: Path, samples: Path) -> None:
        super().__init__()
        self.folder = shutil.copytree(samples, folder)
        self.callback(shutil.rmtree, folder)
        self.ports = {port: self._reserve_port() for port in ("7700", "7701")}
        for parent in ("etc/vix", "var/lib", "mnt/backups"):
            (folder / parent).mkdir(parents=True)
        # Scripts write beside themselves, so these are copies.
        for part in ("LICENSE", "client", "deploy", "docs"):
            subprocess.run(["cp", "-a", REPOSITORY / part, folder], check=True)
        (folder / "tests").symlink_to(REPOSITORY / "tests")
        (folder / "build").mkdir()
        (folder / "build/bin").symlink_to(PROGRAMS)
        (folder / "build/tests").symlink_to(PROGRAMS.parent / "tests")
        # What is being tested is built already, and no test installs packages.
        for script in ("build.sh", "install-packages.sh"):
            (folder / "deploy" / script).write_text("#!/bin/sh\n")

    def _reserve_port(self) -> int:
        """A server can bind it all the same, as both allow reuse and this socket never listens."""
        holder = self.enter_context(socket.socket())
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        return int(holder.getsockname()[1])

    def local(self, text: str) -> str:
        """Moves a farm to this folder and to loopback, where TLS and tokens have to be asked for."""
        text = re.sub(r"(?<![\w/])/(etc/vix|var/lib/vix|mnt/backups)", lambda path: f"{self.folder}{path[0]}", text)
        text = text.replace("--listen 0.0.0.0", "--tls --require-token --listen 0.0.0.0")
        text = text.replace('listen = "0.0.0.0', 'tls = true\nrequire-token = true\nlisten = "0.0.0.0')
        text = re.sub(r"\b\w+\.example\.com\b", "localhost", text.replace("0.0.0.0", "127.0.0.1"))
        return re.sub(r":(770[01])\b", lambda port: f":{self.ports[port[1]]}", text)

    def run(self, page: Page, environment: dict[str, str]) -> tuple[bool, str]:
        for block in page.blocks:
            if block.file:
                (self.folder / self.local(block.file)).write_text(self.local(block.text))
        commands = self.local("".join(block.text for block in page.blocks if block.runs_here)).replace("\\\n", "")
        commands = re.sub(r"(?m)^(.*) &( +#.*)?$", r"in_background \1", commands)
        log = self.folder / "commands.log"
        with log.open("w") as output:
            shell = subprocess.Popen(["bash", "-c", f"{PRELUDE}set -x\n{commands}stop_all\n"], cwd=self.folder,
                                     env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output,
                                     start_new_session=True)
        try:
            return shell.wait(PATIENCE) == 0, log.read_text()
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)


def rehearse(pages: list[Page], scratch: Path, environment: dict[str, str]) -> int:
    samples = scratch / "samples"
    samples.mkdir()
    write_samples(samples, environment)

    def attempt(page: Page) -> tuple[bool, str]:
        with contextlib.closing(Rehearsal(scratch / "page", samples)) as rehearsal:
            return rehearsal.run(page, environment)

    for wrong in ("vixclient submit import none.glb -o out.glb\ntrue", "vixserver --no-such-flag &"):
        assert not attempt(Page(Path("wrong.md"), f"```sh\n{wrong}\n```\n"))[0], f"This should fail: {wrong}"

    failures = 0
    for page in pages:
        start = time.monotonic()
        passed, log = attempt(page)
        print(f"{'ok  ' if passed else 'FAIL'} {page.path.relative_to(REPOSITORY)} {time.monotonic() - start:.1f} s",
              flush=True)
        if not passed:
            print(log[-3000:])
            failures += 1
    return failures


def main(names: list[str]) -> int:
    pages = [page for page in PAGES
             if any(block.runs_here for block in page.blocks) and (not names or page.path.stem in names)]
    assert pages, "No such page has commands."
    with tempfile.TemporaryDirectory(prefix="vix-test-") as scratch:
        # The pages share one private server, and so its cache.
        environment = {"PATH": f"{PROGRAMS}:{os.environ['PATH']}", "HOME": scratch, "BROWSER": "true",
                       "PYTHONDONTWRITEBYTECODE": "1"}
        try:
            return 1 if rehearse(pages, Path(scratch), environment) else 0
        finally:
            subprocess.run([PROGRAMS / "vixclient", "shutdown"], env=environment, check=True, capture_output=True)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
