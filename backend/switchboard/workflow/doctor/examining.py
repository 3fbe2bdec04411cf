"""Runs every examination, side by side."""

import asyncio

from switchboard.model.callers import Environment
from switchboard.model.findings import Finding
from switchboard.workflow.doctor import agents, logout, machine
from switchboard.workflow.host import Host

_AFTER_TMUX = (
    machine.config,
    agents.profiles,
    agents.running,
    machine.store,
    machine.programs,
    logout.survival,
    machine.keyring,
    machine.desktop,
)


async def examine(host: Host, variables: Environment) -> list[Finding]:
    """`variables` is the environment that an agent would be given. Called outside the lock."""
    host.config.refresh()
    first = await machine.tmux(host, variables)
    rest = await asyncio.gather(*(examination(host, variables) for examination in _AFTER_TMUX))
    return [finding for findings in (first, *rest) for finding in findings]
