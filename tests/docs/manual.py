"""The manual's pages, as blocks, links and anchors. docs/testing.md says how a block is marked."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
PROGRAMS = Path(os.environ.get("VIX_PROGRAMS", REPOSITORY / "build/bin")).resolve()

FENCED = re.compile(r"(?m)^(?:<!-- (?P<mark>file|run by): (?P<name>.*) -->\n)?"
                    r"```(?P<language>\w*)\n(?P<text>(?:.*\n)*?)```$")
NOT_RUN = "# Not run by the tests: "


@dataclass(frozen=True)
class Block:
    language: str
    text: str
    file: str | None  # The name under which the page's commands find it.
    run_by: str | None  # Another test or script that runs it, as a path in the repository.

    @property
    def runs_here(self) -> bool:
        return self.language == "sh" and not self.run_by and not self.text.startswith(NOT_RUN)


@dataclass(frozen=True)
class Page:
    path: Path
    text: str

    @property
    def blocks(self) -> list[Block]:
        return [Block(found["language"], found["text"], file=found["name"] if found["mark"] == "file" else None,
                      run_by=found["name"] if found["mark"] == "run by" else None)
                for found in FENCED.finditer(self.text)]

    @property
    def prose(self) -> str:
        return FENCED.sub("", self.text)

    @property
    def links(self) -> list[str]:
        return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", self.prose))

    @property
    def anchors(self) -> list[str]:
        """As GitHub makes them from the headings."""
        return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
                for heading in re.findall(r"(?m)^#+ (.*)", self.prose)]


def read(path: Path) -> Page:
    return Page(path, path.read_text(encoding="utf-8"))


PAGES = [read(path) for path in [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]]
