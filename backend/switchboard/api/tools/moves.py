"""The tools that hand work down and back."""

from typing import Annotated

from msgspec import Meta

from switchboard.api import describe
from switchboard.api.tools.table import Arguments, tool
from switchboard.errors import Blocked
from switchboard.model.frames import Frame
from switchboard.workflow import back, claim, complete, lookup, preparing, push, reports
from switchboard.workflow.host import Host, operation
from switchboard.workflow.placing import Placement

_END_TURN = "Prepared. End your turn now: the move happens when it ends."
_LONGEST_WAIT = 3600
_ParkSafe = Annotated[bool, Meta(description="Nothing you left running writes to the checkout.")]


class Pushing(Arguments, frozen=True):
    title: Annotated[str, Meta(description="A few words; at most 200 characters.")]
    brief: Annotated[str, Meta(description="All that the child is told; at most 64 KiB.")]
    purpose: Annotated[str | None, Meta(description="Why this is a task of its own.")] = None
    provider: Annotated[str | None, Meta(description="Only if the user names another.")] = None
    park_safe: _ParkSafe = True
    background: Annotated[
        bool, Meta(description="Start it at once, out of sight; read-only without a worktree.")
    ] = False
    worktree: Annotated[bool, Meta(description="Give it a git worktree and branch.")] = False


class Completing(Arguments, frozen=True):
    summary: Annotated[str, Meta(description="What was done and found; at most 64 KiB.")]
    next_action: Annotated[str, Meta(description="What the parent should do next.")]
    park_safe: _ParkSafe = True


class Reporting(Arguments, frozen=True):
    summary: str


class Waiting(Arguments, frozen=True):
    timeout_seconds: Annotated[float, Meta(ge=0)] | None = None


@tool
async def task_push(host: Host, frame: Frame, given: Pushing) -> object:
    """Hand a task that stands on its own to a fresh child agent. The user's view moves to the
    child when your turn ends, and you get its handoff when it is done."""
    _check_parkable(given.park_safe)
    asked = push.Push(
        *(given.title, given.brief, given.purpose or "", given.provider, given.background),
        placement=Placement(given.worktree),
    )
    child, warning = await push.push(host, None, frame, asked)
    if given.background:
        words = "Started. Carry on. Its reports come to you; task_wait waits for them."
    elif host.state.prepared(frame.id):
        words = _END_TURN
    else:
        words = "You pushed this task before, and it is still open. Nothing was added."
    extras = {"branch": child.branch, "warning": warning}
    return {"task": child.name, "instructions": words} | {k: v for k, v in extras.items() if v}


@tool
async def task_complete_return(host: Host, frame: Frame, given: Completing) -> object:
    """Finish this task and hand its summary to the parent. Give the user your last answer, and
    end your turn."""
    _check_parkable(given.park_safe)
    async with operation(host):
        child = lookup.still_open(host, frame)
        await complete.complete(host, child, given.summary, given.next_action, by_person=False)
    return {"instructions": _END_TURN}


@tool
async def task_back(host: Host, frame: Frame, given: Arguments) -> object:
    """Show the parent when your turn ends. This task stays open, and nothing is handed over."""
    async with operation(host):
        await back.prepare(host, lookup.still_open(host, frame))
    return {"instructions": _END_TURN}


@tool
async def task_report(host: Host, frame: Frame, given: Reporting) -> object:
    """As a background task, tell the parent how this turn went. The task stays open."""
    async with operation(host):
        first = await reports.report(host, lookup.still_open(host, frame), given.summary)
    return {"instructions": "Reported." if first else "This turn's first report stands."}


@tool
async def task_wait(host: Host, frame: Frame, given: Waiting) -> object:
    """Wait until a background child reports or completes, or until none is working. The default
    is 55 seconds, and the most an hour."""
    seconds = 55 if given.timeout_seconds is None else min(given.timeout_seconds, _LONGEST_WAIT)
    told = await reports.wait(host, frame, seconds)
    children = (child for child in host.state.children(frame) if child.background)
    return {
        "reports": [describe.claim(each) for each in told],
        "children": {child.name: describe.frame(host, child).status for child in children},
    }


@tool
async def transition_claim(host: Host, frame: Frame, given: Arguments) -> object:
    """Get what waits for you: a brief, a child's handoff or report, a prompt, or a note."""
    async with operation(host):
        return describe.claim(
            await claim.claim(host, lookup.still_open(host, frame), by_agent=True)
        )


@tool
async def transition_cancel(host: Host, frame: Frame, given: Arguments) -> object:
    """Cancel the push, return or back that you have prepared."""
    async with operation(host):
        await preparing.cancel(host, lookup.still_open(host, frame))
    return {"instructions": "Cancelled. Carry on here."}


def _check_parkable(park_safe: bool) -> None:
    if not park_safe:
        raise Blocked(
            "not_park_safe",
            "Something you left running may write to the checkout.",
            "Stop it or wait for it, and call again with park_safe=true.",
        )
