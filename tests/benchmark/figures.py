"""Turns samples into Markdown tables, and puts those in the manual."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

Unit = Callable[[float], str]


def _rounded(number: float) -> str:
    return f"{number:,.0f}" if number >= 10 else f"{number:.1f}"


SECONDS: Unit = lambda value: f"{_rounded(value * 1000)} ms"  # noqa: E731
SHARE: Unit = lambda value: f"{value:.3%}" if value < 0.01 else f"{value:.1%}"  # noqa: E731
BYTES: Unit = lambda v: f"{_rounded(v / 1e6)} MB" if v >= 1e6 else f"{v / 1e3:.0f} kB"  # noqa: E731

HEADINGS = ("What", "Median", "p95", "Beside", "Median", "p95", "Ratio", "Target", "Met")


class Row(NamedTuple):
    what: str
    samples: Sequence[float]
    beside: str = ""
    its_samples: Sequence[float] = ()
    target: float | None = None  # for the ratio of the medians
    unit: Unit = SECONDS
    limit: float | None = None  # for the median itself

    def cells(self) -> list[str]:
        ours = median(self.samples)
        ratio = ours / its if (its := median(self.its_samples or [0])) else None
        goal = ["", ""]
        if self.target:
            goal = [f"≤ {self.target:g}×", _verdict(ratio <= self.target)]
        elif self.limit:
            goal = [f"≤ {self.unit(self.limit)}", _verdict(ours <= self.limit)]
        both = [*self._spread(self.samples), self.beside, *self._spread(self.its_samples)]
        return [self.what, *both, "" if ratio is None else f"{ratio:.2f}×", *goal]

    def _spread(self, samples: Sequence[float]) -> list[str]:
        if len(samples) < 2:
            return ["".join(map(self.unit, samples)), ""]
        high = sorted(samples)[math.ceil(len(samples) * 0.95) - 1]
        return [self.unit(median(samples)), self.unit(high)]


def _verdict(met: bool) -> str:
    return "yes" if met else "**no**"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = [headings, *rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def replace_section(page: Path, section: str, text: str) -> None:
    """Rewrite what lies between `<!-- SECTION -->` and `<!-- end -->`."""
    between = re.compile(rf"(?<=<!-- {section} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    rewritten, found = between.subn(lambda _: f"{text}\n", page.read_text("utf-8"), count=1)
    assert found == 1, f"{page} has no section {section}"
    page.write_text(rewritten, "utf-8")
