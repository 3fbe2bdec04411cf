"""What of this machine a container sees."""

import os
from collections.abc import Iterable

from switchboard.checkouts.git import Git, listed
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


def existing(paths: Iterable[str], *, read_only: bool = False) -> list[Mount]:
    return [in_place(path, read_only=read_only) for path in paths if os.path.exists(path)]


def made(folders: Iterable[str]) -> list[Mount]:
    for folder in (folders := list(folders)):
        os.makedirs(folder, mode=0o700, exist_ok=True)
    return existing(folders)


async def of_checkout(git: Git, read_only: bool) -> list[Mount]:
    where = "--show-toplevel", "--path-format=absolute", "--git-common-dir", "--git-dir"
    if not (places := await git.answer("rev-parse", *where)):
        return [in_place(git.folder, read_only=read_only)]
    top, repository, own = places.split("\n")
    # The host's git runs what the first two name. And inside, where the other worktrees seem
    # to be gone, `git worktree prune` would delete their indexes and submodules.
    guarded = [f"{repository}/{name}" for name in ("config", "hooks", "worktrees")]
    guarded += [f"{top}/.git", f"{own}/commondir"] if own != repository else []  # the way to those
    return existing((top, repository, own), read_only=read_only) + existing(guarded, read_only=True)


def arranged(mounts: Iterable[Mount], private: str, blank: str) -> list[Mount]:
    """One for each target, the last winning, with `blank` over any sight of `private`."""
    by_target = {mount.target: mount for mount in mounts}
    for mount in list(by_target.values()):
        if within(private, source := os.path.realpath(mount.source)):
            hidden = os.path.normpath(f"{mount.target}/{os.path.relpath(private, source)}")
            by_target[hidden] = Mount(blank, hidden)
    return [by_target[target] for target in sorted(by_target)]
