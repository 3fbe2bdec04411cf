"""The files that git does not carry, and that a new worktree is given all the same."""

import hashlib
import os
import shutil
from collections.abc import Iterable, Sequence

from switchboard.checkouts.git import Git, joined, split
from switchboard.model.worktrees import Copy

INCLUDE_FILE = ".worktreeinclude"


async def wanted(git: Git, subfolder: str, patterns: Sequence[str]) -> set[str]:
    """What `patterns` name below `subfolder`, and the ignored files that the include file names."""
    paths: set[str] = set()
    inside = [os.path.normpath(os.path.join(subfolder, pattern)) for pattern in patterns]
    if inside := [path for path in inside if not path.startswith(("/", "../")) and path != ".."]:
        globs = [f":(glob){path}{below}" for path in inside for below in ("", "/**")]
        paths.update(await git.fields("ls-files", "-z", "--others", "--", *globs))
    for folder in {"", subfolder}:
        if os.path.isfile(os.path.join(git.folder, folder, INCLUDE_FILE)):
            named = await git.fields(
                *("ls-files", "-z", "--others", "--ignored"),
                *(f"--exclude-per-directory={INCLUDE_FILE}", "--", f":(literal){folder or '.'}"),
            )
            feed = joined(f"./{path}" for path in named)
            ignored = await git.attempt("check-ignore", "-z", "--stdin", feed=feed)
            paths.update(path.removeprefix("./") for path in split(ignored.output))
    return {path for path in paths if not path.endswith("/")}  # those are repositories


def copy(paths: Iterable[str], source: str, worktree: str) -> None:
    for path in paths:
        target = os.path.join(worktree, path)
        if not os.path.lexists(target) and reached_directly(worktree, path):
            os.makedirs(os.path.dirname(target), exist_ok=True)
            shutil.copy2(os.path.join(source, path), target, follow_symlinks=False)


def record(paths: Iterable[str], worktree: str) -> tuple[Copy, ...]:
    digests = {path: digest(os.path.join(worktree, path)) for path in sorted(paths)}
    return tuple(Copy(os.fsencode(path), found) for path, found in digests.items() if found)


def edited(paths: Iterable[str], given: Sequence[Copy], source: str, worktree: str) -> set[str]:
    """Those that are neither as they were given nor as the source has them."""
    before = {os.fsdecode(each.path): each.digest for each in given}
    return {
        path
        for path in paths
        if (now := digest(os.path.join(worktree, path)))
        and now != before.get(path)
        and now != digest(os.path.join(source, path))
    }


def digest(path: str) -> str | None:
    """Of a file's bytes or a link's target."""
    if os.path.islink(path):
        return link_digest(os.readlink(path))
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def link_digest(target: str) -> str:
    return "link " + hashlib.sha256(os.fsencode(target)).hexdigest()


def reached_directly(top: str, path: str) -> bool:
    """Whether no folder on the way from `top` to `path` is a link, which could lead outside."""
    parent = os.path.normpath(os.path.join(os.path.realpath(top), os.path.dirname(path)))
    return os.path.realpath(parent) == parent
