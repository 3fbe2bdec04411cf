"""Makes a frame's worktree, and removes it when nothing would be lost. All outside the lock."""

import asyncio
import os
from collections.abc import Sequence

from msgspec import Struct

from switchboard.checkouts import copies, creating, history, programs, removing, repository, unsaved
from switchboard.checkouts.git import Git, GitFailed
from switchboard.checkouts.mounts import within
from switchboard.model.callers import Caller, Environment
from switchboard.model.frames import Changes, Frame
from switchboard.model.recoveries import Cause
from switchboard.model.worktrees import Worktree, WorktreeState
from switchboard.store import checkpoints, frames, worktrees
from switchboard.workflow import environment as environments
from switchboard.workflow.host import Host

STOP_PATIENCE = 60.0  # for an agent to end: a container's engine can be slow
_HALF_RESTORED = "a checkpoint is half restored in it (`swbctl checkpoint restore`)"


class Made(Struct, frozen=True):
    checkout: str
    branch: str
    warning: str | None


def home(host: Host) -> str:
    return os.path.join(host.paths.state, "worktrees")


def git_for(host: Host, project: str) -> Git:
    """For work that no caller has asked for."""
    view = host.state.workspace(project).view if project in host.state.projects else None
    return Git("/", environments.of_view(host, view))


async def git_of(host: Host, caller: Caller) -> Git:
    return Git("/", await environments.of_caller(host, caller))


async def create(
    host: Host,
    parent: Frame,
    frame: str,
    title: str,
    *,
    base: str | None,
    branch: str | None,
    environment: Environment,
) -> Made:
    git = Git(parent.checkout, environments.without_session(environment))
    host.placing.add(frame)
    try:
        async with host.git_locks[frame]:
            async with host.git_locks[parent.project]:  # so that two do not choose one name
                worktree = await creating.plan(
                    git, frame, parent.project, title, home(host), base=base, branch=branch
                )
                # Storing its frame makes this durable, before anyone works there.
                async with host.store.transaction(durable=False) as change:
                    await change.insert(worktree)
                behind, _ = await asyncio.gather(
                    creating.left_behind(git, worktree), creating.add(git, worktree)
                )
            problems = await _furnish(host, git, worktree)
    except BaseException:
        await discard(host, frame)
        raise
    warning = " ".join(filter(None, (behind, *problems)))
    return Made(worktree.checkout, worktree.branch, warning or None)


async def _furnish(host: Host, git: Git, worktree: Worktree) -> list[str]:
    policy = host.config.last_good.policy(worktree.project)
    copied, problems = await creating.furnish(git, worktree, policy.worktree_copy)
    if said := await _failure_of(policy.worktree_setup, git, worktree):
        problems.append(f"The set-up command failed: {said}")
    # What the set-up command has made of these files is nobody's work.
    if policy.worktree_setup:
        copied |= await unsaved.copied_paths(git, worktree, policy.worktree_copy)
    given = await asyncio.to_thread(copies.record, copied, worktree.path)
    async with host.store.transaction(durable=False) as change:
        await worktrees.set_made(change, worktree, given)
    return problems


async def _failure_of(command: Sequence[str], git: Git, worktree: Worktree) -> str | None:
    if not command or not os.path.isdir(worktree.path):
        return None
    variables = creating.command_environment(worktree, git.environment)
    folder = worktree.checkout if os.path.isdir(worktree.checkout) else worktree.path
    return await programs.failure_of(command, folder, variables)


async def release_closed(host: Host, frame: str) -> None:
    host.placing.discard(frame)
    if worktree := await worktrees.get(host.store, frame):
        await remove(host, git_for(host, worktree.project), frame, again=False)


discard = release_closed  # of a frame that was never stored, or never used


async def after_close(host: Host, closed: list[Frame]) -> str | None:
    """Wait until their worktrees are released. Says which stay, and why."""
    said = []
    for frame in [each for each in closed if each.branch]:
        await release_closed(host, frame.id)
        if kept := await standing(host, git_for(host, frame.project), frame.id):
            said.append(f"The worktree of {frame.name} stays: {'; '.join(kept[1])}.")
    return " ".join([*said, "`swbctl checkout list` shows where."]) if said else None


async def remove(host: Host, git: Git, frame: str, *, again: bool = True) -> list[str]:
    """Gives the reasons why it stays, if it does. Unless `again`, one that was kept is left."""
    if frame not in host.state.frames:
        await host.until(lambda: frame not in host.state.launches, STOP_PATIENCE)
    async with host.git_locks[frame]:
        worktree = await worktrees.get(host.store, frame)
        if not worktree or worktree.state is WorktreeState.REMOVED:
            return []
        if worktree.state is WorktreeState.KEPT and not again:
            return ["it was kept before"]
        if frame in host.state.frames:
            return ["its frame is open"]
        if worktree.state is WorktreeState.RESTORING:
            return [_HALF_RESTORED]
        if worktree.state is WorktreeState.REMOVING and removing.is_past_return(worktree):
            return await _finish(host, git, worktree)
        removing.put_back(worktree)
        reasons = await _remove(host, git, worktree)
        if reasons:
            async with host.store.transaction() as change:
                await worktrees.keep(change, worktree)
        return reasons


