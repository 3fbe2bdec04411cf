"""A tour of the commands, each timed from its start to its exit, with `--json`."""

import shlex
import uuid
from collections.abc import Iterable, Iterator
from functools import partial

from swbctl.commands import COMMANDS, find
from switchboard.api.requests.record import ComposerSave
from tests.benchmark.large import COMMON_WORD
from tests.benchmark.stage import Stage, name, serial
from tests.rigs.instance import BIN

HOME = name(0)
_READS = f"""
    status
    search {COMMON_WORD}
    project list
    project recent
    view list
    frame list
    frame list --all
    frame show --frame {HOME}
    frame wait --frame {HOME}
    frame log --frame {HOME}
    frame adopt --project {HOME}
    prompt list --frame {HOME}
    draft set --frame {HOME} Later
    draft show --frame {HOME}
    draft list --frame {HOME}
    checkout list
    checkout prune
    recovery list
    profile list
    host list
    backend status
    backend check
    backend unit
    completion bash
    help
"""
_TELLING_FLAGS = ("--all", "--worktree")
_PUSH = f"task push --frame {HOME} --brief Work"

Times = Iterator[tuple[str, float]]


def timed(stage: Stage, lines: str, **options) -> Times:
    for words in filter(None, map(shlex.split, lines.splitlines())):
        label = " ".join([find(words)[0].name, *(f for f in _TELLING_FLAGS if f in words)])
        yield f"`{label}`", stage.running(BIN / "swbctl", *words, "--json", **options)


class Tour:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._instance, self._timed = stage, stage.instance, partial(timed, stage)

    def __iter__(self) -> Times:
        yield from self._timed(_READS)
        parts = self._entering, self._drafts, self._project, self._worktree, self._tasks
        for part in (*parts, self._waiting, self._restarting):
            yield from part()

    def _then_ready(self, line: str, frame: str) -> Times:
        yield from self._timed(line)
        self._instance.wait_frame(frame, status="ready", queued=0)

    def _entering(self) -> Times:
        opening = self._stage.opening
        yield (
            "`watch`, to its first line",
            self._stage.first_line(BIN / "swbctl", "watch", "--json"),
        )
        yield "`view attach`", opening("view", "attach", "--view", HOME, texts=[f"in {HOME} ·"])
        yield from self._timed(f"start {self._instance.trusted[0]}")
        yield from self._timed("profile rename fake other\nprofile rename other fake")

    def _drafts(self) -> Times:
        for verb in ("restore", "drop"):
            left = ComposerSave(HOME, str(uuid.uuid4()), 0, "Unsent", leaving=True)
            self._instance.api.call(left)
            yield from self._timed(f"draft {verb} --frame {HOME} --id {left.composer}")
        self._instance.run("draft", "set", "--frame", HOME, "")

    def _project(self) -> Times:
        instance, timed, project = self._instance, self._timed, f"p{serial()}"
        folder, frame = instance.project(project), f"--frame {project}"
        yield from timed(f"project add {folder}\nview enter --project {project} --no-attach")
        yield from self._then_ready(f"frame start {frame}", project)
        yield from timed(f"view mode --view {project} direct\nframe stop {frame}")
        yield from self._then_ready(f"frame reopen {frame}", project)
        yield from timed(f"view close --view {project}\nframe move {frame} --view {HOME}")
        instance.run("frame", "stop", "--frame", project)
        yield from timed(f"container set {frame} --cpus 1")
        yield from timed(f"frame archive {frame}\nframe unarchive {frame}")
        yield from timed(f"view focus --view {HOME} --frame {HOME}")
        moved = folder.rename(folder.with_name(f"{project}-moved"))
        [missing] = instance.json("status")["recoveries"]
        for verb in ("run", "dismiss"):
            yield from timed(f"recovery {verb} --recovery {missing['id']}")
        moved.rename(folder)
        yield from timed(f"project remove --project {project}")

    def _worktree(self) -> Times:
        instance, timed, title = self._instance, self._timed, f"t{serial()}"
        child = f"{HOME}/{title}"
        frame = f"--frame {child}"
        yield from self._then_ready(f"{_PUSH} --title {title} --worktree", child)
        work = f"echo > {title} && git add . && git commit -m Work"
        instance.execute("sh", "-c", work, cwd=instance.frame(child)["checkout"])
        for verb in ("frame diff", *(f"checkpoint {v}" for v in ("create", "list", "verify"))):
            yield from timed(f"{verb} {frame}")
        yield from timed(f"frame suspend {frame}\ncheckpoint restore {frame}")
        yield from timed(f"prompt send {frame} Hello")
        queued = instance.json("prompt", "list", "--frame", child)[0]["id"]
        yield from timed(f"prompt drop {frame} --id {queued}\nprompt clear {frame}")
        yield from self._then_ready(f"frame resume {frame}", child)
        yield from timed(f"frame merge {frame}\ntask back {frame}")
        yield from self._then_ready(f"task complete {frame} --summary Done", HOME)
        yield from timed(f"frame result {frame}")

    def _tasks(self) -> Times:
        for begin in (f"frame new --project {HOME} --here", f"frame fork --frame {HOME}", _PUSH):
            title = f"t{serial()}"
            yield from self._then_ready(f"{begin} --title {title}", f"{HOME}/{title}")
            frame = f"--frame {self._instance.frame(f'{HOME}/{title}')['id']}"
            yield from self._timed(f"frame rename {frame} --title r{title}\ntask close {frame}")

    def _waiting(self) -> Times:
        instance, timed = self._instance, self._timed

        def held_push() -> str:
            """A push that waits for a person, since the turn that prepared it failed."""
            title = f"t{serial()}"
            instance.run("prompt", "send", "--frame", HOME, f"[[push {title} then fail]]")
            instance.wait_frame(HOME, status="needs-input")
            return f"{HOME}/{title}"

        held_push()
        yield from timed(f"task cancel --frame {HOME}")
        child = held_push()
        yield from self._then_ready(f"task continue --frame {HOME}", child)
        instance.run("task", "close", "--frame", child)

        child = instance.json(*f"{_PUSH} --title t{serial()} --background".split())["id"]
        instance.wait_frame(child, status="ready", queued=0)
        yield from timed(f"task report --frame {child} --summary Done\ntask claim --frame {child}")
        instance.run("task", "close", "--frame", child, "--confirm")
        instance.run("frame", "wait", "--frame", HOME)

    def _restarting(self) -> Times:
        yield from self._timed("backend stop")
        yield "`status`, starting the backend", self._stage.running(BIN / "swbctl", "status")
        self._instance.run("frame", "wait", "--frame", HOME)


def untimed(labels: Iterable[str]) -> list[str]:
    done = {label.split("`")[1].partition(" --")[0] for label in labels if label.startswith("`")}
    return [
        name for name, row in COMMANDS.items() if name and not row.is_group and name not in done
    ]
