"""Answers the requests about profiles and their secrets."""

from switchboard.api.handling import handles
from switchboard.api.requests.profiles import (
    ProfileInfo,
    ProfileList,
    ProfileRename,
    ProfileSetSecret,
)
from switchboard.model.callers import Caller
from switchboard.providers.table import BUILT_IN
from switchboard.workflow import orders, profiles
from switchboard.workflow.host import Host


@handles
async def profile_list(host: Host, caller: Caller, request: ProfileList) -> list[ProfileInfo]:
    configured = host.config.checked().profiles
    if variables := caller.variables():
        orders.look_for_providers(host, variables)
    return [_described(host, name) for name in dict.fromkeys([*configured, *BUILT_IN])]


@handles
async def profile_rename(host: Host, caller: Caller, request: ProfileRename) -> ProfileInfo:
    await profiles.rename(host, request.old, request.new, caller.variables())
    return _described(host, request.new)


@handles
async def profile_set_secret(host: Host, caller: Caller, request: ProfileSetSecret) -> ProfileInfo:
    name = request.name
    await profiles.set_secret(host, name, request.variable, request.value, caller.variables())
    return _described(host, name)


def _described(host: Host, name: str) -> ProfileInfo:
    profile, provider = orders.profile(host, name)
    return ProfileInfo(
        name=name,
        kind=provider.kind,
        command=profile.command,
        env=tuple(profile.env),
        secrets=profile.secrets,
        configured=name in host.config.last_good.profiles,
        default=name == orders.profile_name(host, project=""),
    )
