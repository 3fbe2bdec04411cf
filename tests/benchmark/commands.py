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
    yield from timed(f"project add {instance.project(project)}")
    yield from timed(f"view enter --project {project} --no-attach")
    yield from then_ready(f"frame start --frame {project}", project)
    yield from timed(f"view mode --view {project} direct\nframe stop --frame {project}")
    yield from then_ready(f"frame reopen --frame {project}", project)
    yield from timed(f"view close --view {project}\nframe move --frame {project} --view {HOME}")
    instance.run("frame", "stop", "--frame", project)
    yield from timed(f"frame archive --frame {project}\nframe unarchive --frame {project}")
    yield from timed(f"view focus --view {HOME} --frame {HOME}\nproject remove --project {project}")

    push = f"task push --frame {HOME} --title t{number} --brief Work"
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


def untimed(timed: Iterable[str]) -> list[str]:
    done = {label.strip("`").partition(" --")[0] for label in timed}
    return [
        name for name, row in COMMANDS.items() if name and not row.is_group and name not in done
    ]
