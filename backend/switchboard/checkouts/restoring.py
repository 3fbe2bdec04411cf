"""Puts a checkpoint's files back. It overwrites only what git has, and can be repeated."""

import asyncio
import os
import stat
from collections.abc import Collection
from contextlib import suppress

from switchboard.checkouts import archives, copies, diffs, relinking, submodules
from switchboard.checkouts.git import Git, joined, listed
from switchboard.checkouts.manifests import Manifest, Tree
from switchboard.checkouts.repository import empty_tree
from switchboard.checkouts.status import UNFINISHED, Status, edited_unseen, status
from switchboard.checkouts.surveys import survey
from switchboard.errors import Blocked
from switchboard.model.worktrees import Worktree

_ELSEWHERE = "`swbctl checkpoint restore --to FOLDER`"


async def restore(
    git: Git, checkpoint: str, manifest: Manifest, top: str, worktree: Worktree | None
) -> list[str]:
    """Into `top`: the checkout itself, or a folder that is to be one. Gives what to tell."""
    assert manifest.repository and manifest.top
    root, notes = manifest.trees[0], []
    places = {tree.number: os.path.normpath(f"{top}/{tree.path}") for tree in manifest.trees}
    present = [tree for tree in manifest.trees if submodules.is_checkout(places[tree.number])]
    await relinking.unpack(git.bare(manifest.repository), checkpoint, root)
    for tree in present:  # so that a refusal comes before any change
        if tree.path:
            await relinking.unpack(git.at(places[tree.number]), checkpoint, tree)
        await _check(git.at(places[tree.number]), tree)
    for tree in manifest.trees:
        folder = places[tree.number]
        if tree in present:
            pass
        elif tree.path:
            parent = max((f for f in places.values() if folder.startswith(f + "/")), key=len)
            twin = os.path.join(worktree.source if worktree else manifest.top, tree.path)
            notes += await relinking.submodule_again(git.at(parent), checkpoint, tree, folder, twin)
        elif worktree and top == worktree.path:
            notes += await relinking.worktree_again(git, worktree, tree)
        else:
            await relinking.elsewhere(git.bare(manifest.repository), checkpoint, tree, top)
        notes += await _restore_tree(git.at(folder), checkpoint, tree, new=tree not in present)
    return notes


async def _check(git: Git, tree: Tree) -> tuple[Status, set[str] | None]:
    """Also gives the paths that commits have changed since, if HEAD has moved on."""
    now = await status(git)
    later = None
    another = now.branch not in (None, tree.branch) and now.head != tree.head  # it is not to move
    if now.head and (another or not (tree.head and await git.contains(tree.head, now.head))):
        old = tree.head or await empty_tree(git)
        later = set(await git.changed_paths(old, now.head))
    committed = (
        set(await git.fields("ls-files", "-z")) - now.changed - await edited_unseen(git, now)
    )
    touched = {*tree.files, *tree.absent} - (later or set()) - committed
    newer = await asyncio.to_thread(_differing, git.folder, tree, touched)
    newer |= {
        path
        for path in {*tree.staged, *tree.unchanged} - (later or set())
        if now.staged.get(path) not in (None, tree.staged.get(path))
    }
    if newer:
        raise Blocked(
            "newer_work",
            f"Restoring would overwrite uncommitted work in {git.folder}: {listed(newer)}.",
            f"Move that work away, or restore beside it with {_ELSEWHERE}.",
        )
    return now, later


def _differing(top: str, tree: Tree, paths: Collection[str]) -> set[str]:
    return {
        path
        for path in paths
        if copies.reached_directly(top, path)
        and copies.digest(f"{top}/{path}") not in (None, tree.files.get(path))
    }


async def _restore_tree(git: Git, checkpoint: str, tree: Tree, *, new: bool) -> list[str]:
    now, later = await _check(git, tree)
    if later is None and tree.head and now.head != tree.head:
        await git.output(
            "merge", "-q", "--ff-only", "--no-autostash", "--no-overwrite-ignore", tree.head
        )
        now = await status(git)
    skipped = later or set()
    missing = {path for path in now.unwatched if not os.path.lexists(f"{git.folder}/{path}")}
    await git.attempt(  # without `--force` it overwrites nothing
        *("checkout-index", "-q", "--index", "--ignore-skip-worktree-bits", "-z", "--stdin"),
        feed=joined((now.deleted | missing) - (set(tree.absent) - skipped)),
    )
    await asyncio.to_thread(_put_files, git.folder, checkpoint, tree, skipped, new)
    entries = [(e, p) for p, staged in tree.staged.items() if p not in skipped for e in staged]
    entries.sort(
        key=lambda entry: int(entry[0].split()[0])
    )  # removals first: a file may be a folder now
    await git.output(
        "update-index", "-z", "--index-info", feed=joined(f"{e}\t{p}" for e, p in entries)
    )
    unchanged = joined(path for path in tree.unchanged if path not in skipped)
    await git.output("update-index", "-z", "--stdin", feed=unchanged)  # their sizes may differ
    await diffs.announce(git, [path for path in tree.intended if path not in skipped])
    for flag, tags in (("--assume-unchanged", "hs"), ("--skip-worktree", "Ss")):
        if paths := [p for p, tag in tree.unwatched.items() if tag in tags and p not in skipped]:
            await git.output("update-index", flag, "-z", "--stdin", feed=joined(paths))
    if later is None:
        own, unfinished = await git.git_folder(), f"{checkpoint}/{tree.unfinished}"
        if os.path.exists(unfinished) and not set(UNFINISHED).intersection(os.listdir(own)):
            await asyncio.to_thread(archives.extract, unfinished, own)
        return []
    return [
        f"{tree.path or 'The branch'} has moved on since the checkpoint. It keeps its commits, and "
        f"the files that they changed. For the checkpoint as it was, use {_ELSEWHERE}."
    ]


def _put_files(top: str, checkpoint: str, tree: Tree, skipped: set[str], new: bool) -> None:
    if new and stat.S_IMODE(os.stat(top).st_mode) != tree.folders[""]:
        _apply_umask(top, tree.folders[""])
    for path in tree.absent:
        full = f"{top}/{path}"
        if path not in skipped and copies.reached_directly(top, path) and copies.digest(full):
            os.unlink(full)
            with suppress(OSError):
                os.removedirs(os.path.dirname(full))
    archives.extract(f"{checkpoint}/{tree.archive}", top, skipped)
    for path in tree.folders:
        if copies.reached_directly(top, f"{path}/x") and not os.path.lexists(f"{top}/{path}"):
            os.makedirs(f"{top}/{path}")
    for path, mode in (*tree.modes.items(), *sorted(tree.folders.items(), reverse=True)):
        full = f"{top}/{path}"
        if (
            path not in skipped
            and copies.reached_directly(top, f"{path}/x")
            and os.path.exists(full)
        ):
            os.chmod(full, mode)


def _apply_umask(top: str, usual: int) -> None:
    """Git has made the files under another umask than the one that they first had."""
    os.chmod(top, usual)
    found = survey(top, {".git"}, (), ())
    for path, mode in (found.modes | found.folders).items():
        os.chmod(f"{top}/{path}", usual & (0o777 if mode & stat.S_IXUSR else 0o666))