async def _remove(host: Host, git: Git, worktree: Worktree) -> list[str]:
    policy = host.config.last_good.policy(worktree.project)
    tip = await git.bare(worktree.repository).tip(worktree.branch)
    if reasons := await reasons_to_keep(host, git, worktree):
        return reasons
    if policy.worktree_teardown:
        said = await _failure_of(policy.worktree_teardown, git, worktree)
        async with host.store.transaction() as change:
            await worktrees.set_teardown_failure(change, worktree, said)
        if said:
            return [_teardown_failed(said)]
        if reasons := await reasons_to_keep(host, git, worktree):
            return reasons
    async with host.lock:  # no frame can be put there between this look and the renaming
        if reasons := _users(host, worktree):
            return reasons
        async with host.store.transaction() as change:
            worktree = await worktrees.begin_removal(change, worktree, tip)
        removing.set_aside(worktree)
    if reasons := await removing.last_look(git, worktree, policy.worktree_copy):
        return reasons
    return await _finish(host, git, worktree)


async def _finish(host: Host, git: Git, worktree: Worktree) -> list[str]:
    try:
        async with host.git_locks[worktree.project]:
            await removing.unregister(git, worktree)
    except OSError as error:
        return [f"{error.filename} could not be deleted: {error.strerror}"]
    async with host.store.transaction() as change:
        await worktrees.end_removal(change, worktree)
    host.spawn(removing.delete(worktree))  # a large one can take a minute
    host.publish()
    return []


async def left_behind(host: Host) -> list[Worktree]:
    """Not one that is on its way to a frame that has yet to be stored."""
    return [
        each
        for each in await worktrees.remaining(host.store)
        if each.id not in host.state.frames
        if each.id not in host.placing or await frames.get(host.store, each.id)
    ]


async def standing(host: Host, git: Git, frame: str) -> tuple[Worktree, list[str]] | None:
    """A worktree that was left behind, and why. None if it has gone meanwhile."""
    async with host.git_locks[frame]:
        worktree = await worktrees.get(host.store, frame)
        if not worktree or worktree.state is WorktreeState.REMOVED:
            return None
        reasons = [_HALF_RESTORED] if worktree.restoring else []
        reasons += (
            [_teardown_failed(worktree.teardown_failure)] if worktree.teardown_failure else []
        )
        return worktree, reasons + await reasons_to_keep(host, git, worktree)


def _teardown_failed(said: str) -> str:
    return f"the teardown command failed: {said}"


async def reasons_to_keep(host: Host, git: Git, worktree: Worktree) -> list[str]:
    patterns = host.config.last_good.policy(worktree.project).worktree_copy
    reasons = _users(host, worktree)
    if not os.path.lexists(f"{worktree.path}/.git"):
        newest = (await checkpoints.of_frame(host.store, worktree.id))[:1]
        if any(each.files for each in newest):
            reasons.append("it is gone, and only its checkpoint has its uncommitted work")
    return reasons + await unsaved.reasons_to_keep(git, worktree, patterns)


def _users(host: Host, worktree: Worktree) -> list[str]:
    frames = host.state.frames.values()
    users = [f"{each.name} works in it" for each in frames if within(each.checkout, worktree.path)]
    strays = (each for each in host.state.recoveries.values() if each.cause is Cause.STRAY_PROCESS)
    if worktree.id in host.state.launches or any(each.frame == worktree.id for each in strays):
        users.append("its agent has not ended")
    return users


async def changes(host: Host, checkout: str) -> Changes | None:
    """Of a worktree, all that its frame has done; of any other checkout, what is uncommitted."""
    if not (worktree := await worktrees.around(host.store, checkout)):
        return await repository.changes(checkout)
    git = git_for(host, worktree.project)
    try:
        base = await history.fork_point(git, worktree, await history.tip_of(git, worktree) or "")
    except GitFailed:
        base = worktree.start
    return await repository.changes(checkout, base, worktree.copied)


async def project_of(host: Host, path: str) -> str | None:
    """The project of the worktree that `path` is in, also of one that no open frame owns."""
    worktree = await worktrees.around(host.store, path) if within(path, home(host)) else None
    return worktree.project if worktree and worktree.project in host.state.projects else None
