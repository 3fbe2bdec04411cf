"""Examines each profile by trying its agent, whatever its version, and the agents that run now."""

import asyncio
import os
import re
import shlex

from switchboard.errors import SwitchboardError
from switchboard.model.activity import Pulse
from switchboard.model.callers import Environment
from switchboard.model.findings import Finding, Verdict, of_error
from switchboard.providers.base import Provider
from switchboard.providers.table import PROVIDERS
from switchboard.workflow import environment, orders
from switchboard.workflow.doctor import trial
from switchboard.workflow.doctor.asking import answer
from switchboard.workflow.host import Host, Order

_VERSION = re.compile(r"\d+\.\d+[\w.+-]*")


async def profiles(host: Host, variables: Environment) -> list[Finding]:
    settings = host.config.last_good
    projects = (project.provider for project in host.state.projects.values())
    chosen = filter(None, (settings.default_provider, *settings.profiles, *projects))
    # Whether the user has asked for each.
    names = {kind: False for kind, provider in PROVIDERS.items() if provider.has_tools}
    names |= dict.fromkeys(chosen, True)
    room = asyncio.Semaphore(os.cpu_count() or 1)

    async def examine(name: str) -> Finding:
        try:
            order = await orders.anew(host, name, variables)
            async with room:
                return await _of_order(host, order)
        except SwitchboardError as error:
            if names[name] or error.code != "missing_provider":
                return of_error(name, Verdict.FAULT, error)
            absent = f"{PROVIDERS[name].label} is not on your PATH."
            return Finding(name, Verdict.NOTE, absent, f"To use it: `{PROVIDERS[name].install}`.")

    return await asyncio.gather(*map(examine, names))


async def running(host: Host, variables: Environment) -> list[Finding]:
    return [
        Finding(
            *(frame.name, Verdict.WARNING, "Its agent runs, but does not say what it is doing."),
            f"Look at it with `swbctl view enter --frame {frame.name}`, or stop and reopen it.",
        )
        for launch in host.state.launches.values()
        if launch.activity.pulse is Pulse.UNKNOWN and (frame := host.state.frames.get(launch.frame))
    ]


async def _of_order(host: Host, order: Order) -> Finding:
    provider, command = PROVIDERS[order.recipe.kind], order.recipe.command
    if not provider.has_tools:  # nothing is known of it, so it is not run
        return Finding(order.profile, Verdict.OK, f"{command[0]} is there.")
    variables = environment.without_session(orders.variables(order))
    version = _VERSION.search(await answer((*command, "--version"), variables))
    program = f"{provider.label} {version[0] if version else '(of no known version)'}"
    if not host.tmux.connected:
        message = f"{program} cannot be tried without tmux."
        return Finding(order.profile, Verdict.WARNING, message, "Put tmux right first.")
    verdict, how, remedy = _judge(await trial.run(host, order), provider, shlex.join(command))
    if verdict is Verdict.FAULT and not (version and version[0] == provider.known_version):
        known = provider.known_version
        remedy += f" Version {known} is known to work: `{provider.install}@{known}`."
    return Finding(order.profile, verdict, f"{program} {how}", remedy)


def _judge(seen: trial.Seen, provider: Provider, command: str) -> tuple[Verdict, str, str]:
    if seen.exit is not None:
        how = f"exits as it starts ({seen.exit}): {seen.last_words}"
        return Verdict.FAULT, how, f"Run `{command}` by itself, and put right what it says."
    if seen.pulse is Pulse.DIALOG:
        how = f"stops at a question, so it could not be tried: {seen.question}"
        return Verdict.WARNING, how, f"Run `{command}` once and answer it, then run this again."
    lacks = {
        "its status does not say ready": seen.pulse is not Pulse.IDLE,
        "its hooks do not arrive": not seen.hooks,
        "it does not ask for Switchboard's tools": not seen.tools,
    }
    if any(lacks.values()):
        how = f"starts, but {' and '.join(lack for lack, so in lacks.items() if so)}."
        remedy = f"See that it is signed in, and that its settings allow {provider.needs}."
        return Verdict.FAULT, how, remedy
    if not seen.reachable:
        how = "works, but its input box is not recognised, so tasks cannot return by themselves."
        return Verdict.WARNING, how, 'Set `complete_return = "handoff"` under [defaults].'
    return Verdict.OK, "works: its status, hooks and tools arrive.", ""
