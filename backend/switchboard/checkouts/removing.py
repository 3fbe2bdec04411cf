"""Removes a worktree that has been found to hold no work, in steps that can be repeated."""

import asyncio
import os
import shutil
import stat

from switchboard.checkouts import history
from switchboard.checkouts.git import Git
from switchboard.model.worktrees import Worktree


def set_aside(worktree: Worktree) -> None:
    """One rename, so that a crash never leaves half a worktree under the name that people know."""
    if os.path.lexists(worktree.path):
        os.rename(worktree.path, _aside(worktree))


def is_set_aside(worktree: Worktree) -> bool:
    return not os.path.lexists(worktree.path)


async def finish(git: Git, worktree: Worktree) -> None:
    """Not by `git worktree`: `remove` refuses submodules, and `prune` takes the user's own too."""
    if own := history.own_git_folder(worktree):
        await asyncio.to_thread(delete_folder, own)
    repository = git.bare(worktree.repository)
    if worktree.tip and await repository.tip(worktree.branch) == worktree.tip:
        await repository.attempt("branch", "-D", "--", worktree.branch)  # refused if checked out
    await asyncio.to_thread(delete_folder, _aside(worktree))


def delete_folder(path: str) -> None:
    shutil.rmtree(path, ignore_errors=True)
    if os.path.isdir(path) and not os.path.islink(path):  # Go makes its caches read-only
        for folder, _, _ in os.walk(path):
            os.chmod(folder, stat.S_IRWXU)
        shutil.rmtree(path)


def _aside(worktree: Worktree) -> str:
    return os.path.join(os.path.dirname(worktree.path), f".removing-{worktree.id}")
