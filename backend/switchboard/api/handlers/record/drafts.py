"""Unsent text. It moves no pane, so none of this takes the host's lock."""

from switchboard import limits
from switchboard.api.handling import creates, handles
from switchboard.api.requests.record import (
    ComposerSave,
    DetachedDraftInfo,
    DraftDrop,
    DraftInfo,
    DraftList,
    DraftRestore,
    DraftSet,
    DraftShow,
)
from switchboard.errors import BadInput
from switchboard.model.callers import Caller
from switchboard.model.frames import Frame
from switchboard.store import drafts
from switchboard.text import one_line
from switchboard.workflow import lookup
from switchboard.workflow.host import Host


@handles
async def draft_show(host: Host, caller: Caller, request: DraftShow) -> DraftInfo:
    return await _described(host, await lookup.frame(host, caller, request.frame))


@handles
async def draft_set(host: Host, caller: Caller, request: DraftSet) -> DraftInfo:
    text = limits.text(request.text, "draft", optional=True)
    frame = await lookup.frame(host, caller, request.frame)
    async with host.store.transaction() as change:
        await drafts.set_shared(change, frame.id, text)
    return await _described(host, frame)


@handles
async def draft_list(host: Host, caller: Caller, request: DraftList) -> list[DetachedDraftInfo]:
    frame = await lookup.frame(host, caller, request.frame)
    return [
        DetachedDraftInfo(id=each.id, frame=each.frame, text=each.text, saved_at=each.saved_at)
        for each in await drafts.detached(host.store, frame.id)
    ]


@creates
async def draft_restore(host: Host, caller: Caller, request: DraftRestore) -> DraftInfo:
    frame = await lookup.frame(host, caller, request.frame)
    draft = await _detached(host, frame, request.id)
    async with host.store.transaction() as change:
        await drafts.restore(change, draft)
    return await _described(host, frame)


@handles
async def draft_drop(host: Host, caller: Caller, request: DraftDrop) -> DraftInfo:
    frame = await lookup.frame(host, caller, request.frame)
    draft = await _detached(host, frame, request.id)
    async with host.store.transaction() as change:
        await drafts.drop(change, draft.id)
    return await _described(host, frame)


@handles
async def composer_save(host: Host, caller: Caller, request: ComposerSave) -> DraftInfo:
    # Text that is too long to send is kept all the same, to be shortened later.
    frame = await lookup.frame(host, caller, request.frame)
    async with host.store.transaction(durable=request.closing or request.leaving) as change:
        shared = await drafts.save(
            change, frame.id, request.composer, request.inherited, request.text
        )
        if shared and request.leaving:
            await drafts.set_shared(change, frame.id, "")
        elif shared and request.closing:
            await drafts.drop(change, request.composer)
    return await _described(host, frame)


async def _detached(host: Host, frame: Frame, reference: str | None) -> drafts.Detached:
    found = await drafts.detached(host.store, frame.id)
    if reference is None:
        matches, problem = found[:1], f"{frame.name} has no detached draft."
    else:
        matches = [each for each in found if reference and each.id.startswith(reference)]
        problem = f"{len(matches) or 'No'} detached drafts have the id `{one_line(reference, 80)}`."
    if len(matches) != 1:
        raise BadInput("unknown_draft", problem, "See `swbctl draft list`.")
    return matches[0]


async def _described(host: Host, frame: Frame) -> DraftInfo:
    draft = await drafts.shared(host.store, frame.id)
    waiting = len(await drafts.detached(host.store, frame.id))
    return DraftInfo(frame=frame.id, text=draft.text, revision=draft.revision, detached=waiting)
