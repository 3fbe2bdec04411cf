"""The command line of podman, which docker shares."""

import csv
import io
import os
import shlex
from collections.abc import Sequence
from pathlib import PurePath

from switchboard.checkouts.mounts import within
from switchboard.checkouts.programs import Environment, run
from switchboard.model.frames import Container, Mount
from switchboard.model.worktrees import ContainerRun

PIPE = "variables"

# What says where things are on this machine, and would be wrong or a way out in another.
_OF_THE_HOST = (
    *("PATH", "PWD", "OLDPWD", "SHELL", "HOSTNAME", "TMPDIR", "TMUX", "TMUX_PANE", "TMUX_TMPDIR"),
    *("SSH_AUTH_SOCK", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS"),
    *("XDG_RUNTIME_DIR", "LD_PRELOAD", "LD_LIBRARY_PATH", "SWITCHBOARD_HOME", "TERMINFO"),
)
# The engine writes to disk whatever `--env` gives it, so the variables go through a pipe.
_OUTSIDE = f"""
mkfifo -m 600 "$0" || exit
(export SWB_HOST_PATH="$PATH"; unset {" ".join(_OF_THE_HOST)}; export -p) >"$0" &
exec "$@"
"""
_INSIDE = """
eval "$(cat "$0")"
: >"$0.read"
echo 1<>"${0%/*}/nudge"
PATH=$PATH:$SWB_HOST_PATH
program=$1
shift
[ -x "$program" ] || program=${program##*/}
command -v "$program" >/dev/null || { echo "The container's image has no $program." >&2; exit 127; }
exec "$program" "$@"
"""


def command(
    made: ContainerRun,
    image: str,
    run_arguments: Sequence[str],
    given: Container,
    *,
    mounts: Sequence[Mount],
    folder: str,
    home: str,
    pipe: str,
    arguments: Sequence[str],
) -> list[str]:
    """Runs `arguments` in `folder` of a new container. `pipe` is in the launch's folder."""
    limits = [f"--cpus={given.cpus:g}"] if given.cpus else []
    limits += [f"--memory={given.memory}"] if given.memory else []
    return [
        *("/bin/sh", "-c", _OUTSIDE, pipe, *made.engine, "run", "--interactive", "--tty"),
        *(f"--name={made.name}", "--detach-keys=", "--log-driver=none"),
        *("--stop-signal=SIGHUP", "--stop-timeout=2"),
        *(f"--user={os.getuid()}:{os.getgid()}", f"--workdir={folder}", "--entrypoint=/bin/sh"),
        "--security-opt=label=disable",  # the other way is to relabel the user's own files
        *(f"--tmpfs={each}:rw,exec,mode=1777" for each in _unwritable(home, mounts)),
        *map(_mount, mounts),
        *run_arguments,
        *limits,
        *("--", image, "-c", _INSIDE, pipe, *arguments),
    ]


def variables() -> dict[str, str]:
    """Without this, rootless podman would make files that belong to a subordinate id."""
    return {"PODMAN_USERNS": "keep-id"} if os.getuid() else {}


def _unwritable(home: str, mounts: Sequence[Mount]) -> list[str]:
    """The engine would make these for root alone: the home, and the way to each mount in it."""
    targets = [mount.target for mount in mounts]
    above = {home, *(str(folder) for each in targets for folder in PurePath(each).parents)}
    made = (each for each in above if not any(within(each, target) for target in targets))
    nameable = (each for each in made if ":" not in each)  # as `--tmpfs` takes them
    return sorted(each for each in nameable if within(each, home)) if os.getuid() else []


def _mount(mount: Mount) -> str:
    """Not `--volume`, which cannot take a path with a colon."""
    fields = ["type=bind", f"source={mount.source}", f"target={mount.target}"]
    csv.writer(line := io.StringIO(), lineterminator="").writerow(
        fields + ["readonly"] * mount.read_only
    )
    return f"--mount={line.getvalue()}"


def has_started(launch_folder: str) -> bool:
    return os.path.lexists(os.path.join(launch_folder, f"{PIPE}.read"))


async def first_process(made: ContainerRun, environment: Environment) -> int | None:
    """The agent, by the id that it has on this machine."""
    query = "container", "inspect", "--format={{.State.Pid}}", made.name
    said = (await run([*made.engine, *query], "/", environment)).output.strip()
    return int(said) if said.isdigit() else None


async def exists(made: ContainerRun, environment: Environment) -> bool | None:
    """None if the engine cannot say, which is not the same as gone."""
    query = "ps", "--all", f"--filter=name={made.name}", "--format={{.Names}}"
    finished = await run([*made.engine, *query], "/", environment)
    return None if finished.status else made.name.encode() in finished.output.split()


async def stop(made: ContainerRun, environment: Environment) -> None:
    await run([*made.engine, "stop", made.name], "/", environment)


async def remove(made: ContainerRun, environment: Environment) -> str | None:
    """If it is still there afterwards, the command that failed."""
    removal = [*made.engine, "rm", "--force", "--volumes", made.name]
    failed = (await run(removal, "/", environment)).status
    return shlex.join(removal) if failed and await exists(made, environment) is not False else None
