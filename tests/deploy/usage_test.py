"""The installed completion, with the Tab key pressed in real shells, and the manual pages as `man` shows them."""

import json
import os
import pty
import re
import select
import subprocess
import unittest
from collections.abc import Iterator

from installation import COMMANDS, PATIENCE, PROGRAMS, Installation

# What is typed before the Tab key, and the last word after it.
COMPLETIONS = {
    "vixclient sub": "submit",
    "vixclient --server submit cat": "catalogue",
    "vixclient submit reto": "retopo",
    "vixclient submit retopo --feature-a": "--feature-angle",
    "vixclient submit retopo sta": "statue of ada.glb",
    "vixclient submit retopo a.glb b.glb --preview sta": "statue of ada.glb",
    "vixclient submit retopo a.glb --unwrap wh": "when-missing",
    "vixclient submit retopo a.glb --unwrap=wh": "--unwrap=when-missing",
    "vixclient submit retopo a.glb --unwrap=never --bake normal,occ": "normal,occlusion",
    "vixclient submit retopo a.glb --quads sta": "sta",
    "vixclient submit retopo a.glb --root st": "store/",
    "vixclient submit retopo a.glb --output=sta": "--output=statue of ada.glb",
    "vixclient submit fit a.glb --finger right-l": "right-little",
    "vixclient submit garment a.glb --outfit ran": "ranger",
    "vixclient submit garment a.glb --garment sta": "statue of ada.glb",
    "vixclient jobs --state can": "cancelled",
    "vixserver token add ada --role mon": "monitor",
    "vixserver --sca": "--scanner",
    "vixworker --log-format j": "json",
    "vixsample --mannequin dw": "dwarf",
}


class Completion(Installation):
    def setUp(self) -> None:
        super().setUp()
        self.install("programs", "manual")
        (self.root / "statue of ada.glb").touch()
        (self.root / "store").mkdir()
        self.environment |= {"TERM": "xterm", "XDG_DATA_DIRS": f"{self.prefix}/share", "LC_ALL": "C.UTF-8"}

    def check(self, shell: list[str], set_up: str) -> None:
        terminal, other_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        process = subprocess.Popen(["setsid", "--ctty", *shell], stdin=other_end, stdout=other_end, stderr=other_end,
                                   env=self.environment, cwd=self.root)
        os.close(other_end)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)

        def enter(keys: str) -> list[str]:
            """Returns the line's words, which Ctrl-A and printf make into that command's arguments."""
            os.write(terminal, f"{keys}\x01printf '\\074%s\\076' \x05 end\r".encode())
            shown = ""
            while "<end>" not in shown:
                self.assertTrue(select.select([terminal], [], [], PATIENCE)[0], shown)
                shown += os.read(terminal, 4096).decode(errors="replace")
            return re.findall(r"<(.*?)>", shown)[:-1]

        os.write(terminal, f"{set_up}\r".encode())
        enter("")
        # Zsh takes a folder's slash back.
        self.assertEqual({typed: enter(typed + "\t")[-1].rstrip("/") for typed in COMPLETIONS},
                         {typed: word.rstrip("/") for typed, word in COMPLETIONS.items()})

    def test_bash(self) -> None:
        self.check(["bash", "--norc"], "source /usr/share/bash-completion/bash_completion")

    def test_zsh(self) -> None:
        self.check(["zsh", "-f"], "fpath+=$XDG_DATA_DIRS/zsh/site-functions; autoload compinit; compinit -u -D")

    def test_fish(self) -> None:
        # Or it would start to make completions from every manual page.
        (self.root / ".local/share/fish/generated_completions").mkdir(parents=True)
        self.check(["fish"], "set fish_autosuggestion_enabled 0")

    def test_offers_the_whole_catalogue(self) -> None:
        catalogue = json.loads(self.call(["vixclient", "catalogue", "--json"]))
        for flag, names in ("--garment", catalogue["garments"]), ("--outfit", catalogue["outfits"]):
            self.assertEqual(self.call(["vixclient", "--complete", "submit", "garment", flag, ""]).split(),
                             ["files", *names])


class Manual(Installation):
    def helps(self, command: list[str]) -> Iterator[tuple[list[str], str]]:
        text = self.call([*command, "--help"])
        yield command, text
        for name in re.findall(r"^  (\w+)", text.partition("Subcommands:\n")[2].partition("\n\n")[0], re.MULTILINE):
            yield from self.helps([*command, name])

    def test_has_every_command_and_flag_that_help_has(self) -> None:
        self.install("programs", "manual")
        for program in PROGRAMS:
            shown = self.attempt(["man", "--warnings=w", program], MANPATH=f"{self.prefix}/share/man", LC_ALL="C.UTF-8")
            self.assertEqual((shown.returncode, shown.stderr), (0, ""))
            self.assertRegex(shown.stdout, rf"NAME\n +{program} [-–—] \w")
            entries = set(re.findall(r"^ +(?:-\w, )?(--[\w-]+)", shown.stdout, re.MULTILINE))
            self.assertIn("--version", entries)
            for command, text in self.helps([program]) if program in COMMANDS else ():
                self.assertIn(" ".join(command) + " ", shown.stdout)
                self.assertLessEqual(set(re.findall(r"^  (?:-\w,)?(--[\w-]+)", text, re.MULTILINE)), entries)


if __name__ == "__main__":
    unittest.main()
