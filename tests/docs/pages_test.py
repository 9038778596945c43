"""What can be checked of the manual without running its commands."""

import functools
import json
import os
import re
import runpy
import shlex
import subprocess
import tempfile
import unittest
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

from manual import PAGES, PROGRAMS, REPOSITORY, Page, read

DOCS = REPOSITORY / "docs"
CODE_FOLDERS = ("client", "deploy", "kernel", "platform", "proto", "server", "storage", "tests", "worker", ".ci")
LARGEST_PICTURE = 150_000


@functools.cache
def help_of(program: str, *verbs: str) -> str:
    return subprocess.run([PROGRAMS / program, *verbs, "--help"], check=True, capture_output=True, text=True).stdout


def verbs_of(*command: str) -> list[str]:
    return re.findall(r"(?m)^  ([a-z]+)\b", help_of(*command).partition("Subcommands:\n")[2].partition("\n\n")[0])


def flags_in(text: str) -> set[str]:
    return set(re.findall(r"(?<![\w=-])--[a-z][a-z-]*[a-z]\b(?!-)", text))


def all_flags(*command: str) -> set[str]:
    return flags_in(help_of(*command)).union(*(all_flags(*command, verb) for verb in verbs_of(*command)))


def broken_links(page: Page) -> Iterator[str]:
    for link in page.links:
        if link.startswith("https://"):
            continue
        name, _, anchor = link.partition("#")
        target = page.path.parent / name if name else page.path
        if not target.exists() or anchor and anchor not in (read(target) if name else page).anchors:
            yield link


def missing_paths(page: Page) -> Iterator[str]:
    for path in re.findall(r"`([\w.]+/[\w./-]*)[` ]", page.prose):
        if path.split("/")[0] in CODE_FOLDERS and not path.endswith("/secrets") and not (REPOSITORY / path).exists():
            yield path


def escaped_commands(page: Page) -> Iterator[str]:
    """A block that is indented or has no known language would be run by no test."""
    yield from re.findall(r"\n\n {4}(\S.*)", page.prose)
    yield from re.findall(r"```.*", page.prose)
    for block in page.blocks:
        if block.language not in ("sh", "python", "text", "json", "jsonc", "toml", "yaml", "proto", "cpp", "cmake"):
            yield block.text
        if block.language == "text" and re.search(r"(?m)^(sudo|cmake|(deploy|tests|build)/\S+) ", block.text):
            yield block.text
        if block.language == "python" and not block.file and page.path.name != "python.md":
            yield block.text  # Those of python.md are run by tests/python.
        if block.run_by and not (REPOSITORY / block.run_by).is_file():
            yield block.run_by


def bad_syntax(page: Page) -> Iterator[str]:
    for block in page.blocks:
        if block.language == "sh":
            yield from subprocess.run(["bash", "-n"], input=block.text, capture_output=True,
                                      text=True).stderr.splitlines()
        elif block.language == "json":
            try:
                json.loads(block.text)
            except ValueError as error:
                yield f"{error}: {block.text}"


def wrong_calls(page: Page) -> Iterator[str]:
    """In blocks that are not run here, each script must exist, and each flag be one that its program has."""
    scripts = [block.text for block in page.blocks if block.language == "sh" and not block.runs_here]
    for line in "".join(scripts).replace("\\\n", "").splitlines():
        words = [word for word in shlex.split(line, comments=True) if word != "sudo"]
        for word in words:
            if word.split("/")[0] in CODE_FOLDERS and not list(REPOSITORY.glob(word)):
                yield word
        command = [Path(word).name for word in words[:1]]
        if command and command[0].startswith("vix"):
            for word in words[1:]:
                if word not in verbs_of(*command):
                    break
                command.append(word)
            yield from flags_in(line) - flags_in(help_of(*command))


