"""Renames a profile and sets its secrets.

The config file, the store and the keyring cannot change as one. So the config file decides, and
`heal` brings the other two into line with it, from what was noted beforehand.
"""

import asyncio
import re
import sys
from contextlib import suppress

from msgspec.structs import replace

from switchboard import limits
from switchboard.config import editing
from switchboard.config.schema import Profile
from switchboard.errors import BadInput, SwitchboardError
from switchboard.model.callers import Environment
from switchboard.providers.table import PROVIDERS
from switchboard.store import profiles
from switchboard.workflow import orders, secrets
from switchboard.workflow.host import Host, operation

_LONGEST_NAME = 64
_one_at_a_time = asyncio.Lock()  # the host's own lock is never held while the keyring is asked


async def rename(host: Host, old: str, new: str, caller: Environment) -> None:
    """Called outside the lock."""
    async with _one_at_a_time:
        names = _renamable(host, old, new).secrets
        values = await secrets.read(old, names, caller)
        async with host.store.transaction() as change:
            await profiles.begin_rename(change, old, new)
            await profiles.doubt(change, old, names)
            await profiles.doubt(change, new, names)
        try:
            await secrets.write(new, {name: values.get(name) for name in names}, caller)
            async with operation(host):
                _renamable(host, old, new)
                _edit(host, editing.renamed(editing.read(host.paths.config), old, new))
                await _follow_config(host)
        finally:
            await _follow_config(host)
            await _sweep(host, caller)


async def set_secret(host: Host, name: str, variable: str, value: str, caller: Environment) -> None:
    """Called outside the lock."""
    _check_secret(variable, value)
    async with _one_at_a_time:
        host.config.checked()
        orders.profile(host, name)
        await secrets.write(name, {variable: value}, caller)
        async with operation(host):
            host.config.checked()
            if variable not in orders.profile(host, name)[0].secrets:
                _edit(host, editing.with_secret(editing.read(host.paths.config), name, variable))


async def heal(host: Host) -> None:
    """Finish or undo a rename that a crash cut short. It does not wait for the keyring."""

    async def sweep() -> None:
        async with _one_at_a_time:
            await _sweep(host, {})

    await _follow_config(host)
    host.spawn(sweep())


def _edit(host: Host, source: str) -> None:
    editing.write(host.paths.config, source)
    sys.audit("switchboard.step", "config")
    host.config.refresh()


async def _follow_config(host: Host) -> None:
    configured = host.config.refresh().profiles
    for old, new in [] if host.config.fault else await profiles.unfinished_renames(host.store):
        renamed = new in configured and old not in configured
        async with host.store.transaction() as change:
            await profiles.end_rename(change, old)
            if renamed:
                await profiles.rename(change, old, new)
        for frame, order in host.orders.items():
            if renamed and order.profile == old:
                host.orders[frame] = replace(order, profile=new)


async def _sweep(host: Host, caller: Environment) -> None:
    """Remove the copies that no profile uses. What a locked keyring keeps goes the next time."""
    with suppress(SwitchboardError):
        for name, variables in (await profiles.doubted(host.store)).items():
            used = host.config.checked().profiles.get(name, Profile()).secrets
            await secrets.write(
                name, {each: None for each in variables if each not in used}, caller
            )
            async with host.store.transaction() as change:
                await profiles.end_doubt(change, name)


def _renamable(host: Host, old: str, new: str) -> Profile:
    configured = host.config.checked().profiles
    profile, _ = orders.profile(host, old)
    if old not in configured:
        remedy = f'Add a profile of your own, with `kind = "{old}"`, to {host.paths.config}.'
        raise BadInput("built_in_profile", f"{old} is built in, so it keeps its name.", remedy)
    if not re.fullmatch(rf"[A-Za-z0-9][A-Za-z0-9_-]{{0,{_LONGEST_NAME - 1}}}", new):
        remedy = f"Use up to {_LONGEST_NAME} letters, digits, `-` and `_`."
        raise BadInput("bad_name", "A profile cannot have that name.", remedy)
    if new in configured or new in PROVIDERS:
        raise BadInput("name_taken", f"There is already a profile {new}.", "Choose another name.")
    return profile


def _check_secret(variable: str, value: str) -> None:
    """Neither is repeated in an error, since a value is easily typed in the name's place."""
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,255}", variable):
        remedy = "Give a name such as ANTHROPIC_API_KEY, and the value on standard input."
        raise BadInput("bad_variable", "That is not the name of a variable.", remedy)
    if "\0" in limits.text(value, "secret"):
        raise BadInput("bad_secret", "A variable cannot hold a NUL.", "Give the secret as text.")
