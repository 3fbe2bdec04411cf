"""Above the tree: where the user is, and who wants them."""

from typing import TYPE_CHECKING

from swbctl import phrases
from swbctl.navigator import wording
from swbctl.navigator.actions import agents, moving
from swbctl.navigator.kit.cells import Line, cells, clean, clickable, fit, length, spread, wrap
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
        text = f"Resume {phrases.counted(cut_off, 'agent')}"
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
    """Each count has its word while there is room; the first always does."""
    asking, finished, working = tally(nav.link.status.frames)
    kinds = (
        (Badge.NEEDS_INPUT, asking, f"need{'s' * (asking == 1)} you", f"{URGENT} {STRONG}"),
        (Badge.READY, finished, "new", KEY),
        (Badge.WORKING, working, "working", QUIET),
    )
    if not (counts := [kind for kind in kinds if kind[1]]):
        return [(QUIET, "Nobody needs you")]
    key = "a" if nav.focused else nav.link.key(Action.ATTENTION)
    right: Line = [(KEY, key)] if asking or finished else []
    for worded in range(len(counts), 0, -1):
        line: Line = []
        for index, (badge, count, word, style) in enumerate(counts):
            text = f" {count} {word}" if index < worded else f" {count}"
            line += [("", "  " * bool(index)), wording.badge(badge), (style, text)]
        if length(line) + length(right) < width:
            break
    else:
        right = []
    return clickable(spread(line, right, width), lambda: nav.do(moving.attention(nav)))
