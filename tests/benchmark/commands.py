"""A tour of the commands, each timed from its start to its exit, with `--json`."""

import shlex
from collections.abc import Iterable, Iterator

from swbctl.commands import COMMANDS, find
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


def tour(stage: Stage) -> Iterator[tuple[str, float]]:
    instance, number = stage.instance, serial()
    project, child = f"p{number}", f"{HOME}/t{number}"

    def timed(lines: str) -> Iterator[tuple[str, float]]:
        for words in filter(None, map(shlex.split, lines.splitlines())):
            label = " ".join([find(words)[0].name, *(f for f in _TELLING_FLAGS if f in words)])
            yield f"`{label}`", stage.running(BIN / "swbctl", *words, "--json")

    def then_ready(line: str, frame: str) -> Iterator[tuple[str, float]]:
        yield from timed(line)
        instance.wait_frame(frame, status="ready", queued=0)

    yield from timed(_READS)
    yield "`watch`", stage.opening("watch", "--json", texts=['"recoveries"'])
    yield "`view attach`", stage.opening("view", "attach", "--view", HOME, texts=[f"in {HOME} ·"])
    yield from timed(f"start {instance.trusted[0]}")
    yield from timed("profile rename fake other\nprofile rename other fake")
    yield from timed(f"project add {instance.project(project)}")
    yield from timed(f"view enter --project {project} --no-attach")
    yield from then_ready(f"frame start --frame {project}", project)
    yield from timed(f"view mode --view {project} direct\nframe stop --frame {project}")
    yield from then_ready(f"frame reopen --frame {project}", project)
    yield from timed(f"view close --view {project}\nframe move --frame {project} --view {HOME}")
    instance.run("frame", "stop", "--frame", project)
    yield from timed(f"container set --frame {project} --cpus 1")
    yield from timed(f"frame archive --frame {project}\nframe unarchive --frame {project}")
    yield from timed(f"view focus --view {HOME} --frame {HOME}\nproject remove --project {project}")

    push = f"task push --frame {HOME} --brief Work --title t{number}"
    yield from then_ready(f"{push} --worktree", child)
    checkout = instance.frame(child)["checkout"]
    instance.execute(
        "sh", "-c", f"echo > {number} && git add . && git commit -m Work", cwd=checkout
    )
    for verb in ("frame diff", *(f"checkpoint {v}" for v in ("create", "list", "verify"))):
        yield from timed(f"{verb} --frame {child}")
    yield from timed(f"frame suspend --frame {child}\ncheckpoint restore --frame {child}")
    yield from timed(f"prompt send --frame {child} Hello")
    queued = instance.json("prompt", "list", "--frame", child)[0]["id"]
    yield from timed(f"prompt drop --frame {child} --id {queued}\nprompt clear --frame {child}")
    yield from then_ready(f"frame resume --frame {child}", child)
    yield from timed(f"frame merge --frame {child}\ntask back --frame {child}")
    yield from timed(f"task complete --frame {child} --summary Done")
    instance.wait_frame(HOME, status="ready", queued=0)
    yield from timed(f"frame result --frame {child}")

    for begin in (
        f"frame new --project {HOME} --here",
        f"frame fork --frame {HOME}",
        f"task push --frame {HOME} --brief Work",
    ):
        title = f"t{serial()}"
        yield from then_ready(f"{begin} --title {title}", f"{HOME}/{title}")
        frame = instance.frame(f"{HOME}/{title}")["id"]
        yield from timed(f"frame rename --frame {frame} --title r{title}")
        yield from timed(f"task close --frame {frame}")

    def held_push(title: str) -> str:
        """A push that waits for a person, since the turn that prepared it failed."""
        instance.run("prompt", "send", "--frame", HOME, f"[[push {title} then fail]]")
        instance.wait_frame(HOME, status="needs-input")
        return f"{HOME}/{title}"

    held_push(f"t{serial()}")
    yield from timed(f"task cancel --frame {HOME}")
    child = held_push(f"t{serial()}")
    yield from then_ready(f"task continue --frame {HOME}", child)
    instance.run("task", "close", "--frame", child)

    child = instance.json(*f"{push}s --background".split())["id"]
    instance.wait_frame(child, status="ready", queued=0)
    yield from timed(f"task report --frame {child} --summary Done\ntask claim --frame {child}")
    instance.run("task", "close", "--frame", child, "--confirm")
    instance.run("frame", "wait", "--frame", HOME)

    yield from timed("backend stop")
    yield "`status`, starting the backend", stage.running(BIN / "swbctl", "status", "--json")
    instance.run("frame", "wait", "--frame", HOME)


def untimed(timed: Iterable[str]) -> list[str]:
    done = {label.strip("`").partition(" --")[0] for label in timed}
    return [
        name for name, row in COMMANDS.items() if name and not row.is_group and name not in done
    ]
