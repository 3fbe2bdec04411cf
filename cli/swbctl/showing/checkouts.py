"""Diffs, merges, worktrees and checkpoints, for people."""

import os
from collections.abc import Iterator

from rich.filesize import decimal

from swbctl import output
from swbctl.phrases import counted, folder
from swbctl.showing.layout import Cell, Tone, age, paint, table
from switchboard.api.client import Client
from switchboard.api.requests.checkouts import (
    CheckoutInfo,
    CheckpointInfo,
    DiffInfo,
    MergeInfo,
    PruneInfo,
)
from switchboard.api.wire import FrameDetail

_PATCH = {"+": Tone.GOOD, "-": Tone.BAD, "@": Tone.BUSY, "d": Tone.STRONG}


def diff(found: DiffInfo, _: Client) -> Iterator[str]:
    if found.truncated:
        whole = f"git diff {found.base[:12]}"
        output.text(f"The diff is cut short. `{whole}` in its checkout has more.\n", output.STDERR)
    lines = found.diff.removesuffix("\n").split("\n") if found.diff else []
    if os.isatty(output.STDOUT):
        yield from [paint(x, _PATCH.get(x[:1], Tone.PLAIN)) for x in lines] or ["No changes."]
    else:
        yield from lines  # as it is, for `git apply`


def merged(found: MergeInfo, _: Client) -> Iterator[str]:
    if found.merged:
        yield paint(f"Merged {found.branch} into {found.into}, now at {found.commit[:12]}.")
    else:
        yield paint(f"{found.into} has everything in {found.branch} already.")
    if found.removed:
        yield "Its worktree held nothing else, and is removed."


def left(found: list[CheckoutInfo], _: Client) -> list[str]:
    rows = (
        [each.name or "", each.branch, folder(each.path), ", ".join(each.reasons) or "can go"]
        for each in found
    )
    return table(rows, ("FRAME", "BRANCH", "FOLDER", "STATE"), "No worktree is left behind.")


def pruned(found: PruneInfo, client: Client) -> Iterator[str]:
    yield from (paint(f"Removed {folder(each.path)}.") for each in found.removed)
    if found.kept:
        yield f"Kept {counted(len(found.kept), 'worktree')}:"
    if found.kept or not found.removed:
        yield from left(found.kept, client)


def checkpoints(found: list[CheckpointInfo], _: Client) -> list[str]:
    rows: Iterator[list[Cell]] = (
        [
            each.id[:8],
            age(each.created_at),
            (each.commit or "")[:12],
            str(each.files),
            decimal(each.size),
            ("verified", Tone.GOOD) if each.verified else ("unverified", Tone.BAD),
        ]
        for each in found
    )
    return table(rows, ("ID", "AGE", "COMMIT", "FILES", "SIZE", "STATE"), "No checkpoints.")


def resumed(frames: list[FrameDetail], _: Client) -> list[str]:
    rows = ([f.name, (f.warning, Tone.WARNING) if f.warning else "resumed"] for f in frames)
    return table(rows, empty="No frame was suspended or cut off.")
