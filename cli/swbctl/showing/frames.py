"""Frames, for people."""

from collections.abc import Iterator

from swbctl.phrases import counted, folder
from swbctl.showing.layout import Cell, Tone, age, facts, paint, passages, table
from switchboard.api.client import Client
from switchboard.api.requests.backend import GetStatus
from switchboard.api.wire import FrameDetail, FrameInfo, ResultInfo, WaitInfo
from switchboard.model.activity import TurnOutcome
from switchboard.model.frames import Badge, FrameState, Health
from switchboard.model.marks import GLYPHS

NO_FRAMES = "No frames yet. In a project's folder, run `swbctl start`."
_TONES = {
    Badge.NEEDS_INPUT: Tone.WARNING,
    Badge.WORKING: Tone.BUSY,
    Badge.READY: Tone.GOOD,
    Badge.STALE: Tone.BAD,
    Badge.STOPPED: Tone.FAINT,
    Badge.OFFLINE: Tone.FAINT,
}


def badge(status: Badge) -> Cell:
    return f"{GLYPHS[status]} {status}", _TONES[status]


def listing(frames: list[FrameInfo], _: Client) -> list[str]:
    hosts = len({frame.host for frame in frames}) > 1
    rows = (
        [
            frame.host if hosts else "",
            ("  " * frame.depth + frame.name, Tone.STRONG if frame.attention else Tone.PLAIN),
            _standing(frame),
            age(frame.closed_at or frame.since),
            frame.provider,
            " · ".join(filter(None, [*_marks(frame), _title(frame), frame.notice or frame.line])),
        ]
        for frame in frames
    )
    return table(rows, ("HOST", "FRAME", "STATUS", "FOR", "AGENT", "ABOUT"), NO_FRAMES)


def detail(frame: FrameDetail, client: Client) -> Iterator[str]:
    status = client.call(GetStatus())
    names = {each.id: each.name for each in status.frames} | {v.id: v.name for v in status.views}
    changes, usage, container = frame.changes, frame.usage, frame.container
    changed = changes and changes.added + changes.removed
    yield from facts(
        [
            ("Frame", (frame.name, Tone.STRONG)),
            ("Title", frame.title),
            ("Status", _standing(frame)),
            ("Notes", ", ".join(_marks(frame))),
            ("Waiting", frame.notice),
            ("Latest", frame.line),
            ("Parent", frame.parent and names.get(frame.parent, frame.parent)),
            ("View", frame.view and names.get(frame.view, frame.view)),
            ("Agent", frame.provider + (f", process {frame.pid}" if frame.pid else "")),
            ("Checkout", folder(frame.checkout)),
            ("Branch", changes.branch if changes else None),
            ("Changes", f"+{changes.added} -{changes.removed}" if changes and changed else None),
            ("Tokens", f"{usage.tokens:,}" if usage else None),
            ("Context", _fill(usage.context, usage.window) if usage and usage.context else None),
            ("CPUs", f"{container.cpus:g}" if container and container.cpus else None),
            ("Memory", container.memory if container else None),
            *(
                ("Mount", f"{mount.source}:{mount.target}{':ro' * mount.read_only}")
                for mount in (container.mounts if container else ())
            ),
            ("Session", frame.session),
            ("Id", frame.id),
        ]
    )
    yield from passages(
        [("Brief", frame.brief), ("Summary", frame.summary), ("Next action", frame.next_action)]
    )


def result(found: ResultInfo, _: Client) -> Iterator[str]:
    yield paint(found.title, Tone.STRONG)
    last = ("Last answer", found.answer) if found.answer else ("Last screen", found.screen)
    parts = [last, ("Summary", found.summary), ("Next action", found.next_action)]
    yield from list(passages(parts)) or ["It has no result yet."]


def waited(found: WaitInfo, _: Client) -> Iterator[str]:
    if found.answer:
        yield paint(found.answer)
    if found.outcome not in (None, TurnOutcome.COMPLETED):
        yield paint(f"The last turn ended as {found.outcome}.", Tone.WARNING)
    if found.reason:
        yield paint(found.reason, Tone.WARNING)
    elif not found.answer or found.status is not Badge.READY:
        yield f"The frame's status is {found.status}."


def _standing(frame: FrameInfo) -> Cell:
    if frame.state is FrameState.CLOSED:
        return f"✓ {frame.outcome or frame.state}", Tone.FAINT
    return badge(frame.status)


def _title(frame: FrameInfo) -> str:
    """Nothing, if the name says it already."""
    return "" if frame.name.endswith(frame.title.lower().replace(" ", "-")) else frame.title


def _fill(context: int, window: int | None) -> str:
    return f"{context:,} of {window:,} ({context / window:.0%})" if window else f"{context:,}"


def _marks(frame: FrameInfo) -> list[str]:
    marks = {
        "unread": frame.unread,
        "result waiting": frame.result and frame.result.unread,
        "closing": frame.state is FrameState.CLOSING,
        "background": frame.background,
        "suspended": frame.suspended,
        "archived": frame.archived,
        frame.health.value: frame.health is not Health.OK,
        f"{counted(frame.queued, 'message')} queued": frame.queued,
    }
    return [mark for mark, holds in marks.items() if holds]
