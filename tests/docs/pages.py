"""The pages of the manual, and the shell that they show."""

import re
import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.M | re.S)


def scripts(page):
    """Each line of the page's shell blocks."""
    blocks = (text for kind, text in FENCED.findall(page.read_text()) if kind in ("sh", "bash"))
    joined = (re.sub(r"(\\|(?<=&&)|(?<=\|))\n", " ", textwrap.dedent(block)) for block in blocks)
    return [line for block in joined for line in block.splitlines()]
