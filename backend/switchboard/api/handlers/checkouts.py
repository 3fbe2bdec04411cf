"""Answers requests about worktrees: diffs, merges, and those left behind."""

from switchboard.api.handlers import checkpoints, containers  # noqa: F401 (the rest of this area)
from switchboard.api.handling import handles, waits
from switchboard.api.requests.checkouts import (
    CheckoutInfo,
    CheckoutList,
    CheckoutPrune,
    DiffInfo,
    FrameDiff,
    FrameMerge,
    MergeInfo,
    PruneInfo,
)
from switchboard.model.callers import Caller
from switchboard.model.worktrees import Worktree
from switchboard.store import frames
from switchboard.workflow import lookup, merge, worktrees
from switchboard.workflow.host import Host


@waits
async def frame_diff(host: Host, caller: Caller, request: FrameDiff) -> DiffInfo:
    frame = await lookup.frame(host, caller, request.frame)
    found = await merge.diff(host, await worktrees.git_of(host, caller), frame)
    return DiffInfo(
        frame=frame.id,
        branch=frame.branch,
        base=found.base,
        diff=found.patch,
        truncated=found.truncated,
    )


@handles
async def frame_merge(host: Host, caller: Caller, request: FrameMerge) -> MergeInfo:
    frame = await lookup.frame(host, caller, request.frame)
    done = await merge.merge(
        *(host, await worktrees.git_of(host, caller), frame, request.method),
        commit=request.commit,
        from_inside=caller.variables().get(lookup.FRAME_VARIABLE) == frame.id,
    )
    return MergeInfo(
        frame=frame.id,
        branch=frame.branch or "",
        into=done.into,
        method=request.method,
        commit=done.commit,
        merged=done.moved,
        removed=done.removed,
        warning=done.warning,
    )


@waits
async def checkout_list(host: Host, caller: Caller, request: CheckoutList) -> list[CheckoutInfo]:
    git = await worktrees.git_of(host, caller)
    found = []
    for seen in await worktrees.left_behind(host):
        if standing := await worktrees.standing(host, git, seen.id):
            found.append(await _described(host, *standing))
    return found


@handles
async def checkout_prune(host: Host, caller: Caller, request: CheckoutPrune) -> PruneInfo:
    git = await worktrees.git_of(host, caller)
    tried = [
        await _described(host, worktree, await worktrees.remove(host, git, worktree.id))
        for worktree in await worktrees.left_behind(host)
    ]
    kept = [each for each in tried if each.reasons]
    return PruneInfo(removed=[each for each in tried if not each.reasons], kept=kept)


async def _described(host: Host, worktree: Worktree, reasons: list[str]) -> CheckoutInfo:
    frame = await frames.get(host.store, worktree.id)
    return CheckoutInfo(
        path=worktree.path,
        branch=worktree.branch,
        project=worktree.project,
        frame=frame.id if frame else None,
        name=frame.name if frame else None,
        reasons=reasons,
    )
