"""Puts a checkpoint's files and conversation back. All outside the lock."""

import asyncio
import os

from switchboard.checkouts import manifests, restoring, sessions, submodules
from switchboard.checkouts.git import Git
from switchboard.checkouts.manifests import Manifest
from switchboard.checkouts.mounts import within
from switchboard.errors import BadInput, Blocked, SwitchboardError
from switchboard.model.frames import Frame
from switchboard.model.worktrees import Checkpoint, Worktree, WorktreeState
from switchboard.store import checkpoints as stored_checkpoints
from switchboard.store import worktrees as stored
from switchboard.workflow import checkpoints, counting, foreground, health, start
from switchboard.workflow.host import Host, operation

_ELSEWHERE = "Restore it to a new folder, with `--to FOLDER`."


async def restore(
    host: Host, git: Git, frame: Frame, reference: str | None, to: str | None
) -> tuple[Checkpoint, list[str]]:
    """Gives the checkpoint that was used, and what to tell."""
    async with checkpoints.lock_of(host, frame):
        among = await checkpoints.find(host, frame, reference)
        checkpoint = await checkpoints.first_sound(host, git, frame, among)
        notes = [] if checkpoint.id == among[0].id else ["A newer checkpoint is damaged."]
        folder = checkpoints.folder_of(host, checkpoint)
        manifest = await asyncio.to_thread(manifests.read, folder)
        if not manifest.top:
            message = f"{frame.name} does not work in git, so its checkpoint holds no files."
            raise BadInput("not_git", message, "`swbctl frame resume` restores its conversation.")
        worktree = await stored.around(host.store, frame.checkout)
        try:
            if to:
                _check_new(host, to)
                notes += await restoring.restore(git, folder, manifest, to, worktree)
            elif submodules.is_checkout(manifest.top) and not _is_half_restored(worktree):
                _check_idle(host, manifest.top)
                notes += await restoring.restore(git, folder, manifest, manifest.top, worktree)
            elif worktree:
                notes += await _rebuild(host, git, checkpoint, manifest, worktree)
            else:
                raise Blocked("checkout_gone", f"{manifest.top} is no longer there.", _ELSEWHERE)
        except OSError as error:
            raise SwitchboardError(
                "restore_failed",
                f"{error.filename or 'A file'} could not be restored: {error.strerror}.",
                "The checkpoint is whole. Put that right, and restore it again.",
            ) from None
    if frame.checkout in host.changes:
        counting.recount(host, frame.checkout)
    return checkpoint, notes


def _is_half_restored(worktree: Worktree | None) -> bool:
    return bool(worktree and worktree.state is WorktreeState.RESTORING)


def _check_new(host: Host, to: str) -> None:
    if os.path.lexists(to) and (not os.path.isdir(to) or os.listdir(to)):
        raise BadInput("not_empty", f"{to} is in use.", "Give a new folder, or an empty one.")
    if within(to, host.paths.state):
        raise BadInput("bad_folder", f"{to} is among Switchboard's own files.", "Give another.")


def _check_idle(host: Host, top: str) -> None:
    for frame in host.state.frames.values():
        if within(frame.checkout, top) and foreground.may_write(host, frame):
            message = f"{frame.name} {foreground.doing(host, frame)} in this checkout."
            raise Blocked("checkout_busy", message, f"Wait for it. Or: {_ELSEWHERE}")


async def _rebuild(
    host: Host, git: Git, checkpoint: Checkpoint, manifest: Manifest, worktree: Worktree
) -> list[str]:
    for frame in working_in(host, worktree.checkout):  # it would stay in the deleted folder
        await start.stop(host, frame)
    async with host.store.transaction() as change:
        await stored.set_state(change, worktree, WorktreeState.RESTORING, checkpoint.id)
    host.restoring.add(worktree.id)
    folder = checkpoints.folder_of(host, checkpoint)
    async with host.git_locks[worktree.project]:
        notes = await restoring.restore(git, folder, manifest, worktree.path, worktree)
    os.makedirs(worktree.checkout, exist_ok=True)
    if host.config.last_good.policy(worktree.project).worktree_setup:  # it might overwrite work
        notes.append("The set-up command was not run again, so what it had built is missing.")
    async with operation(host):
        is_open = worktree.id in host.state.frames
        async with host.store.transaction() as change:
            state = WorktreeState.PRESENT if is_open else WorktreeState.KEPT
            await stored.set_state(change, worktree, state)
        host.restoring.discard(worktree.id)
        for frame in [f for f in host.state.frames.values() if f.checkout == worktree.checkout]:
            await health.mark_well(host, frame)
    return notes


def working_in(host: Host, checkout: str) -> list[Frame]:
    running = (host.state.frames.get(frame) for frame in host.state.launches)
    return [frame for frame in running if frame and frame.checkout == checkout]


async def conversation(host: Host, git: Git, frame: Frame) -> list[str]:
    """Put the frame's transcript back, if its provider has cleared it away."""
    async with checkpoints.lock_of(host, frame):
        among = [
            each
            for each in await stored_checkpoints.of_frame(host.store, frame.id)
            if each.session == frame.session
            and sessions.can_put_back(checkpoints.folder_of(host, each), each.session)
        ]
        if not among or not (frame.session and frame.session.transcript):
            return []
        checkpoint = await checkpoints.first_sound(host, git, frame, among)
        folder = checkpoints.folder_of(host, checkpoint)
        try:
            await asyncio.to_thread(sessions.put_back, folder, frame.session.transcript)
        except OSError as error:
            return [f"Its conversation could not be put back: {error.strerror}."]
    if checkpoint.frontier == await checkpoints.frontier(host, frame):
        return []
    return ["Its conversation came from a checkpoint. Later turns are only in `swbctl frame log`."]
