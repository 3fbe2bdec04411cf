"""Works out the environment that an agent gets. None of it is ever stored."""

import asyncio
import json
import os
import pwd
import shutil
import subprocess
import sysconfig
from contextlib import suppress

from switchboard import processes
from switchboard.model.callers import Caller, Environment
from switchboard.model.frames import Frame
from switchboard.providers.base import REPLACED
from switchboard.providers.table import PROVIDERS
from switchboard.workflow.host import Host

_LOGIN_PATIENCE = 10
_OF_THE_TERMINAL = (
    *("TMUX", "TMUX_PANE", "STY", "TERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION"),
    *("COLUMNS", "LINES", "KITTY_WINDOW_ID", "WINDOWID"),
)
_LEFT_OUT = {*_OF_THE_TERMINAL, *(name for p in PROVIDERS.values() for name in p.session_markers)}


async def of_caller(host: Host, caller: Caller) -> Environment:
    if caller.environment is not None:
        return caller.variables()
    if caller.view:
        return of_view(host, caller.view)
    return await of_login(Caller(environment=caller.session).variables())


def of_view(host: Host, view: str | None) -> Environment:
    """That of the client that attached last."""
    for client in reversed(host.clients_of(view or "")):
        if variables := processes.environment(client.pid):
            return variables
    return host.visitors.get(view or "") or dict(os.environ)


def of_frame(host: Host, frame: Frame) -> Environment | None:
    """What the frame's agent was given, less what its profile and its provider added."""
    if order := host.orders.get(frame.id):
        return order.environment
    launch = host.state.launches.get(frame.id)
    if not launch or not (variables := processes.environment(launch.pid)):
        return None
    profile = host.config.last_good.profiles.get(frame.profile or "")
    added = (*profile.env, *profile.secrets) if profile else ()
    given = variables | json.loads(variables.get(REPLACED, "{}"))
    return {name: value for name, value in given.items() if name not in added and value is not None}


async def of_login(session: Environment) -> Environment:
    """`session` is a desktop's, whose display, bus and ssh agent may be newer than ours."""
    session = session or dict(os.environ)
    shell = session.get("SHELL") or pwd.getpwuid(os.getuid()).pw_shell
    # Interactive too, since that is where most people set PATH. The NULs end any greeting.
    command = [shell, "-l", "-i", "-c", r"printf '\0\0'; exec env -0"]
    with suppress(OSError, subprocess.TimeoutExpired):
        ran = await asyncio.to_thread(
            subprocess.run,
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=session,
            start_new_session=True,
            timeout=_LOGIN_PATIENCE,
        )
        if variables := Caller(environment=ran.stdout.partition(b"\0\0")[2]).variables():
            # /etc/profile may set PATH afresh, and lose what only the session was given.
            folders = os.get_exec_path(variables) + os.get_exec_path(session)
            return variables | {"PATH": os.pathsep.join(dict.fromkeys(folders))}
    return session


def without_session(variables: Environment) -> Environment:
    """Less what ties `variables` to a terminal, a frame or an agent's session."""
    return {
        name: value
        for name, value in variables.items()
        if name not in _LEFT_OUT and not name.startswith("SWB_")
    }


def for_pane(host: Host, variables: Environment, checkout: str) -> Environment:
    given = without_session(variables) | host.paths.variables() | {"PWD": checkout}
    given.setdefault("COLORTERM", "truecolor")  # tmux gives each terminal the nearest that it has
    if "SSH_AUTH_SOCK" in given:
        given["SSH_AUTH_SOCK"] = _ssh_agent(host)
        if not os.path.exists(given["SSH_AUTH_SOCK"]):
            follow_ssh_agent(host, variables)
    path = given.get("PATH", os.defpath)
    if not shutil.which("swbctl", path=path):
        given["PATH"] = path + os.pathsep + _folder_with_swbctl(host)
    return given


def follow_ssh_agent(host: Host, variables: Environment) -> None:
    """Agents hold a link, so that they get the ssh agent of a later login."""
    link, agent = _ssh_agent(host), variables.get("SSH_AUTH_SOCK", "")
    if os.path.exists(agent) and os.path.basename(agent) != os.path.basename(link):
        _link(agent, link)


def with_live_ssh_agent(host: Host, variables: Environment) -> Environment:
    """If the login that `variables` came from has ended, a later one's agent takes over."""
    if os.path.exists(variables.get("SSH_AUTH_SOCK", "")) or not os.path.exists(_ssh_agent(host)):
        return variables
    return variables | {"SSH_AUTH_SOCK": _ssh_agent(host)}


def _ssh_agent(host: Host) -> str:
    return host.paths.socket("swb-ssh-agent")


def _folder_with_swbctl(host: Host) -> str:
    folder = os.path.join(host.paths.run, "bin")
    os.makedirs(folder, exist_ok=True)
    _link(os.path.join(sysconfig.get_path("scripts"), "swbctl"), os.path.join(folder, "swbctl"))
    return folder


def _link(target: str, link: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(f"{link}.new")
    os.symlink(target, f"{link}.new")
    os.replace(f"{link}.new", link)
