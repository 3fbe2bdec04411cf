"""Moves work between frames."""

from typing import TYPE_CHECKING

from swbctl.navigator.actions import moving
from swbctl.navigator.actions.insisting import insist
from swbctl.navigator.kit.dialogs import Prompt, Question
from switchboard.api.requests.frames import FrameRename
from switchboard.api.requests.tasks import (
    TaskBack,
    TaskCancel,
    TaskClose,
    TaskComplete,
    TaskContinue,
)
from switchboard.api.wire import FrameDetail, FrameInfo

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator


async def back(nav: "Navigator", frame: FrameInfo) -> None:
    await insist(nav, TaskBack(frame=frame.id), frame, lambda parent: moving.show(nav, parent))


async def go_on(nav: "Navigator", frame: FrameInfo) -> None:
    if frame.fenced and not frame.transition:
        await moving.show(nav, frame, confirm=True)
    else:
        await insist(nav, TaskContinue(frame=frame.id), frame, lambda done: report(nav, done))


async def cancel(nav: "Navigator", frame: FrameInfo) -> None:
    await report(nav, await nav.link.call(TaskCancel(frame=frame.id), frame.host), "Cancelled.")


def close(nav: "Navigator", frame: FrameInfo) -> None:
    async def act() -> None:
        request = TaskClose(frame=frame.id)
        await insist(nav, request, frame, lambda closed: report(nav, closed, "Closed."))

    text = f"{frame.title}\n\nIts agent stops, and it cannot be run again. It stays in the history."
    nav.push(Question(nav, "Close this task?", text, "close", act))


def complete(nav: "Navigator", frame: FrameInfo) -> None:
    async def act(summary: str) -> None:
        request = TaskComplete(frame=frame.id, summary=summary)
        await report(nav, await nav.link.call(request, frame.host))

    nav.push(Prompt(nav, "Finish", f"What came of {frame.title}? Its parent is told.", "", act))


def merge(nav: "Navigator", frame: FrameInfo) -> None:
    from swbctl.navigator.screens.merge import Merge

    nav.push(Merge(nav, frame))


def rename(nav: "Navigator", frame: FrameInfo) -> None:
    async def act(title: str) -> None:
        await nav.link.call(FrameRename(frame=frame.id, title=title), frame.host)

    nav.push(Prompt(nav, "Rename", "Title (Ctrl+u clears it)", frame.title, act))


async def report(nav: "Navigator", changed: FrameDetail, note: str = "") -> None:
    if changed.warning:
        nav.say(changed.warning, lasting=True)
    elif note:
        nav.say(note)
