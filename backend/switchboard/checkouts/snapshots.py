"""Writes what a checkout has beyond its repository's shared history, and verifies that."""

import asyncio
import os
import tarfile
from collections.abc import Collection
from tempfile import TemporaryDirectory

from switchboard.checkouts import archives, copies, history, manifests, submodules, unsaved
from switchboard.checkouts.git import Git, joined
from switchboard.checkouts.manifests import Manifest, Tree
from switchboard.checkouts.status import UNFINISHED, edited_unseen, status
from switchboard.checkouts.surveys import survey
from switchboard.model.worktrees import Worktree

_OF_UNFINISHED = (*UNFINISHED, "MERGE_MSG", "MERGE_MODE", "REBASE_HEAD", "ORIG_HEAD")


async def take(
    git: Git, folder: str, worktree: Worktree | None, patterns: Collection[str]
) -> Manifest:
    """Of the checkout that `git` is in, into the empty `folder`. It only reads the checkout."""
    where = "--show-toplevel", "--path-format=absolute", "--git-common-dir"
    if not (places := await git.answer("rev-parse", *where)):
        return Manifest(None, None, [])
    top, repository = places.split("\n")
    git = git.at(top)
    if worktree:
        target = await history.target_of(git, worktree)
        own = [f"refs/heads/{worktree.branch}", "--not", worktree.start]
        own += [target.commit] if target else []
        copied = await unsaved.copied_paths(git, worktree, tuple(patterns))
    else:  # with no remote, its whole history is in no other place, and too much to copy each time
        pushed = await git.text("for-each-ref", "--count=1", "refs/remotes")
        own, copied = ["--not", "--remotes" if pushed else "HEAD"], set()
    trees: list[Tree] = []
    await _take_tree(git, folder, "", own, copied, trees)
    return Manifest(top, repository, trees)


async def _take_tree(
    git: Git, folder: str, path: str, own: list[str], copied: set[str], trees: list[Tree]
) -> None:
    found, git_folder, origin, history_lines, branch_lines = await asyncio.gather(
        status(git),
        git.git_folder(),
        git.answer("config", "remote.origin.url"),
        git.text("rev-list", "--boundary", "--ignore-missing", "HEAD", "MERGE_HEAD", *own, "--"),
        git.text("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads"),
    )
    commits = [line for line in history_lines.split() if not line.startswith("-")]
    needs = [line[1:] for line in history_lines.split() if line.startswith("-")]
    if found.head and found.head not in commits:
        needs.append(found.head)
    # Checking a committed file out again may convert its line ends, so its bytes are kept too.
    committed = (
        await git.changed_paths(needs[0], found.head) if commits and needs and found.head else []
    )
    wanted = found.uncommitted | set(committed) | await edited_unseen(git, found)
    inner = [each for each in found.submodules if submodules.is_checkout(f"{git.folder}/{each}")]
    skipped = {".git", *found.ignored, *inner}
    whole = found.untracked | set(found.submodules)
    seen = await asyncio.to_thread(survey, git.folder, skipped, wanted, whole)
    # `git rm --cached` of an ignored file leaves it changed and ignored at once.
    ignored = (copied | wanted) - seen.files
    kept = seen.files | await asyncio.to_thread(_files_among, git.folder, ignored)
    # Git overlooks that a folder has become a link, if that link leads in a circle.
    links = [
        f":(literal){each}/"
        for each in found.untracked & kept
        if os.path.islink(f"{git.folder}/{each}")
    ]
    behind = set(await git.fields("ls-files", "-z", "--", *links)) if links else set()
    tips = dict(line.removeprefix("refs/heads/").split() for line in branch_lines.splitlines())
    tree = Tree(
        number=len(trees),
        path=path,
        origin=origin,
        head=found.head,
        branch=found.branch,
        branches={
            name: tip
            for name, tip in tips.items()
            if path or name == found.branch or f"refs/heads/{name}" == own[0]
        },
        needs=needs,
        staged=found.staged,
        intended=found.intended,
        unwatched=found.unwatched,
        files={},
        unchanged=sorted(
            kept.intersection(committed).difference(found.uncommitted, found.unwatched)
        ),
        absent=await asyncio.to_thread(
            _absent, git.folder, found.changed | behind, found.unwatched, kept
        ),
        modes=seen.modes,
        folders=seen.folders,
        uncommitted=len(found.uncommitted),
    )
    trees.append(tree)
    tree.files.update(
        await asyncio.to_thread(archives.write, f"{folder}/{tree.archive}", git.folder, kept)
    )
    await asyncio.to_thread(_keep_unfinished, git_folder, f"{folder}/{tree.unfinished}")
    stages = [entry.split() for entries in found.staged.values() for entry in entries]
    blobs = [blob for mode, blob, _ in stages if int(mode) not in (0, 160000)]
    if commits or blobs:
        revisions = joined([*commits, *blobs, *(f"^{commit}" for commit in needs)], "\n")
        with open(f"{folder}/{tree.pack}", "xb") as pack:
            await git.output("pack-objects", "-q", "--revs", "--stdout", feed=revisions, into=pack)
    for each in inner:
        below = git.at(f"{git.folder}/{each}")
        await _take_tree(
            below, folder, os.path.join(path, each), [*submodules.OWN_COMMITS], set(), trees
        )


def _files_among(top: str, paths: Collection[str]) -> set[str]:
    return {
        path
        for path in paths
        if (os.path.isfile(f"{top}/{path}") or os.path.islink(f"{top}/{path}"))
        and copies.reached_directly(top, path)
    }


def _absent(top: str, changed: set[str], unwatched: Collection[str], kept: set[str]) -> list[str]:
    missing = {path for path in unwatched if not os.path.lexists(f"{top}/{path}")}
    return sorted((changed | missing) - kept)


def _keep_unfinished(git_folder: str, archive: str) -> None:
    if any(os.path.exists(f"{git_folder}/{name}") for name in UNFINISHED):
        others = set(os.listdir(git_folder)).difference(_OF_UNFINISHED)
        found = survey(git_folder, others, _OF_UNFINISHED, _OF_UNFINISHED)
        archives.write(archive, git_folder, found.files)


async def problem(git: Git, folder: str, digest: str) -> str | None:
    """Why the checkpoint in `folder` could not be restored, if it could not."""
    try:
        if await asyncio.to_thread(manifests.digest, folder) != digest:
            return "its files have been changed or damaged"
        manifest = await asyncio.to_thread(manifests.read, folder)
        for tree in manifest.trees:
            if await asyncio.to_thread(archives.digests, f"{folder}/{tree.archive}") != tree.files:
                return "its archive does not hold what was read"
    except (OSError, tarfile.TarError) as error:
        return f"it cannot be read: {getattr(error, 'strerror', error)}"
    if not manifest.repository:
        return None
    if not os.path.isdir(manifest.repository):
        return f"the repository that it builds on, {manifest.repository}, is gone"
    repository = git.bare(manifest.repository)
    for commit in manifest.trees[0].needs:
        if not await repository.commit(commit):
            return f"the commit that it builds on, {commit[:12]}, is gone from the repository"
    for tree in manifest.trees:
        if os.path.exists(pack := f"{folder}/{tree.pack}"):
            with TemporaryDirectory(prefix="switchboard-verify-") as scratch:
                if await repository.answer("index-pack", "-o", f"{scratch}/x.idx", pack) is None:
                    return "git cannot read its commits"
    return None
