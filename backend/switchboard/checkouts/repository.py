"""Looks at a folder that may be a git checkout. Takes no lock, and runs none of its programs."""

import asyncio
import os
import re
import stat
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

from switchboard.checkouts.git import Git, split
from switchboard.model.frames import Changes

_MOST_NEW_FILES = 500  # that are read for a count
_LARGEST_TEXT = 256 * 1024


async def top_level(path: str) -> str | None:
    return await Git(path, os.environ).answer("rev-parse", "--show-toplevel") or None


async def changes(path: str, since: str = "HEAD", hidden: Container[str] = ()) -> Changes | None:
    """The branch, and the lines by which its files, new ones too, differ from `since`."""
    if not (top := await top_level(path)):
        return None
    git = await inert(Git(top, os.environ))
    base = await git.commit(since) or await empty_tree(git)
    plain = "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"
    summary = await git.given(LC_ALL="C").answer("diff-index", "--shortstat", "-M", *plain, base)
    counts = {sign: int(n) for n, sign in re.findall(r"(\d+) \w+\(([+-])\)", summary or "")}
    others = await git.attempt("ls-files", "-z", "--others", "--exclude-standard")
    new = [f"{top}/{name}" for name in split(others.output) if name not in hidden]
    added = counts.get("+", 0) + await asyncio.to_thread(_lines_in, new[:_MOST_NEW_FILES])
    return Changes(await git.branch(), added, counts.get("-", 0))


def _lines_in(paths: list[str]) -> int:
    lines = 0
    for path in paths:
        with suppress(OSError):
            if stat.S_ISREG((found := os.lstat(path)).st_mode) and found.st_size < _LARGEST_TEXT:
                text = Path(path).read_bytes()
                lines += 0 if b"\0" in text else len(text.splitlines())
    return lines


async def inert(git: Git) -> Git:
    """Comparing a file runs its filter, and a partial clone fetches what it lacks."""
    pattern = r"^filter\..*\.(clean|smudge|process|required)$"
    found = await git.attempt("config", "-z", "--name-only", "--get-regexp", pattern)
    blanks = [f"--config-env={key}=SWITCHBOARD_BLANK" for key in split(found.output)]
    return git.given(*blanks, SWITCHBOARD_BLANK="", GIT_ALLOW_PROTOCOL="")


async def empty_tree(git: Git) -> str:
    return await git.text("hash-object", "-t", "tree", os.devnull)
