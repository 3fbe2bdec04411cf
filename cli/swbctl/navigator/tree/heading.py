"""Above the tree: where the user is, and who wants them."""

from typing import TYPE_CHECKING

from swbctl.navigator import wording
from swbctl.navigator.actions import agents, moving
from swbctl.navigator.kit.cells import Line, cells, clean, clickable, fit, spread, wrap
from swbctl.navigator.kit.theme import BAD, KEY, QUIET, STRONG, URGENT
from swbctl.navigator.link import Link
from swbctl.navigator.tree.entries import tally
from switchboard.config.keys import Action
from switchboard.model.frames import Badge

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator


def heading(nav: "Navigator", width: int) -> list[Line]:
    link, margin = nav.link, ("", " ")
    lines = [_breadcrumb(link, width - 2)]
    if link.away:
        lines += wrap(f"Reconnecting… {link.away}", width - 2, BAD)[:5]
    else:
        lines.append(_summary(nav, width - 2))
    if link.view and link.view.degraded:
        lines += wrap(link.view.degraded, width - 2, URGENT)[:4]
    if cut_off := sum(frame.cut_off for frame in link.status.frames):
        text = f"Resume {wording.counted(cut_off, 'agent')}"
        offer = spread([(URGENT, text)], [(KEY, "R")], width - 2)
        lines.append(clickable(offer, lambda: nav.do(agents.resume_all(nav))))
    return [[margin, *line] for line in lines]


def _breadcrumb(link: Link, width: int) -> Line:
    if not link.shown:
        return [(STRONG, "Switchboard")]
    titles = [clean(frame.title) for frame in link.lineage(link.shown)]
    *above, here = [*titles, "shell"] if link.view and link.view.shell else titles
    while len(above) > 2 and cells(" › ".join([*above, here])) > width:
        above[1:3] = ["…"]
    room = max(width - cells(here), width // 2) - 3
    if len(above) == 2 and cells(" › ".join(above)) > room:
        above[1] = "…"
    path = [*fit([(QUIET, " › ".join(above))], room), (QUIET, " › ")] if above else []
    return fit([*path, (STRONG, here)], width)


def _summary(nav: "Navigator", width: int) -> Line:
    waiting, working = tally(nav.link.status.frames)
    busy: Line = [wording.badge(Badge.WORKING), (QUIET, f" {working} working")] if working else []
    if not waiting:
        return busy or [(QUIET, "Nobody needs you")]
    key = "a" if nav.focused else nav.link.key(Action.ATTENTION)
    text = f" {waiting} need{'s' * (waiting == 1)} you"
    call: Line = [wording.badge(Badge.NEEDS_INPUT), (f"{URGENT} {STRONG}", text), ("", "  ")]
    line = spread(call + busy, [(KEY, key)], width)
    if "…" in "".join(fragment[1] for fragment in line):
        line = spread(call + busy[:1] + [(QUIET, f" {working}")][:working], [(KEY, key)], width)
    return clickable(line, lambda: nav.do(moving.attention(nav)))
