"""What a checkout holds that its HEAD does not."""

import asyncio
import os
import re
from dataclasses import dataclass, field

from switchboard.checkouts.git import Git

# What git keeps in its folder while a merge, a rebase or the like is under way.
UNFINISHED = (
    *("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"),
    *("rebase-merge", "rebase-apply", "sequencer"),
)
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1, "!": 1}
_REMARKABLE_ENTRY = re.compile(rb"\0([a-zS]) (\d+) (\w+) \d\t([^\0]*)|\0. 160000 \w+ \d\t([^\0]*)")


@dataclass
class Status:
    head: str | None = None
    branch: str | None = None
    changed: set[str] = field(default_factory=set)  # tracked paths, staged or not
    deleted: set[str] = field(default_factory=set)  # those whose only change is a missing file
    untracked: set[str] = field(default_factory=set)
    ignored: set[str] = field(default_factory=set)  # a whole folder is one entry
    staged: dict[str, list[str]] = field(default_factory=dict)  # as `update-index` reads them
    intended: list[str] = field(default_factory=list)  # `git add -N`
    unwatched: dict[str, str] = field(default_factory=dict)  # git overlooks edits; by their tag
    blobs: dict[str, str] = field(default_factory=dict)  # of the unwatched
    submodules: list[str] = field(default_factory=list)

    @property
    def uncommitted(self) -> set[str]:
        return self.changed | self.untracked


async def status(git: Git) -> Status:
    """Every option is spelled out, since the user's config can hide files from `git status`."""
    records, index = await asyncio.gather(
        git.fields(
            *("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"),
            *("--untracked-files=all", "--ignored=matching", "--ignore-submodules=dirty"),
        ),
        git.output("ls-files", "-z", "--stage", "-v"),
    )
    return await asyncio.to_thread(_parse, records, index)


async def edited_unseen(git: Git, found: Status) -> set[str]:
    """Edited files that are marked assume-unchanged or skip-worktree."""
    edited = set()
    present = [path for path in found.unwatched if os.path.isfile(f"{git.folder}/{path}")]
    for start in range(0, len(present), 200):
        paths = present[start : start + 200]
        blobs = (await git.text("hash-object", "--", *paths)).split()
        edited |= {
            path for path, blob in zip(paths, blobs, strict=True) if blob != found.blobs[path]
        }
    return edited


def _parse(records: list[str], index: bytes) -> Status:
    found = Status()
    for record in records:
        if record.startswith("# branch.oid ") and "(initial)" not in record:
            found.head = record.split()[2]
        elif record.startswith("# branch.head ") and record != "# branch.head (detached)":
            found.branch = record.split(" ", 2)[2]
        elif record[0] in _FIELDS_BEFORE_PATH:
            *words, path = record.split(" ", _FIELDS_BEFORE_PATH[record[0]])
            _note(found, words, path.rstrip("/"))
    for tag, mode, blob, name, submodule in _REMARKABLE_ENTRY.findall(b"\0" + index):
        path = os.fsdecode(name or submodule)
        if submodule or mode == b"160000":
            found.submodules.append(path)
        else:
            found.unwatched[path], found.blobs[path] = tag.decode(), blob.decode()
    return found


def _note(found: Status, words: list[str], path: str) -> None:
    {"?": found.untracked, "!": found.ignored}.get(words[0], found.changed).add(path)
    if words[:2] in (["1", ".A"], ["1", "DA"]):
        found.intended.append(path)
    match words:
        case ["1", ".D", *_]:
            found.deleted.add(path)
        case ["1", state, _, _, mode, _, _, blob] if state[0] != ".":
            found.staged[path] = [f"{mode} {blob} 0"]
        case ["u", _, _, *stages]:
            found.staged[path] = [f"0 {'0' * len(stages[4])} 0"] + [
                f"{stages[side]} {stages[side + 4]} {side + 1}"
                for side in range(3)
                if int(stages[side])
            ]
