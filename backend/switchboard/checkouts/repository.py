"""Looks at a folder that may be a git checkout. Takes no lock, and runs none of its programs."""

import os
import re

from switchboard.checkouts.git import Git, split
from switchboard.model.frames import Changes


async def top_level(path: str) -> str | None:
    return await Git(path, os.environ).answer("rev-parse", "--show-toplevel") or None


async def has_commit(path: str) -> bool:
    """Whether a worktree can be made from here."""
    return await Git(path, os.environ).commit("HEAD") is not None


async def changes(path: str, since: str = "HEAD") -> Changes | None:
    """The branch, and the lines by which tracked files differ from `since`."""
    if not await top_level(path):
        return None
    git = await inert(Git(path, os.environ))
    base = await git.commit(since) or await empty_tree(git)
    plain = "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"
    summary = await git.given(LC_ALL="C").answer("diff-index", "--shortstat", "-M", *plain, base)
    counts = {sign: int(n) for n, sign in re.findall(r"(\d+) \w+\(([+-])\)", summary or "")}
    return Changes(await git.branch(), counts.get("+", 0), counts.get("-", 0))


async def inert(git: Git) -> Git:
    """Comparing a file runs its filter, and a partial clone fetches what it lacks."""
    pattern = r"^filter\..*\.(clean|smudge|process|required)$"
    found = await git.attempt("config", "-z", "--name-only", "--get-regexp", pattern)
    blanks = [f"--config-env={key}=SWITCHBOARD_BLANK" for key in split(found.output)]
    return git.given(*blanks, SWITCHBOARD_BLANK="", GIT_ALLOW_PROTOCOL="")


async def empty_tree(git: Git) -> str:
    return await git.text("hash-object", "-t", "tree", os.devnull)
