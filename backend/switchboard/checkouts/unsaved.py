"""Finds the work that removing a worktree would lose. In doubt, there is some."""

import asyncio
import os
from collections.abc import AsyncIterator, Sequence

from switchboard.checkouts import copies, history, submodules
from switchboard.checkouts.git import Git, listed
from switchboard.checkouts.status import UNFINISHED, edited_unseen, status
from switchboard.errors import SwitchboardError
from switchboard.model.worktrees import Worktree


async def reasons_to_keep(git: Git, worktree: Worktree, patterns: Sequence[str]) -> list[str]:
    reasons = []
    try:
        own = history.own_git_folder(worktree)
        if os.path.isdir(worktree.repository):
            reasons += [reason async for reason in _commits(git, worktree, own)]
        if own:
            reasons += [reason async for reason in _git_folder(git, worktree, own)]
        # The files come last, so that the least time passes between this look and a removal.
        if os.path.lexists(worktree.path) and os.listdir(worktree.path):
            if not own or not submodules.is_checkout(worktree.path):
                return [*reasons, "git no longer knows it, so its files cannot be checked"]
            reasons += await in_files(git, worktree, patterns)
    except (SwitchboardError, OSError) as error:
        reasons.append(_unchecked(error))
    return reasons


async def in_files(git: Git, worktree: Worktree, patterns: Sequence[str]) -> list[str]:
    try:
        if not os.path.lexists(worktree.path) or not os.listdir(worktree.path):
            return []
        return [reason async for reason in _files(git, worktree, patterns)]
    except (SwitchboardError, OSError) as error:
        return [_unchecked(error)]


def _unchecked(error: Exception) -> str:
    return f"it could not be checked: {getattr(error, 'message', error)}"


async def _commits(git: Git, worktree: Worktree, own: str | None) -> AsyncIterator[str]:
    repository = git.bare(worktree.repository)
    target = await history.target_of(git, worktree)
    head = await git.bare(own).commit("HEAD") if own else None
    for tip in filter(None, {head, await repository.tip(worktree.branch)}):
        if target and await history.is_merged(repository, tip, target.commit):
            continue
        if tip == worktree.start or not target:
            holders = await repository.text(
                "for-each-ref", "--format=%(refname)", "--contains", tip
            )
            others = set(holders.split()) - {f"refs/heads/{worktree.branch}"}
            if any(tip == worktree.start or ref.startswith("refs/heads/") for ref in others):
                continue
        yield f"commits not merged into {target or worktree.target or 'its source'}"
        return


async def _git_folder(git: Git, worktree: Worktree, own: str) -> AsyncIterator[str]:
    if os.path.exists(os.path.join(own, "locked")):
        yield "it is locked (`git worktree unlock`)"
    if any(os.path.exists(os.path.join(own, name)) for name in UNFINISHED):
        yield "a merge or rebase is under way"
    if await git.bare(own).text("for-each-ref", "refs/worktree"):
        yield "it has refs of its own"
    orphaned = os.path.exists(f"{own}/index") and not submodules.is_checkout(worktree.path)
    if orphaned and await git.bare(own).text("diff-index", "--cached", "--name-only", "HEAD", "--"):
        yield "git still has staged changes of its deleted folder"
    for folder in await asyncio.to_thread(submodules.git_folders, os.path.join(own, "modules")):
        name = os.path.relpath(folder, own)
        if await submodules.has_own_commits(git.bare(folder), f"{worktree.repository}/{name}"):
            yield f"commits only in the submodule {listed([name.removeprefix('modules/')])}"


async def _files(git: Git, worktree: Worktree, patterns: Sequence[str]) -> AsyncIterator[str]:
    for folder in await asyncio.to_thread(_inner_checkouts, worktree.path):
        name = listed([os.path.relpath(folder, worktree.path)])
        if os.path.isdir(f"{folder}/.git") and await submodules.has_own_commits(
            git.at(folder), None
        ):
            yield f"commits only in the repository {name}"
        if paths := await uncommitted(git.at(folder)):
            yield f"uncommitted work in {name}: {listed(paths)}"
    here = git.at(worktree.path)
    copied = await copied_paths(git, worktree, patterns)
    edited = await asyncio.to_thread(
        copies.edited, copied, worktree.copies, worktree.source, worktree.path
    )
    if edited:
        yield f"edited ignored files: {listed(edited)}"
    if paths := await uncommitted(here, spared=copied):
        yield f"uncommitted work: {listed(paths)}"


async def copied_paths(git: Git, worktree: Worktree, patterns: Sequence[str]) -> set[str]:
    """The files that were copied in, and any made since that the same patterns name."""
    named = await copies.wanted(git.at(worktree.path), worktree.subfolder, patterns)
    return named | worktree.copied


async def uncommitted(git: Git, spared: set[str] | None = None) -> set[str]:
    found = await status(git)
    paths = found.changed | (found.untracked - (spared or set())) | await edited_unseen(git, found)
    for path in found.submodules:  # git does not look into one that is not checked out
        folder = os.path.join(git.folder, path)
        if os.path.isdir(folder) and os.listdir(folder) and not submodules.is_checkout(folder):
            paths.add(path)
    return paths


def _inner_checkouts(top: str) -> list[str]:
    """Submodules, and repositories in ignored folders. A folder that cannot be read is an error."""

    def fail(error: OSError) -> None:
        raise error

    found = []
    for folder, inner, files in os.walk(top, onerror=fail):
        # Tools leave an empty `.git` in their caches to keep git out.
        marked = ".git" in files and os.path.getsize(f"{folder}/.git")
        if folder != top and (marked or ".git" in inner):
            found.append(folder)
        inner[:] = [name for name in inner if name != ".git"]
    return found
