"""Whether agents outlive the login that started them. Only systemd ends a login's processes."""

import os
import pwd
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from switchboard.model.callers import Environment
from switchboard.model.findings import Finding, Verdict
from switchboard.workflow.doctor.asking import answer
from switchboard.workflow.host import Host

_OF_A_LOGIN = re.compile(r"/session-[^/]+\.scope$", re.M)
_OF_THE_USER = re.compile(r"/user@\d+\.service/")
_AS_A_UNIT = (
    "Run `swbctl backend stop --all`, `swbctl backend unit >"
    " ~/.config/systemd/user/switchboard.service`, `systemctl --user enable --now switchboard`"
    " and `loginctl enable-linger`."
)


async def survival(host: Host, variables: Environment) -> list[Finding]:
    # Agents are the tmux server's children, and end with it.
    pids = [host.tmux.pid if host.tmux.connected else os.getpid()]
    pids += [launch.pid for launch in host.state.launches.values()]
    return [await of_groups(_control_groups(pids), variables)]


async def of_groups(groups: str, variables: Environment) -> Finding:
    """`groups` is what /proc/PID/cgroup holds, for every process that must live on."""
    if _OF_A_LOGIN.search(groups):
        if not (logind := await _properties(variables, "show-session")):
            return _unknown()
        if _kills(logind):
            message = "Your agents will be killed when the login that started them ends."
            return Finding("logout", Verdict.WARNING, message, _AS_A_UNIT)
    if _OF_THE_USER.search(groups):
        if not (user := await _properties(variables, "show-user", str(os.getuid()))):
            return _unknown()
        if user.get("Linger") != "yes":
            message = "Your agents will be killed when your last login ends."
            return Finding("logout", Verdict.WARNING, message, "Run `loginctl enable-linger`.")
    return Finding("logout", Verdict.OK, "Agents keep running when you log out.")


def _kills(logind: dict[str, str]) -> bool:
    """The order of logind.conf(5): the exclusions, the list, and then the switch."""
    name = str(os.getuid())
    with suppress(KeyError):
        name = pwd.getpwuid(os.getuid()).pw_name
    if name in (logind.get("KillExcludeUsers") or "root").split():
        return False
    if only := logind.get("KillOnlyUsers"):
        return name in only.split()
    return logind.get("KillUserProcesses") == "yes"


def _unknown() -> Finding:
    message = "`loginctl` does not say whether your agents will outlive a logout."
    return Finding("logout", Verdict.WARNING, message, f"To be sure: {_AS_A_UNIT}")


async def _properties(variables: Environment, *question: str) -> dict[str, str]:
    lines = (await answer(("loginctl", *question), variables)).splitlines()
    return {name: value for name, _, value in (line.partition("=") for line in lines)}


def _control_groups(pids: Iterable[int]) -> str:
    groups = ""
    for pid in pids:
        with suppress(OSError):
            groups += Path(f"/proc/{pid}/cgroup").read_text(errors="replace")
    return groups
