"""Shows a frame's changes, and merges its worktree's commits. All outside the lock."""

import os

from msgspec import Struct

from switchboard.checkouts import diffs, history, merging, repository, submodules, unsaved
from switchboard.checkouts.git import Git, listed
from switchboard.errors import BadInput, Blocked
from switchboard.model.frames import Frame
from switchboard.model.worktrees import MergeMethod, Worktree, WorktreeState
from switchboard.store import worktrees as stored
from switchboard.workflow import counting, foreground, health, worktrees
from switchboard.workflow.host import Host


class Diff(Struct, frozen=True):
    base: str
    patch: str
    truncated: bool


class Merged(Struct, frozen=True):
    into: str
    commit: str
    moved: bool
    removed: bool
    warning: str | None


async def diff(host: Host, git: Git, frame: Frame) -> Diff:
    if not (worktree := await stored.get(host.store, frame.id)):
        if not (top := await repository.top_level(frame.checkout)):
            message = f"{frame.checkout} is not in a git repository, so there is no diff."
            raise BadInput("not_git", message, "Run `git init` there, and commit.")
        base = await git.at(top).commit("HEAD") or await repository.empty_tree(git.at(top))
        return Diff(base, *await diffs.of_checkout(git.at(top), base, set()))
    tip = await history.tip_of(git, worktree) or worktree.start
    base = await history.fork_point(git, worktree, tip)
    if not submodules.is_checkout(worktree.path):
        return Diff(base, *await diffs.between(git.bare(worktree.repository), base, tip))
    return Diff(base, *await diffs.of_checkout(git.at(worktree.path), base, worktree.copied))


async def merge(
    host: Host, git: Git, frame: Frame, method: MergeMethod, *, commit: bool, from_inside: bool
) -> Merged:
    async with host.git_locks[frame.id]:
        worktree = await _worktree_of(host, frame)
        if commit and await _uncommitted(git, worktree):
            _check_can_commit(host, frame, from_inside)
            await merging.commit_all(git, worktree, frame.title)
        left = await _uncommitted(git, worktree)
        async with host.git_locks[worktree.project]:
            prepared = await merging.prepare(git, worktree)
            result = prepared.target.commit
            if not await history.is_merged(prepared.git, prepared.tip, result):
                result = await prepared.build(method, frame.title)
                await prepared.advance(result)
            elif left:
                raise Blocked(
                    "uncommitted",
                    f"{frame.name} has no commit to merge, only uncommitted work: {listed(left)}.",
                    "Commit it there, or add --commit.",
                )
    for checkout in {frame.checkout, prepared.target.folder or ""} & host.changes.keys():
        counting.recount(host, checkout)
    warning = f"Uncommitted work stays in its worktree: {listed(left)}." if left else None
    closed = frame.id not in host.state.frames and worktree.state is not WorktreeState.REMOVED
    reasons = await worktrees.remove(host, git, frame.id) if closed else []
    if reasons:
        warning = f"Its worktree stays: {'; '.join(reasons)}."
    moved = result != prepared.target.commit
    return Merged(str(prepared.target), result, moved, closed and not reasons, warning)


async def _worktree_of(host: Host, frame: Frame) -> Worktree:
    if not (worktree := await stored.get(host.store, frame.id)):
        raise BadInput(
            "no_worktree",
            f"{frame.name} has no worktree of its own, so it has nothing to merge.",
            f"Its work is in {frame.checkout} already.",
        )
    return worktree


async def _uncommitted(git: Git, worktree: Worktree) -> set[str]:
    if worktree.state is WorktreeState.RESTORING or not os.path.lexists(f"{worktree.path}/.git"):
        return set()
    return await unsaved.uncommitted(git.at(worktree.path), spared=worktree.copied)


def _check_can_commit(host: Host, frame: Frame, from_inside: bool) -> None:
    """Half of an edit is not to be committed."""
    health.check_present(host, frame)
    if foreground.mid_turn(host, frame) and not from_inside:
        raise Blocked(
            "mid_turn",
            f"{frame.name} is still working, so its files may be half written.",
            f"Wait for it, with `swbctl frame wait --frame {frame.name}`.",
        )