def unknown_flags(page: Page) -> Iterator[str]:
    """Pages about a job or the service speak only of the four programs' flags."""
    if page.path.stem in ("slurm", "deployment", "install", "benchmark", "measurements", "development", "testing"):
        return
    known = set().union(*map(all_flags, ("vixclient", "vixserver", "vixworker")))
    for flag in flags_in(" ".join(re.findall(r"`((?:--|vix[a-z]+ )[^`]*)`", page.prose))):
        if flag not in known and flag.replace("--no-", "--") not in known:
            yield flag


class Pages(unittest.TestCase):
    def check(self, faults_of: Callable[[Page], Iterator[str]], *faulty_texts: str) -> None:
        self.assertEqual([f"{page.path.name}: {fault}" for page in PAGES for fault in faults_of(page)], [])
        for text in faulty_texts:
            self.assertTrue(list(faults_of(Page(DOCS / "faulty.md", text))), text)

    def test_links_and_pictures_lead_somewhere(self) -> None:
        self.check(broken_links, "[a](none.md)", "[a](cli.md#none)", "# A\n[a](#b)", "![a](pictures/none.webp)")

    def test_the_paths_that_are_named_exist(self) -> None:
        self.check(missing_paths, "`kernel/uv/none.h`")

    def test_no_command_escapes_the_tests(self) -> None:
        self.check(escaped_commands, "A\n\n    vixclient jobs\n", "```bash\nls\n```\n", "```python\npass\n```\n",
                   "```text\nsudo ls\n```\n", "<!-- run by: tests/none.py -->\n```sh\nls\n```\n")

    def test_blocks_parse(self) -> None:
        self.check(bad_syntax, "```sh\nif true\n```\n", "```json\n{\n```\n")

    def test_commands_that_are_not_run_here_are_well_formed(self) -> None:
        self.check(wrong_calls, *(f"```sh\n# Not run by the tests: no.\n{line}\n```\n"
                                  for line in ("sudo vixserver init --role client", "deploy/none.sh")))

    def test_the_flags_that_are_named_exist(self) -> None:
        self.check(unknown_flags, "`--quad-count 5`")

    def test_the_index_lists_every_page(self) -> None:
        listed = {link.partition("#")[0] for link in read(DOCS / "README.md").links}
        self.assertEqual({path.name for path in DOCS.glob("*.md")} - listed, {"README.md"})

    def test_every_picture_is_shown_and_small(self) -> None:
        shown = {Path(link).name for page in PAGES for link in page.links}
        for picture in (DOCS / "pictures").iterdir():
            self.assertIn(picture.name, shown)
            self.assertEqual(picture.read_bytes()[8:12], b"WEBP", picture)
            self.assertLess(picture.stat().st_size, LARGEST_PICTURE, picture)

    def test_the_pages_that_the_code_names_exist(self) -> None:
        named = subprocess.run(["grep", "-rIhoE", "--exclude-dir=node_modules", r"\bdocs/[a-z-]+\.md", *CODE_FOLDERS],
                               cwd=REPOSITORY, check=True, capture_output=True, text=True).stdout.split()
        self.assertEqual({name for name in named if not (REPOSITORY / name).exists()}, set())

    def test_the_settings_page_is_the_servers(self) -> None:
        script = runpy.run_path(str(DOCS / "scripts/write_settings.py"))
        home = self.enterContext(tempfile.TemporaryDirectory(prefix="vix-test-"))
        self.enterContext(mock.patch.dict(os.environ, {"VIX_HOME": home, "PATH": os.environ["PATH"]}, clear=True))
        self.addCleanup(lambda: subprocess.run([PROGRAMS / "vixclient", "shutdown"], check=True, capture_output=True))
        self.assertEqual(script["PAGE"].read_text(encoding="utf-8"),
                         script["page"](script["describe"](PROGRAMS / "vixclient")),
                         "The settings have changed. Build, and run docs/scripts/write_settings.py.")


if __name__ == "__main__":
    unittest.main()
