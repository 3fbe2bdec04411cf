"""A person's moves between frames, and the prompt queue."""

from switchboard.api import describe
from switchboard.api.handling import creates, handles
from switchboard.api.requests.tasks import (
    PromptClear,
    PromptDrop,
    PromptList,
    PromptSend,
    TaskBack,
    TaskCancel,
    TaskClaim,
    TaskClose,
    TaskComplete,
    TaskContinue,
    TaskPush,
    TaskReport,
)
from switchboard.api.wire import ClaimInfo, FrameDetail, PromptInfo
from switchboard.model.callers import Caller
from switchboard.model.frames import Frame
from switchboard.model.payloads import Payload
from switchboard.model.recoveries import Cause
from switchboard.workflow import (
    back,
    claim,
    close,
    complete,
    ending,
    lookup,
    observe,
    preparing,
    prompts,
    push,
    reports,
    worktrees,
)
from switchboard.workflow.host import Host, operation
from switchboard.workflow.placing import Placement


@handles
async def task_push(host: Host, caller: Caller, request: TaskPush) -> FrameDetail:
    asked = push.Push(
        *(request.title, request.brief),
        provider=request.provider,
        background=request.background,
        container=request.container,
        placement=Placement(request.worktree, base=request.base, branch=request.branch),
    )
    parent = await lookup.open_frame(host, caller, request.frame)
    child, warning = await push.push(host, caller, parent, asked)
    return await describe.detail(host, child, _trouble(host, child) or warning)


@handles
async def task_complete(host: Host, caller: Caller, request: TaskComplete) -> FrameDetail:
    async with operation(host):
        child = await lookup.open_frame(host, caller, request.frame)
        await complete.complete(host, child, request.summary, request.next_action, by_person=True)
    return await describe.detail(host, child)


@handles
async def task_back(host: Host, caller: Caller, request: TaskBack) -> FrameDetail:
    async with operation(host):
        child = await lookup.open_frame(host, caller, request.frame)
        parent = await back.back(host, caller, child, confirm=request.confirm)
    return await describe.detail(host, parent, _trouble(host, parent))


@handles
async def task_continue(host: Host, caller: Caller, request: TaskContinue) -> FrameDetail:
    async with operation(host):
        frame = await lookup.open_frame(host, caller, request.frame)
        await preparing.go_on(host, frame, confirm=request.confirm)
    return await describe.detail(host, frame)


@handles
async def task_close(host: Host, caller: Caller, request: TaskClose) -> FrameDetail:
    async with operation(host):
        child = await lookup.open_frame(host, caller, request.frame)
        closed = await close.dismiss(
            host, caller, child, confirm=request.confirm, recursive=request.recursive
        )
    for frame in closed:
        await ending.stopped(host, frame.id)
    kept = await worktrees.after_close(host, closed)
    return await describe.detail(host, child, _trouble(host, *closed) or kept)


@handles
async def task_cancel(host: Host, caller: Caller, request: TaskCancel) -> FrameDetail:
    async with operation(host):
        source = await preparing.cancel(host, await lookup.open_frame(host, caller, request.frame))
    return await describe.detail(host, source)


@handles
async def task_claim(host: Host, caller: Caller, request: TaskClaim) -> ClaimInfo:
    async with operation(host):
        frame = await lookup.open_frame(host, caller, request.frame)
        await observe.refresh(host, frame.id)
        return describe.claim(await claim.claim(host, frame, by_agent=False))


@creates
async def task_report(host: Host, caller: Caller, request: TaskReport) -> FrameDetail:
    async with operation(host):
        child = await lookup.open_frame(host, caller, request.frame)
        first = await reports.report(host, child, request.summary)
    return await describe.detail(host, child, None if first else "This turn's first report stands.")


@handles
async def prompt_send(host: Host, caller: Caller, request: PromptSend) -> PromptInfo:
    async with operation(host):
        frame = await lookup.open_frame(host, caller, request.frame)
        prompt = await prompts.send(host, frame, request.text, caller.request)
    return _prompt(host, frame, prompt)


@handles
async def prompt_list(host: Host, caller: Caller, request: PromptList) -> list[PromptInfo]:
    frame = await lookup.frame(host, caller, request.frame)
    await host.settled()
    return [_prompt(host, frame, prompt) for prompt in prompts.queued(host, frame)]


@handles
async def prompt_drop(host: Host, caller: Caller, request: PromptDrop) -> PromptInfo:
    async with operation(host):
        frame = await lookup.frame(host, caller, request.frame) if request.frame else None
        prompt = prompts.find(host, frame, request.id)
        described = _prompt(host, host.state.frames[prompt.frame], prompt)
        await prompts.drop(host, [prompt])
    return described


@handles
async def prompt_clear(host: Host, caller: Caller, request: PromptClear) -> list[PromptInfo]:
    async with operation(host):
        frame = await lookup.frame(host, caller, request.frame)
        queued = prompts.queued(host, frame)
        described = [_prompt(host, frame, prompt) for prompt in queued]
        await prompts.drop(host, queued)
    return described


def _prompt(host: Host, frame: Frame, prompt: Payload) -> PromptInfo:
    return PromptInfo(
        id=prompt.id,
        frame=frame.id,
        text=prompt.text,
        created_at=prompt.created_at,
        reason=prompts.why_queued(host, frame, prompt),
    )


def _trouble(host: Host, *involved: Frame) -> str | None:
    """What went wrong with their processes, though the change itself was made."""
    ids, causes = {frame.id for frame in involved}, (Cause.NEVER_STARTED, Cause.STRAY_PROCESS)
    found = (r for r in host.state.recoveries.values() if r.frame in ids and r.cause in causes)
    return " ".join(f"{each.message} {each.remedy}" for each in found) or None
