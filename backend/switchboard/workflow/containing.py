"""Says what a frame's container is given, and wraps its agent's command in one."""

import os
import re
import shutil
from pathlib import Path

from msgspec.structs import replace

from switchboard.checkouts import engine, mounts
from switchboard.checkouts.git import Git
from switchboard.errors import BadInput
from switchboard.model.callers import Caller, Environment
from switchboard.model.frames import Container, Frame, Mount
from switchboard.model.worktrees import ContainerRun
from switchboard.providers.base import Invocation, Plan, Provider
from switchboard.relay import bridge
from switchboard.store import containers, projects
from switchboard.text import one_line
from switchboard.workflow import lookup
from switchboard.workflow.host import Host

MOUNT_SOURCES = "mount"  # their kind among the recent folders
_MOST_MOUNTS = 64
_UNITS = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30}
_LEAST_MEMORY = 6 << 20  # the engines refuse less


async def set_inputs(
    host: Host,
    caller: Caller,
    frame: Frame,
    *,
    cpus: float | None,
    memory: str | None,
    given: tuple[str, ...] | None,
    off: bool,
) -> Frame:
    """What is None stays as it was. The caller holds the lock."""
    if off and (cpus, memory, given) != (None, None, None):
        raise BadInput("bad_usage", "--off conflicts with limits and mounts.", "Give it alone.")
    _check(cpus, memory, given or ())
    home = caller.variables().get("HOME") or os.path.expanduser("~")
    folder = lookup.path_of(caller, ".")
    parsed = tuple(mounts.parse(each, folder, home, host.paths.state) for each in given or ())
    was = frame.container or Container()
    now = Container(cpus or was.cpus, memory or was.memory, was.mounts if given is None else parsed)
    async with host.store.transaction() as change:
        for mount in parsed:
            await projects.remember_folder(change, mount.source, MOUNT_SOURCES)
        return await containers.set_inputs(change, frame, None if off else now)


def _check(cpus: float | None, memory: str | None, given: tuple[str, ...]) -> None:
    if cpus is not None and not 0.01 <= cpus <= 4096:
        raise BadInput("bad_cpus", f"{cpus:g} is no number of CPUs.", "Give 0.01 to 4096.")
    size = re.fullmatch(r"([0-9]{1,12}(?:\.[0-9]{1,3})?)([kmg]?)b?", memory or "", re.IGNORECASE)
    if memory is not None and not (
        size and float(size[1]) * _UNITS[size[2].lower()] >= _LEAST_MEMORY
    ):
        message = f"`{one_line(memory, 40)}` is no amount of memory for a container."
        raise BadInput("bad_memory", message, "Give 6m or more, as in 512m or 4g.")
    if len(given) > _MOST_MOUNTS:
        message = f"{len(given)} mounts were given; the limit is {_MOST_MOUNTS}."
        raise BadInput("too_many", message, "Mount a folder that holds several of them.")


def no_image(host: Host) -> BadInput:
    remedy = f"Set `image` under [container] in {host.paths.config}."
    return BadInput("no_image", "No container image is configured.", remedy)


def engine_for(host: Host, environment: Environment) -> tuple[str, ...]:
    """Its full path and its global flags. An error unless a container can be asked for."""
    settings = host.config.last_good.container
    if not settings.image:
        raise no_image(host)
    name, *flags = settings.command
    if not (found := shutil.which(os.path.expanduser(name), path=environment.get("PATH"))):
        remedy = "Install podman, or name another engine as `command` under [container]."
        raise BadInput("missing_engine", f"`{name}` is not on your PATH.", remedy)
    return os.path.abspath(found), *flags


async def enclose(
    host: Host, frame: Frame, launch: str, provider: Provider, plan: Plan, inner: Invocation
) -> Invocation:
    """The caller holds the lock until the launch is recorded, or the container counts as left."""
    assert frame.container
    run = ContainerRun(launch, frame.id, engine_for(host, plan.environment))
    folder, home = plan.folder, plan.environment.get("HOME") or os.path.expanduser("~")
    own = provider.belongings(plan.environment)
    files = inner.files | bridge.files() | {"blank/.keep": ""}
    wanted = [
        *mounts.existing((f"{home}/.gitconfig", f"{home}/.config/git"), read_only=True),
        *mounts.made(own.shared),
        *mounts.existing(own.guarded, read_only=True),
        *await mounts.of_checkout(Git(frame.checkout, plan.environment), frame.read_only),
        *_still_there(frame),
    ]
    for number, path in enumerate(filter(os.path.isfile, own.copied)):
        files[f"copy-{number}"] = Path(path).read_text("utf-8", errors="replace")
        wanted.append(Mount(folder.file(f"copy-{number}"), path))
    status = inner.status_folder
    if status and not mounts.within(status, folder.path):  # it is named by pids, which repeat
        files["status/.keep"] = ""
        mounts.made([status])
        wanted.append(Mount(folder.file("status"), status))
        status = folder.file("status")
    wanted = mounts.arranged(wanted, host.paths.state, folder.file("blank"))
    settings = host.config.last_good.container
    arguments = engine.command(
        *(run, settings.image or "", settings.run_arguments, frame.container),
        mounts=[*wanted, mounts.in_place(folder.path)],
        folder=frame.checkout,
        home=home,
        pipe=folder.file(engine.PIPE),
        arguments=inner.arguments,
    )
    async with host.store.transaction() as change:
        await change.insert(run)
    variables = inner.variables | engine.variables()
    return replace(
        inner, arguments=arguments, variables=variables, files=files, status_folder=status
    )


def _still_there(frame: Frame) -> tuple[Mount, ...]:
    given = frame.container.mounts if frame.container else ()
    if missing := [mount.source for mount in given if not os.path.exists(mount.source)]:
        raise BadInput(
            "bad_mount",
            f"{one_line(missing[0], 400)}, which {frame.name} mounts, no longer exists.",
            "Put it back, or give other mounts with `swbctl container set`.",
        )
    return given
