"""The one door to git."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import IO, Self

from switchboard.checkouts.programs import Environment, Finished, run
from switchboard.errors import SwitchboardError
from switchboard.text import one_line

# A caller inside a git hook or alias has these, and they would aim every command elsewhere.
_AIMING = {
    f"GIT_{name}"
    for name in (
        *("DIR", "WORK_TREE", "COMMON_DIR", "INDEX_FILE", "PREFIX", "NAMESPACE", "CONFIG"),
        *("OBJECT_DIRECTORY", "ALTERNATE_OBJECT_DIRECTORIES", "GRAFT_FILE", "SHALLOW_FILE"),
        *("IMPLICIT_WORK_TREE", "QUARANTINE_PATH", "EXTERNAL_DIFF", "DIFF_OPTS"),
        *(f"{style}_PATHSPECS" for style in ("LITERAL", "GLOB", "NOGLOB", "ICASE")),
    )
}
_UNATTENDED = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
_SETTINGS = ("-c", "core.fsmonitor=", "-c", "submodule.recurse=false", "-c", "gc.auto=0")


class GitFailed(SwitchboardError):
    def __init__(self, command: str, finished: Finished) -> None:
        super().__init__(
            "git_failed",
            f"`git {command}` failed: {finished.last_words}",
            "Put that right, and try again.",
        )


def unaimed(environment: Environment) -> dict[str, str]:
    return {name: value for name, value in environment.items() if name not in _AIMING}


@dataclass(frozen=True)
class Git:
    folder: str
    environment: Environment
    options: tuple[str, ...] = ()
    aim: tuple[tuple[str, str], ...] = ()

    def at(self, top: str) -> "Git":
        """The checkout whose top level is `top`, and never one that happens to enclose it."""
        return Git(top, self.environment, ("--git-dir=.git", "--work-tree=."))

    def bare(self, git_folder: str) -> "Git":
        """For objects and refs only: it works when the checkout has gone."""
        return Git(git_folder, self.environment, ("--git-dir=.", "--work-tree=."))

    def given(self, *options: str, **variables: str) -> Self:
        environment = {**self.environment, **variables}
        return replace(self, environment=environment, options=self.options + options)

    def aimed(self, **variables: str) -> Self:
        return replace(self, aim=tuple(variables.items()))

    async def attempt(
        self,
        *arguments: str,
        feed: bytes | None = None,
        into: IO[bytes] | None = None,
        source: IO[bytes] | None = None,
    ) -> Finished:
        command = ("git", *_SETTINGS, *self.options, *arguments)
        environment = unaimed(self.environment) | _UNATTENDED | dict(self.aim)
        return await run(command, self.folder, environment, feed=feed, into=into, source=source)

    async def output(
        self,
        *arguments: str,
        feed: bytes | None = None,
        into: IO[bytes] | None = None,
        source: IO[bytes] | None = None,
    ) -> bytes:
        finished = await self.attempt(*arguments, feed=feed, into=into, source=source)
        if finished.status:
            raise GitFailed(arguments[0], finished)
        return finished.output

    async def text(self, *arguments: str, feed: bytes | None = None) -> str:
        return os.fsdecode(await self.output(*arguments, feed=feed)).removesuffix("\n")

    async def fields(self, *arguments: str, feed: bytes | None = None) -> list[str]:
        """The output of a command that was given `-z`."""
        return split(await self.output(*arguments, feed=feed))

    async def answer(self, *arguments: str) -> str | None:
        """For a question to which git says no by failing."""
        finished = await self.attempt(*arguments)
        return None if finished.status else os.fsdecode(finished.output).removesuffix("\n")

    async def commit(self, name: str) -> str | None:
        return await self.answer(
            "rev-parse", "-q", "--verify", "--end-of-options", name + "^{commit}"
        )

    async def tip(self, branch: str) -> str | None:
        return await self.commit(f"refs/heads/{branch}")

    async def branch(self) -> str | None:
        head = await self.answer("symbolic-ref", "-q", "HEAD")
        return head and head.removeprefix("refs/heads/")

    async def git_folder(self) -> str:
        return await self.text("rev-parse", "--absolute-git-dir")

    async def contains(self, commit: str, ancestor: str) -> bool:
        return await self.answer("merge-base", "--is-ancestor", ancestor, commit) is not None

    async def changed_paths(self, old: str, new: str) -> list[str]:
        return await self.fields("diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new)


def split(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def joined(fields: Iterable[str], end: str = "\0") -> bytes:
    return os.fsencode("".join(field + end for field in fields))


def listed(paths: Iterable[str], most: int = 5) -> str:
    """Paths as a message names them."""
    names = sorted(paths)
    shown = [one_line(os.fsencode(name).decode(errors="replace")) for name in names[:most]]
    return ", ".join(shown) + (f" and {len(names) - most} more" if len(names) > most else "")
