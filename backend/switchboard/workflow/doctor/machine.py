"""Examines what Switchboard needs of this machine, other than agents."""

import os
import shutil
import sys

import msgspec

from switchboard.errors import SwitchboardError
from switchboard.model.callers import Environment
from switchboard.model.findings import Finding, Verdict, of_error
from switchboard.text import one_line
from switchboard.workflow import reconcile, secrets
from switchboard.workflow.doctor.asking import answer, ask
from switchboard.workflow.host import Host, operation

_LITTLE_ROOM = 100 * 1000**2


async def tmux(host: Host, variables: Environment) -> list[Finding]:
    try:
        async with operation(host):
            await reconcile.ensure_tmux(host, variables)
        about = ("display-message", "-p", "#{version} #{default-terminal}")
        version, _, terminal = (await host.tmux.run(about))[0].partition(" ")
    except SwitchboardError as error:
        return [of_error("tmux", Verdict.FAULT, error)]
    found = [Finding("tmux", Verdict.OK, f"tmux {version} is running.")]
    if (await ask(("tput", "-T", terminal, "colors"), variables)).status == 3:  # an unknown type
        message = f"Agents get TERM={one_line(terminal)}, which this machine has no terminfo for."
        remedy = "Install it, or put `set -g default-terminal screen-256color` in your tmux.conf."
        found.append(Finding("tmux", Verdict.WARNING, message, remedy))
    return found


async def config(host: Host, variables: Environment) -> list[Finding]:
    if host.config.fault:
        return [of_error("config", Verdict.FAULT, host.config.fault)]
    path = host.paths.config
    message = (
        f"{path} is sound." if os.path.exists(path) else f"There is no {path}; none is needed."
    )
    return [Finding("config", Verdict.OK, message)]


async def store(host: Host, variables: Environment) -> list[Finding]:
    found = [
        Finding("recovery", Verdict.WARNING, recovery.message, recovery.remedy)
        for recovery in host.state.recoveries.values()
    ]
    free = shutil.disk_usage(host.paths.state).free
    room = f"{host.paths.state} has {free // 1000**2:,} MB free."
    if free < _LITTLE_ROOM:
        remedy = "Free some space: on a full disk every change is refused."
        return [Finding("store", Verdict.WARNING, room, remedy), *found]
    return [Finding("store", Verdict.OK, room), *found]


async def programs(host: Host, variables: Environment) -> list[Finding]:
    """git, and the programs that the config names."""
    if version := await answer(("git", "--version"), variables):
        found = [Finding("git", Verdict.OK, f"{one_line(version)}.")]
    else:
        message = "git is not on your PATH, so there are no worktrees, diffs or checkpoints."
        found = [Finding("git", Verdict.WARNING, message, "Install git.")]
    settings = host.config.last_good
    named = {
        "on_status": settings.on_status,
        "container": settings.container.command if settings.container.image else (),
    }
    for key, command in named.items():
        program = os.path.expanduser(command[0]) if command else None
        if program and not shutil.which(program, path=variables.get("PATH", os.defpath)):
            message = f"`{one_line(program)}` is not on your PATH, or cannot be run."
            remedy = f"Install it, or correct `{key}` in {host.paths.config}."
            found.append(Finding(key, Verdict.FAULT, message, remedy))
    return found


async def keyring(host: Host, variables: Environment) -> list[Finding]:
    needed = any(profile.secrets for profile in host.config.last_good.profiles.values())
    try:
        await secrets.read("doctor", ("probe",), variables)
    except SwitchboardError as error:
        verdict = Verdict.FAULT if needed else Verdict.NOTE
        if error.code != "keyring_absent":
            return [of_error("keyring", verdict, error)]
        message = "There is no system keyring. Only a profile's `secrets` need one."
        return [Finding("keyring", verdict, message, "Start GNOME Keyring, KWallet or KeePassXC.")]
    return [Finding("keyring", Verdict.OK, "It answers.")]


async def desktop(host: Host, variables: Environment) -> list[Finding]:
    # In a process of its own: the graphical session is the caller's, which the backend outlives.
    terminal = msgspec.json.encode(host.config.last_good.desktop.terminal).decode()
    command = sys.executable, "-P", "-m", "switchboard_app.desktop_findings", terminal
    finished = await ask(command, variables)
    if finished.status:
        message = f"It could not be examined: {one_line(finished.last_words[-200:])}"
        return [Finding("desktop", Verdict.WARNING, message, "Run `swbctl tray` to see more.")]
    return msgspec.json.decode(finished.output, type=list[Finding])
