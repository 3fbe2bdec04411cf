"""Draws the table of transitions into ARCHITECTURE.md."""

import re

from switchboard.model.transitions import NEXT, TransitionState
from tests.docs.pages import ROOT

PAGE = ROOT / "ARCHITECTURE.md"


def redrawn() -> str:
    edges = [f"[*] --> {TransitionState.PREPARED}"]
    edges += [f"{state} --> {after}: {step}" for (state, step), after in NEXT.items()]
    diagram = "```mermaid\nstateDiagram-v2\n" + "".join(f"    {edge}\n" for edge in edges) + "```\n"
    place = r"(?s)(?<=<!-- transitions -->\n).*?(?=<!-- end -->)"
    return re.sub(place, diagram, PAGE.read_text())


if __name__ == "__main__":
    PAGE.write_text(redrawn())
