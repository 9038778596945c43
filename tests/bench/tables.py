"""Prints Markdown tables a row at a time, and puts them into a page."""

import re
import statistics
from collections.abc import Mapping

# A table, or a block of a program's own output.
BLOCK = re.compile(r"^(?:\|.*\n)+|^```text\n(?:.*\n)*?```\n", re.MULTILINE)


class Report:
    """Each heading has one table."""

    def __init__(self) -> None:
        self.sections: dict[str, list[str]] = {}
        self._lines: list[str] = []

    def heading(self, title: str) -> None:
        print(f"\n### {title}\n", flush=True)
        self._lines = self.sections[title] = []

    def line(self, text: str) -> None:
        print(text, flush=True)
        self._lines.append(text)

    def table(self, title: str, *columns: str) -> None:
        self.heading(title)
        self.row(*columns)
        self.row(*["---"] * len(columns))

    def row(self, *cells: object) -> None:
        self.line("| " + " | ".join(" ".join(str(cell).replace("|", r"\|").split()) for cell in cells) + " |")


def with_sections(page: str, sections: Mapping[str, list[str]]) -> str:
    """The page, with a new table under each heading that it shares with the sections. Its prose stays."""
    def renewed(section: str) -> str:
        lines = sections.get(section.partition("\n")[0].lstrip("# "))
        if not lines:
            return section
        block = "\n".join(lines) + "\n"
        replaced, count = BLOCK.subn(lambda _: block, section, count=1)
        prose = section.rstrip("\n")
        return replaced if count else f"{prose}\n\n{block}{section[len(prose) + 1:]}"
    return "".join(map(renewed, re.split(r"^(?=#+ )", page, flags=re.MULTILINE)))


def seconds(value: float) -> str:
    return f"{value:.2f} s" if value < 10 else f"{value:.1f} s"


def milliseconds(value: float) -> str:
    return f"{1000 * value:.1f} ms" if value < 0.1 else f"{1000 * value:,.0f} ms"


def megabytes(count: float) -> str:
    return f"{count / 1e6:,.0f} MB"


def mean_of(ratios: Mapping[str, float], out_of: int) -> str:
    if not ratios:
        return "none"
    share = f", on {len(ratios)} of {out_of}" if len(ratios) < out_of else ""
    return f"{statistics.geometric_mean(ratios.values()):.2f}{share}"


def worst_of(ratios: Mapping[str, float], more_is_better: bool) -> str:
    if not ratios:
        return "none"
    name = (min if more_is_better else max)(ratios, key=lambda each: ratios[each])
    return f"{ratios[name]:.2f}, {name}"
