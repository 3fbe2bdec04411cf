"""Removes a worktree that has been found to hold no work, in steps that can be repeated.

It is renamed twice. After the first, nothing can reach it by its path, and it is looked at once
more. After the second, there is no way back. So a crash never leaves half of it under its name.
"""

import asyncio
import os
import shutil
import stat
import sys
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from switchboard.checkouts import history, unsaved
from switchboard.checkouts.git import Git
from switchboard.model.worktrees import Worktree

_DOOMED = ".deleting-"


def set_aside(worktree: Worktree) -> None:
    _rename(worktree.path, _aside(worktree))


def put_back(worktree: Worktree) -> None:
    if os.path.lexists(_aside(worktree)) and os.path.lexists(worktree.path):
        # Something has written to its path meanwhile. That is kept too, inside it.
        _rename(worktree.path, os.path.join(_aside(worktree), f"written-{os.urandom(4).hex()}"))
    _rename(_aside(worktree), worktree.path)


async def last_look(git: Git, worktree: Worktree, patterns: Sequence[str]) -> list[str]:
    """Why it has been put back, if it has."""
    reasons = await unsaved.in_files(git, replace(worktree, path=_aside(worktree)), patterns)
    if reasons:
        put_back(worktree)
    else:
        _rename(_aside(worktree), _doomed(worktree))
    return reasons


def is_past_return(worktree: Worktree) -> bool:
    whole = any(map(os.path.lexists, (worktree.path, _aside(worktree))))
    return os.path.lexists(_doomed(worktree)) or not whole


async def unregister(git: Git, worktree: Worktree) -> None:
    """Not by `git worktree`: `remove` refuses submodules, and `prune` takes the user's own too."""
    if own := history.own_git_folder(worktree):
        await asyncio.to_thread(delete_folder, own)
    repository = git.bare(worktree.repository)
    if worktree.tip and await repository.tip(worktree.branch) == worktree.tip:
        await repository.attempt("branch", "-D", "--", worktree.branch)  # refused if checked out


async def delete(worktree: Worktree) -> None:
    await asyncio.to_thread(delete_folder, _doomed(worktree))


def half_deleted(home: str) -> list[str]:
    """The ids of their frames."""
    names = os.listdir(home) if os.path.isdir(home) else []
    return [name.removeprefix(_DOOMED) for name in names if name.startswith(_DOOMED)]


def delete_folder(path: str) -> None:
    shutil.rmtree(path, ignore_errors=True)
    if os.path.isdir(path) and not os.path.islink(path):  # Go makes its caches read-only
        for folder, _, _ in os.walk(path):
            os.chmod(folder, stat.S_IRWXU)
        with suppress(FileNotFoundError):  # another thread is deleting it too
            shutil.rmtree(path)


def _rename(old: str, new: str) -> None:
    if os.path.lexists(old):
        os.rename(old, new)
        sys.audit("switchboard.step", "rename")


def _aside(worktree: Worktree) -> str:
    return os.path.join(os.path.dirname(worktree.path), f".removing-{worktree.id}")


def _doomed(worktree: Worktree) -> str:
    return os.path.join(os.path.dirname(worktree.path), _DOOMED + worktree.id)
