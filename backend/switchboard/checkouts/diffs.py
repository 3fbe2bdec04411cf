"""A frame's changes as a patch, with its uncommitted and untracked files. Writes nothing there."""

import os
import shutil
from tempfile import TemporaryDirectory, TemporaryFile

from switchboard.checkouts.git import Git, joined

MOST_BYTES = 2 * 1024 * 1024
_PLAIN = (
    *("--patch", "--stat", "--find-renames", "--no-color", "--no-ext-diff", "--no-textconv"),
    "--submodule=diff",
)


async def between(git: Git, base: str, tip: str) -> tuple[str, bool]:
    return await _patch(git, "diff-tree", "-r", *_PLAIN, base, tip)


async def of_checkout(git: Git, base: str, hidden: set[str]) -> tuple[str, bool]:
    """Untracked files, but for `hidden`, are announced to a copy of the index."""
    others = await git.fields("ls-files", "-z", "--others", "--exclude-standard")
    new = [path for path in others if path not in hidden and not path.endswith("/")]
    with TemporaryDirectory(prefix="switchboard-diff-") as scratch:
        index = os.path.join(await git.git_folder(), "index")
        if os.path.exists(index):
            shutil.copy2(index, f"{scratch}/index")  # its time tells git which entries to doubt
        objects = await git.text("rev-parse", "--path-format=absolute", "--git-path", "objects")
        os.makedirs(f"{scratch}/objects/info")
        with open(f"{scratch}/objects/info/alternates", "wb") as file:
            file.write(os.fsencode(objects))
        git = git.given("-c", "core.splitIndex=false").aimed(
            GIT_INDEX_FILE=f"{scratch}/index", GIT_OBJECT_DIRECTORY=f"{scratch}/objects"
        )
        await announce(git, new)
        return await _patch(git, "diff-index", *_PLAIN, base, "--")


async def announce(git: Git, paths: list[str]) -> None:
    if paths:
        await git.given("--literal-pathspecs").output(
            *("add", "--force", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul"),
            feed=joined(paths),
        )


async def _patch(git: Git, *arguments: str) -> tuple[str, bool]:
    """Its start, and whether there is more."""
    with TemporaryFile() as file:
        await git.given("-c", "core.quotePath=false").output(*arguments, into=file)
        size = file.tell()
        file.seek(0)
        return file.read(MOST_BYTES).decode(errors="replace"), size > MOST_BYTES
