"""Where a worktree's commits stand against the branch that it came from."""

import os
from dataclasses import dataclass

from switchboard.checkouts.git import Git, GitFailed, split
from switchboard.checkouts.submodules import is_checkout
from switchboard.errors import SwitchboardError
from switchboard.model.worktrees import Worktree

_MOST_CANDIDATES = 30
_MOST_PATHS = 200


@dataclass(frozen=True)
class Target:
    branch: str | None  # None is a detached HEAD
    commit: str
    folder: str | None  # where it is checked out

    def __str__(self) -> str:
        return self.branch or f"the detached HEAD of {self.folder}"


async def target_of(git: Git, worktree: Worktree) -> Target | None:
    repository = git.bare(worktree.repository)
    if worktree.target is None:
        source = git.at(worktree.source)
        head = await source.commit("HEAD")
        return Target(await source.branch(), head, worktree.source) if head else None
    commit = await repository.tip(worktree.target)
    if not commit:
        return None
    ref = f"refs/heads/{worktree.target}"
    folder = await repository.text("for-each-ref", "--format=%(worktreepath)", ref)
    if await git.at(worktree.source).branch() == worktree.target:
        folder = worktree.source  # git misplaces a main checkout that is apart from its git folder
    return Target(worktree.target, commit, folder or None)


async def tip_of(git: Git, worktree: Worktree) -> str | None:
    """Its newest commit: the agent may have gone on from its branch under another name."""
    repository = git.bare(worktree.repository)
    if worktree.tip:
        return await repository.commit(worktree.tip)
    tip = await repository.tip(worktree.branch)
    head = await git.at(worktree.path).commit("HEAD") if is_checkout(worktree.path) else None
    unused = not tip or tip == worktree.start
    return head if head and (unused or await repository.contains(head, tip or "")) else tip


async def fork_point(git: Git, worktree: Worktree, tip: str) -> str:
    """The commit after which all is the worktree's own work."""
    repository = git.bare(worktree.repository)
    target = await target_of(git, worktree)
    shared = target and await repository.answer("merge-base", target.commit, tip)
    if shared and shared != tip and not await repository.contains(worktree.start, shared):
        return shared
    return worktree.start


async def combine(git: Git, ours: str, theirs: str) -> tuple[str, list[str] | None]:
    """The tree of a merge, and its conflicts if it has any. No checkout is touched."""
    finished = await git.attempt(
        "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ours, theirs
    )
    if finished.status in (128, 129) and b"--write-tree" in finished.errors + finished.output:
        raise SwitchboardError("old_git", "Merging needs git 2.38 or later.", "Upgrade git.")
    if finished.status > 1 or not finished.output:
        raise GitFailed("merge-tree", finished)
    tree, *paths = split(finished.output)
    return tree, paths if finished.status else None


async def is_merged(git: Git, tip: str, target: str) -> bool:
    """Also after a squash or a rebase, and when the same lines have been changed again since."""
    if await git.contains(target, tip):
        return True
    base = await git.answer("merge-base", target, tip)
    paths = await git.changed_paths(base, tip) if base else []
    if not paths:
        return False  # commits that cancel out are in no other history
    touching = [f":(literal){path}" for path in paths[:_MOST_PATHS]]
    since = (await git.text("rev-list", target, f"^{tip}", "--", *touching)).split()
    for candidate in dict.fromkeys(since[:1] + since[::-1][:_MOST_CANDIDATES]):
        tree, conflicts = await combine(git, candidate, tip)
        if conflicts is None and tree == await git.text("rev-parse", f"{candidate}^{{tree}}"):
            return True
    return False


def own_git_folder(worktree: Worktree) -> str | None:
    """Where the repository keeps this worktree's HEAD, index and submodules."""
    registry = os.path.join(worktree.repository, "worktrees")
    for name in os.listdir(registry) if os.path.isdir(registry) else ():
        folder = os.path.join(registry, name)
        try:
            with open(os.path.join(folder, "gitdir"), "rb") as file:
                link = os.path.join(folder, os.fsdecode(file.read()).removesuffix("\n"))
        except (FileNotFoundError, NotADirectoryError):
            continue
        if os.path.realpath(link) == os.path.realpath(os.path.join(worktree.path, ".git")):
            return folder
    return None
