"""Takes, verifies and expires checkpoints. All outside the lock."""

import asyncio
import os
import time
from uuid import uuid4

from switchboard.checkouts import manifests, removing, sessions, snapshots
from switchboard.checkouts.git import Git
from switchboard.errors import BadInput, SwitchboardError
from switchboard.model.frames import Frame
from switchboard.model.launches import Frontier
from switchboard.model.worktrees import Checkpoint
from switchboard.store import checkpoints, launches
from switchboard.store import worktrees as stored
from switchboard.text import one_line
from switchboard.workflow import health, lookup, prompts
from switchboard.workflow.host import Host

KEPT = 5  # of each frame
KEPT_DAYS = 14  # after its frame has closed and its worktree has gone
_ATTEMPTS = 3  # a working agent can delete a file between the listing and the reading


def folder_of(host: Host, checkpoint: Checkpoint) -> str:
    return os.path.join(host.paths.state, "checkpoints", checkpoint.id)


def lock_of(host: Host, frame: Frame) -> asyncio.Lock:
    return host.git_locks[(health.owner_of(host, frame) or frame).id]


async def take(host: Host, git: Git, frame: Frame) -> Checkpoint:
    async with lock_of(host, frame):
        frame = lookup.still_open(host, frame)
        health.check_present(host, frame)
        queue = prompts.queued(host, frame)
        checkpoint = Checkpoint(
            *(str(uuid4()), frame.id, time.time(), frame.session, await frontier(host, frame)),
            queue=tuple(prompt.id for prompt in queue),
        )
        async with host.store.transaction() as change:
            await change.insert(checkpoint)
        try:
            checkpoint = await _write(host, git, frame, checkpoint, [p.text for p in queue])
        except BaseException as error:
            await _delete(host, checkpoint)
            if isinstance(error, OSError):
                raise _failed(frame, f"{error.filename or 'a file'}: {error.strerror}") from None
            raise
        every = await checkpoints.of_frame(host.store, frame.id)
        for old in sorted(every, key=lambda each: not each.verified)[KEPT:]:
            await _delete(host, old)
    await health.grade(host, frame.id)
    return checkpoint


async def frontier(host: Host, frame: Frame) -> Frontier:
    launch = await launches.latest(host.store, frame.id)
    return launch.frontier if launch else Frontier()


async def _write(
    host: Host, git: Git, frame: Frame, checkpoint: Checkpoint, queue: list[str]
) -> Checkpoint:
    folder = folder_of(host, checkpoint)
    manifest = await _snapshot(host, git, frame, folder)
    await asyncio.to_thread(sessions.save, folder, frame.session, queue)
    await asyncio.to_thread(manifests.write, folder, manifest)
    digest, size = await asyncio.to_thread(manifests.seal, folder)
    if problem := await snapshots.problem(git, folder, digest):
        raise _failed(frame, problem)
    head = manifest.trees[0].head if manifest.trees else None
    files = sum(tree.uncommitted for tree in manifest.trees)
    async with host.store.transaction() as change:
        return await checkpoints.finish(change, checkpoint, digest, head, files, size)


async def _snapshot(host: Host, git: Git, frame: Frame, folder: str) -> manifests.Manifest:
    worktree = await stored.around(host.store, frame.checkout)
    patterns = host.config.last_good.policy(frame.project).worktree_copy
    git = git.at(worktree.path) if worktree else Git(frame.checkout, git.environment)
    attempts = _ATTEMPTS
    while True:
        os.makedirs(os.path.dirname(folder), mode=0o700, exist_ok=True)
        os.mkdir(folder, 0o700)
        try:
            return await snapshots.take(git, folder, worktree, patterns)
        except OSError:
            if not (attempts := attempts - 1):
                raise
            await asyncio.to_thread(removing.delete_folder, folder)


def _failed(frame: Frame, why: str) -> SwitchboardError:
    return SwitchboardError(
        "checkpoint_failed",
        f"No checkpoint of {frame.name} was taken: {one_line(why, 400)}.",
        "Its files and its earlier checkpoints are untouched. Put that right, and try again.",
    )


async def find(host: Host, frame: Frame, reference: str | None) -> list[Checkpoint]:
    """The one that is meant; with no reference all of them, newest first."""
    every = await checkpoints.of_frame(host.store, frame.id)
    if not every:
        message = f"{frame.name} has no checkpoint."
        raise BadInput("no_checkpoint", message, "`swbctl checkpoint create` takes one.")
    if reference is None:
        return every
    matches = [each for each in every if reference and each.id.startswith(reference)]
    if len(matches) != 1:
        raise BadInput(
            "unknown_checkpoint",
            f"{len(matches) or 'No'} checkpoints of {frame.name} have the id"
            f" `{one_line(reference, 80)}`.",
            "See `swbctl checkpoint list`.",
        )
    return matches


async def verify(host: Host, git: Git, frame: Frame, reference: str | None) -> Checkpoint:
    async with lock_of(host, frame):
        return await first_sound(host, git, frame, (await find(host, frame, reference))[:1])


async def first_sound(host: Host, git: Git, frame: Frame, among: list[Checkpoint]) -> Checkpoint:
    """Each is read anew, and what that shows is stored."""
    problems = []
    for checkpoint in among:
        problem = await snapshots.problem(git, folder_of(host, checkpoint), checkpoint.digest or "")
        if checkpoint.verified != (not problem):
            async with host.store.transaction() as change:
                checkpoint = await checkpoints.set_verified(change, checkpoint, not problem)
            await health.grade(host, frame.id)
        if not problem:
            return checkpoint
        problems.append(problem)
    raise SwitchboardError(
        "checkpoint_damaged",
        f"Checkpoint {among[0].id[:8]} of {frame.name} is not sound: {problems[0]}.",
        "Take a new one, or choose another from `swbctl checkpoint list`.",
    )


async def tidy(host: Host, before: float) -> None:
    """Remove those that a crash cut short before that time, and those that have expired."""
    stranded = await checkpoints.stranded(host.store, before)
    expired = await checkpoints.expired(host.store, time.time() - KEPT_DAYS * 24 * 3600)
    for checkpoint in (*stranded, *expired):
        await _delete(host, checkpoint)


async def _delete(host: Host, checkpoint: Checkpoint) -> None:
    async with host.store.transaction() as change:  # from here on, a crash leaves it stranded
        await checkpoints.disown(change, checkpoint)
    await asyncio.to_thread(removing.delete_folder, folder_of(host, checkpoint))
    async with host.store.transaction(durable=False) as change:
        await checkpoints.delete(change, checkpoint)
