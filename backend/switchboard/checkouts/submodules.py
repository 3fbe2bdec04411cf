"""Fills a worktree's submodules, and finds commits that only they have."""

import os

from switchboard.checkouts.git import Git, GitFailed, joined, split

# Refs to all that a submodule was cloned with, which is therefore nobody's new work.
_GIVEN = "refs/switchboard/given"
OWN_COMMITS = ("--all", "--reflog", "--not", "--remotes", f"--glob={_GIVEN}")


def is_checkout(folder: str) -> bool:
    return os.path.lexists(os.path.join(folder, ".git"))


async def names(git: Git) -> dict[str, str]:
    """Each submodule's name, by its path."""
    if not os.path.isfile(os.path.join(git.folder, ".gitmodules")):
        return {}
    query = "config", "-z", "--file=.gitmodules", "--get-regexp", r"^submodule\..*\.path$"
    pairs = [entry.partition("\n") for entry in split((await git.attempt(*query)).output)]
    return {
        path: key.removeprefix("submodule.").removesuffix(".path")
        for key, _, path in pairs
        if ".." not in f"{key.removeprefix('submodule.')[:-5]}/{path}".split("/")
    }


async def fill(git: Git, source: str) -> list[str]:
    """Check out every submodule, at any depth. Says which could not be, and why."""
    problems = []
    for path, name in (await names(git)).items():
        folder, twin = os.path.join(git.folder, path), os.path.join(source, path)
        entry = (await git.text("ls-tree", "HEAD", "--", f":(literal){path}")).split()
        if entry[:1] != ["160000"]:
            continue
        try:
            await git.output("submodule", "init", "--", f":(literal){path}")
            if is_checkout(twin) and await git.at(twin).commit(entry[2]):
                await clone(git, name, twin, folder)
                await git.at(folder).output("checkout", "-q", "--detach", entry[2])
            else:
                await git.output("submodule", "update", "--", f":(literal){path}")
            if is_checkout(folder):  # its `update` setting may be `none`
                await mark_given(git.at(folder))
                problems += await fill(git.at(folder), twin)
        except GitFailed as failure:
            problems.append(f"The submodule {path} is not filled. {failure.message}")
    return problems


async def clone(git: Git, name: str, origin: str, folder: str) -> None:
    """From the source's own copy, this needs no network, and brings unpushed commits along."""
    git_folder = os.path.join(await git.git_folder(), "modules", name)
    os.makedirs(os.path.dirname(git_folder), exist_ok=True)
    await Git(git.folder, git.environment).output(
        *("clone", "-q", "--no-checkout", "--origin=origin", f"--separate-git-dir={git_folder}"),
        *("--", origin, folder),
    )
    if is_checkout(origin) and (url := await git.at(origin).answer("config", "remote.origin.url")):
        await git.at(folder).output("config", "remote.origin.url", url)


async def mark_given(git: Git) -> None:
    tips = (await git.text("rev-list", "--no-walk", "--all", "--reflog")).split()
    updates = joined((f"update {_GIVEN}/{tip} {tip}" for tip in tips), "\n")
    await git.output("update-ref", "--stdin", feed=updates)


def git_folders(below: str) -> list[str]:
    """The repositories in a `modules` folder, also of submodules that are no longer checked out."""
    found = []
    for folder, inner, files in os.walk(below):
        if "HEAD" in files and "objects" in inner:
            found.append(folder)
            inner[:] = {"modules"}.intersection(inner)
    return found


async def has_own_commits(git: Git, twin: str | None) -> bool:
    """Whether it has a commit that neither a remote nor the repository `twin` holds on to."""
    commits = await git.output("rev-list", *OWN_COMMITS)
    if not commits or not twin:
        return bool(commits)
    missing = await git.bare(twin).attempt("rev-list", "--stdin", "--not", "--all", feed=commits)
    return bool(missing.status or missing.output)
