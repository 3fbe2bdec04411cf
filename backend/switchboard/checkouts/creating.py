"""Plans a worktree, and makes it."""

import asyncio
import os
import time
from collections.abc import Collection, Sequence

from switchboard.checkouts import copies, submodules
from switchboard.checkouts.git import Git, listed, unaimed
from switchboard.checkouts.programs import Environment
from switchboard.errors import BadInput
from switchboard.model import names
from switchboard.model.worktrees import Worktree

BRANCH_PREFIX = "task"
_LONGEST_BRANCH_BYTES = 200
_IN_PARALLEL = "-c", "checkout.workers=0", "-c", "checkout.thresholdForParallelism=1000"


async def plan(
    git: Git,
    frame: str,
    project: str,
    title: str,
    home: str,
    *,
    base: str | None = None,
    branch: str | None = None,
) -> Worktree:
    """A worktree in `home`, from the checkout that `git` is in. Nothing is made yet."""
    where = "--show-toplevel", "--path-format=absolute", "--git-common-dir"
    places, start, listing = await asyncio.gather(
        git.answer("rev-parse", *where),
        git.commit(base or "HEAD"),
        git.answer("for-each-ref", "--format=%(HEAD)%(refname:lstrip=2)", "refs/heads"),
    )
    if not places:
        raise BadInput(
            "not_git",
            f"{git.folder} is not in a git repository, so it can have no worktree.",
            "Run `git init` there and commit, or leave the worktree out.",
        )
    if not start and base:
        raise BadInput("unknown_base", f"No commit is called {base}.", "Give a branch, tag or id.")
    if not start:
        raise BadInput(
            "no_commit",
            "The repository has no commit for a worktree to start from.",
            "Make a first commit, or leave the worktree out.",
        )
    source, repository = places.split("\n")
    branches = (listing or "").split("\n")
    taken = {line[1:] for line in branches}
    current = next((line[1:] for line in branches if line.startswith("*")), None)
    name = names.slug(title).encode()[:96].decode(errors="ignore").strip("-")
    if branch:
        await _check(git, branch, taken)
    subfolder = os.path.relpath(os.path.realpath(git.folder), source)
    return Worktree(
        id=frame,
        project=project,
        path=os.path.join(home, f"{name}-{frame[:8]}"),
        repository=repository,
        source=source,
        subfolder="" if subfolder == "." else subfolder,
        branch=branch or _free_branch(name, taken),
        start=start,
        target=base if base and base in taken else current,
        created_at=time.time(),
    )


def _free_branch(name: str, taken: set[str]) -> str:
    separator = "-" if BRANCH_PREFIX in taken else "/"  # a branch cannot also be a folder
    return names.free(BRANCH_PREFIX + separator + name, taken | _folders(taken))


def _folders(branches: Collection[str]) -> set[str]:
    return {name[:end] for name in branches for end, sign in enumerate(name) if sign == "/"}


async def _check(git: Git, branch: str, taken: set[str]) -> None:
    fits = len(branch.encode()) <= _LONGEST_BRANCH_BYTES and "\0" not in branch and branch != "@"
    if not fits or await git.answer("check-ref-format", "--branch", branch) != branch:
        raise BadInput(
            "bad_branch",
            f"{listed([branch])} is not a valid branch name.",
            "Choose another, or leave it out to have one made from the title.",
        )
    if branch in taken | _folders(taken) or taken & _folders([branch]):
        raise BadInput(
            "branch_exists",
            f"The branch name {branch} is taken, and a worktree gets a branch of its own.",
            "Choose another name. To start from an existing branch, give it with `--base`.",
        )


async def add(git: Git, worktree: Worktree) -> None:
    os.makedirs(os.path.dirname(worktree.path), mode=0o700, exist_ok=True)
    await git.given(*_IN_PARALLEL).output(
        *("worktree", "add", "-q", "--no-track", "-b", worktree.branch),
        *("--", worktree.path, worktree.start),
    )
    os.makedirs(worktree.checkout, exist_ok=True)  # it may hold nothing that is tracked


async def left_behind(git: Git, worktree: Worktree) -> str | None:
    """Says so if the source has uncommitted work, which the worktree does not get."""
    query = "status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal"
    paths = [record[3:] for record in await git.at(worktree.source).fields(*query)]
    if not paths:
        return None
    return f"Uncommitted work stays behind, and is not in the new worktree: {listed(paths)}."


async def furnish(
    git: Git, worktree: Worktree, patterns: Sequence[str]
) -> tuple[set[str], list[str]]:
    """Fill submodules and copy files in. Gives the paths copied, and what went wrong."""
    problems = await submodules.fill(git.at(worktree.path), worktree.source)
    paths = await copies.wanted(git.at(worktree.source), worktree.subfolder, patterns)
    try:
        await asyncio.to_thread(copies.copy, paths, worktree.source, worktree.path)
    except OSError as error:
        problems.append(f"{listed([str(error.filename)])} was not copied: {error.strerror}.")
    return paths, problems


def command_environment(worktree: Worktree, environment: Environment) -> dict[str, str]:
    """For the user's set-up and teardown commands."""
    return unaimed(environment) | {
        "PWD": worktree.checkout,
        "SWITCHBOARD_WORKTREE": worktree.path,
        "SWITCHBOARD_SOURCE": worktree.source,
        "SWITCHBOARD_BRANCH": worktree.branch,
    }
