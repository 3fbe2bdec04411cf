"""Starts and stops agents."""

from typing import TYPE_CHECKING

from swbctl import phrases
from swbctl.navigator.actions import moving
from swbctl.navigator.actions.tasks import report
from swbctl.navigator.kit.dialogs import Prompt, Question
from switchboard.api.requests import Request
from switchboard.api.requests.checkouts import FrameResume, FrameResumeAll, FrameSuspend
from switchboard.api.requests.frames import FrameNew, FrameStart, FrameStop
from switchboard.api.requests.record import FrameFork
from switchboard.api.wire import FrameDetail, FrameInfo
from switchboard.errors import SwitchboardError
from switchboard.model.frames import Badge, Health

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator


async def launch(nav: "Navigator", request: Request[FrameDetail], host: str | None) -> None:
    """Make a request that starts an agent, and go to that agent."""
    link, running = nav.link, {frame.id for frame in nav.link.status.frames if frame.pid}

    async def follow() -> None:
        await nav.until(lambda: link.shown and link.shown.pid and link.shown.id not in running)
        await moving.to_agent(nav)

    nav.say("Starting…", lasting=True)
    # The user types as soon as the pane shows, which is before the answer comes.
    following = nav.do(follow)
    with nav.finishing():
        try:
            started = await link.call(request, host)
        finally:
            arrived = not following.cancel()
        nav.hush()
        await report(nav, started)
        if not arrived:
            await moving.show(nav, started)


async def start(nav: "Navigator", frame: FrameInfo) -> None:
    put_away = frame.suspended or frame.health is not Health.OK
    await launch(nav, (FrameResume if put_away else FrameStart)(frame=frame.id), frame.host)


async def new(nav: "Navigator", frame: FrameInfo) -> None:
    await launch(nav, FrameNew(project=frame.project), frame.host)


def afresh(nav: "Navigator", frame: FrameInfo) -> None:
    request = FrameStart(frame=frame.id, fresh=True)
    text = f"{frame.title}\n\nIts agent starts with no memory of the last conversation."
    nav.push(Question(nav, "Begin again?", text, "begin", lambda: launch(nav, request, frame.host)))


def fork(nav: "Navigator", frame: FrameInfo) -> None:
    async def act(title: str) -> None:
        await launch(nav, FrameFork(frame=frame.id, title=title), frame.host)

    about = f"A title for the copy of the conversation in {frame.title}"
    nav.push(Prompt(nav, "Fork", about, "", act))


def stop(nav: "Navigator", frame: FrameInfo) -> None:
    async def act() -> None:
        await report(nav, await nav.link.call(FrameStop(frame=frame.id), frame.host), "Stopped.")

    text = f"{frame.title}\n\nIts conversation is kept, and n resumes it."
    nav.push(Question(nav, "Stop this agent?", text, "stop", act))


def suspend(nav: "Navigator", frame: FrameInfo) -> None:
    async def act() -> None:
        nav.say("Suspending…", lasting=True)
        done = await nav.link.call(FrameSuspend(frame=frame.id), frame.host)
        await report(nav, done, "Suspended.")

    text = f"{frame.title}\n\nIt and its tasks are saved in a checkpoint and stop. n resumes it."
    nav.push(Question(nav, "Suspend?", text, "suspend", act))


async def resume_all(nav: "Navigator") -> None:
    nav.say("Resuming…", lasting=True)
    status = nav.link.status
    hosts = {f.host for f in status.frames if f.cut_off and f.status is not Badge.OFFLINE}
    tried = [
        frame
        for host in sorted(hosts or {status.host})
        for frame in await nav.link.call(FrameResumeAll(), host)
    ]
    failed = [frame for frame in tried if frame.status is Badge.STOPPED]
    note = f"Resumed {phrases.counted(len(tried) - len(failed), 'agent')}."
    if failed:
        reasons = "\n".join(f"{frame.title}: {frame.warning}" for frame in failed)
        raise SwitchboardError("not_resumed", f"{note} {len(failed)} did not start.", reasons)
    nav.say(note if tried else "No agent was cut off or suspended.")
