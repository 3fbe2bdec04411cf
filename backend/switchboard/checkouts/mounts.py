"""What of this machine a container sees."""

import os
from collections.abc import Iterable

from switchboard.checkouts.git import listed
from switchboard.errors import BadInput
from switchboard.model.frames import Mount


def parse(given: str, folder: str, home: str, private: str) -> Mount:
    """SRC:DST[:ro], where SRC may be relative to `folder`. Nothing in `private` can be given."""
    source, colon, target = given.removesuffix(":ro").removesuffix(":rw").rpartition(":")
    if not (source and colon and target.startswith("/") and target.strip("/.")) or "\0" in given:
        raise BadInput(
            "bad_mount",
            f"{listed([given])} is not a mount.",
            "Give SRC:DST or SRC:DST:ro, where DST is a full path below /.",
        )
    if source == "~" or source.startswith("~/"):
        source = home + source[1:]
    source = os.path.realpath(os.path.join(folder, source))
    if not os.path.exists(source):
        raise BadInput("bad_mount", f"{source} does not exist.", "Give a folder to mount.")
    if within(source, private) and not within(source, f"{private}/worktrees"):
        raise BadInput(
            "bad_mount",
            f"{source} holds Switchboard's own files, which control every agent.",
            "Mount another folder.",
        )
    return Mount(source, os.path.normpath(target), given.endswith(":ro"))


def within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(folder.rstrip("/") + "/")


def in_place(path: str, *, read_only: bool = False) -> Mount:
    """At the same path, so that git's links and the agent's transcript hold on both sides."""
    return Mount(path, path, read_only)


def of_checkout(
    checkout: str, top: str | None, repository: str | None, own: str | None
) -> list[Mount]:
    if not (top and repository and own):
        return [in_place(checkout)]
    # The host's git runs what the first two name. And inside, where the other worktrees seem
    # to be gone, `git worktree prune` would delete their indexes and submodules.
    guarded = [f"{repository}/{name}" for name in ("config", "hooks", "worktrees")]
    return [
        *map(in_place, (top, repository, own)),
        *(in_place(path, read_only=True) for path in guarded if os.path.exists(path)),
    ]


def arranged(mounts: Iterable[Mount], private: str, blank: str) -> list[Mount]:
    """One for each target, the last winning, with `blank` over any sight of `private`."""
    by_target = {mount.target: mount for mount in mounts}
    for mount in list(by_target.values()):
        if within(private, source := os.path.realpath(mount.source)):
            hidden = os.path.normpath(f"{mount.target}/{os.path.relpath(private, source)}")
            by_target[hidden] = Mount(blank, hidden)
    return [by_target[target] for target in sorted(by_target)]
