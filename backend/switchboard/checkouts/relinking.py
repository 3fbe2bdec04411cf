"""Makes a folder a checkout again, before a checkpoint's files are put into it."""

import os
from pathlib import Path

from switchboard.checkouts import history, submodules
from switchboard.checkouts.git import Git
from switchboard.checkouts.manifests import Tree
from switchboard.checkouts.removing import delete_folder
from switchboard.model.worktrees import Worktree


async def unpack(git: Git, checkpoint: str, tree: Tree) -> None:
    if os.path.exists(path := f"{checkpoint}/{tree.pack}"):
        with open(path, "rb") as pack:
            await git.output("index-pack", "--stdin", source=pack)


async def worktree_again(git: Git, worktree: Worktree, tree: Tree) -> list[str]:
    """What git still knows of it is kept: that may be newer than the checkpoint."""
    repository = git.bare(worktree.repository)
    for branch, tip in tree.branches.items():
        if not await repository.tip(branch):
            await repository.output("update-ref", f"refs/heads/{branch}", tip, "")
    own = history.own_git_folder(worktree) or await _register(repository, worktree, tree)
    return await _link(git, own, worktree.path, tree, worktree.branch)


async def _register(repository: Git, worktree: Worktree, tree: Tree) -> str:
    """By way of a scratch folder, since `git worktree add` refuses one that has files in it."""
    home, name = os.path.split(worktree.path)
    scratch = os.path.join(home, ".restoring", name)
    delete_folder(scratch)
    await repository.output(
        *("worktree", "add", "-q", "--force", "--detach", "--no-checkout"),
        *("--", scratch, tree.head or worktree.start),
    )
    own = await repository.at(scratch).git_folder()
    ref = f"refs/heads/{tree.branch}"
    if tree.branch and not await repository.text("for-each-ref", "--format=%(worktreepath)", ref):
        await repository.bare(own).output("symbolic-ref", "HEAD", ref)
    Path(own, "gitdir").write_bytes(os.fsencode(f"{worktree.path}/.git\n"))
    delete_folder(scratch)
    return own


async def elsewhere(repository: Git, checkpoint: str, tree: Tree, top: str) -> None:
    if tree.head:
        await repository.output("worktree", "add", "-q", "--detach", "--", top, tree.head)
    else:
        await Git(checkpoint, repository.environment).output("init", "-q", "--", top)
        await unpack(repository.at(top), checkpoint, tree)


async def submodule_again(
    parent: Git, checkpoint: str, tree: Tree, folder: str, twin: str
) -> list[str]:
    path = os.path.relpath(folder, parent.folder)
    name = (await submodules.names(parent)).get(path, path)
    own = os.path.join(await parent.git_folder(), "modules", name)
    if not os.path.exists(f"{own}/HEAD"):
        if origin := (twin if submodules.is_checkout(twin) else tree.origin):
            await submodules.clone(parent, name, origin, folder)
            await submodules.mark_given(parent.bare(own))
        else:
            os.makedirs(own, exist_ok=True)
            await Git(own, parent.environment).output("init", "-q", "--bare")
            await parent.bare(own).output("config", "core.bare", "false")
        git = parent.bare(own)
        await unpack(git, checkpoint, tree)
        for branch, tip in tree.branches.items():
            await git.attempt("update-ref", f"refs/heads/{branch}", tip)
        if tree.branch:
            await git.output("symbolic-ref", "HEAD", f"refs/heads/{tree.branch}")
        elif tree.head:
            await git.output("update-ref", "--no-deref", "HEAD", tree.head)
    return await _link(parent, own, folder, tree, "switchboard")


async def _link(git: Git, own: str, folder: str, tree: Tree, branch: str) -> list[str]:
    git, notes = git.bare(own), []
    if not os.path.exists(f"{own}/index") or not await _staged_since(git, tree):
        await git.output("read-tree", "HEAD" if await git.commit("HEAD") else "--empty")
    elif staged := await git.answer("write-tree"):  # an index in conflict stays as it is
        branch = f"{branch}-staged-{staged[:8]}"
        message = "Staged after the last checkpoint"
        commit = await git.text("commit-tree", "-p", "HEAD", "-m", message, staged)
        await git.output("update-ref", f"refs/heads/{branch}", commit)
        await git.output("read-tree", "HEAD")
        notes.append(f"What was staged after the checkpoint is on the branch {branch}.")
    os.makedirs(folder, exist_ok=True)
    Path(folder, ".git").write_bytes(os.fsencode(f"gitdir: {own}\n"))
    return notes


async def _staged_since(git: Git, tree: Tree) -> bool:
    """Whether an index that outlived its folder holds something that the checkpoint lacks."""
    fields = await git.fields(
        "diff-index", "--cached", "-z", "--no-renames", "--ita-invisible-in-index", "HEAD", "--"
    )
    for record, path in zip(fields[::2], fields[1::2], strict=True):
        _, mode, _, blob, _ = record.split()
        if tree.staged.get(path) != [f"{mode} {blob} 0"]:
            return True
    return False
