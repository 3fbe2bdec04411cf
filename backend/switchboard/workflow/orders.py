"""Decides how a frame's agent is run: its profile, its program and its secrets."""

import os
import shutil

from switchboard import spelling
from switchboard.config.schema import Profile
from switchboard.errors import BadInput
from switchboard.model.callers import Environment
from switchboard.model.frames import Frame, Recipe
from switchboard.providers.base import Provider
from switchboard.providers.table import BUILT_IN, PROVIDERS
from switchboard.workflow import secrets
from switchboard.workflow.host import Host, Order


def profile_name(host: Host, project: str, frame: Frame | None = None) -> str:
    """The profile that a frame has, or that it or a new one would get."""
    own = host.state.projects[project].provider if project in host.state.projects else None
    chosen = (frame and frame.profile) or own or host.config.last_good.default_provider
    return chosen or host.found_provider


def look_for_providers(host: Host, environment: Environment) -> None:
    if not environment:
        return
    path = environment.get("PATH", os.defpath)
    found = (p.kind for p in PROVIDERS.values() if p.program and shutil.which(p.program, path=path))
    host.found_provider = next(found, "shell")


def profile(host: Host, name: str) -> tuple[Profile, Provider]:
    profiles = dict.fromkeys(BUILT_IN, Profile()) | host.config.last_good.profiles
    if name not in profiles:
        raise spelling.unknown("provider", name, profiles, f"Use one of: {', '.join(profiles)}.")
    return profiles[name], PROVIDERS[profiles[name].kind or name]


async def anew(host: Host, name: str, environment: Environment) -> Order:
    """For a new conversation. It may wait on the keyring, so call it outside the lock."""
    settings, provider = profile(host, name)
    additions = settings.env | await secrets.resolve(name, settings.secrets, environment)
    variables = environment | additions
    if not (command := settings.command or provider.default_command(variables)):
        message = f"The profile `{name}` has no command."
        raise BadInput("missing_provider", message, f"Give it one in {host.paths.config}.")
    program = find_program(command[0], variables, provider)
    folders = {variable: variables.get(variable) for variable in provider.config_variables}
    return Order(
        name, Recipe(provider.kind, (program, *command[1:]), folders), environment, additions
    )


async def again(host: Host, frame: Frame, environment: Environment) -> Order:
    """For the frame's own conversation, which is only where it was begun."""
    look_for_providers(host, environment)
    name, recipe = profile_name(host, frame.project, frame), frame.recipe
    if not recipe or not (frame.fork_of or (frame.session and frame.session.used)):
        return await anew(host, name, environment)
    settings = host.config.last_good.profiles.get(name, Profile())
    additions = settings.env | await secrets.resolve(name, settings.secrets, environment)
    program, *flags = recipe.command
    if not os.access(program, os.X_OK):  # an upgrade has moved it
        provider = PROVIDERS[recipe.kind]
        program = find_program(os.path.basename(program), environment | additions, provider)
    return Order(
        name, Recipe(recipe.kind, (program, *flags), recipe.folders), environment, additions
    )


def variables(order: Order) -> Environment:
    """The order's whole environment."""
    given: dict[str, str | None] = {**order.environment, **order.additions, **order.recipe.folders}
    return {name: value for name, value in given.items() if value is not None}


def find_program(name: str, environment: Environment, provider: Provider) -> str:
    if found := shutil.which(os.path.expanduser(name), path=environment.get("PATH", os.defpath)):
        return os.path.abspath(found)
    install = f"Install it (`{provider.install}`)" if provider.install else "Install it"
    raise BadInput(
        "missing_provider",
        f"`{name}` is not on your PATH, or cannot be run.",
        f"{install}, or choose another provider with --provider.",
    )
