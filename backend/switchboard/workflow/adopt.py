"""Finds the conversations that were begun outside Switchboard, and gives one a frame."""

import asyncio
from functools import cache
from pathlib import PurePath

from msgspec import Struct
from msgspec.structs import replace

from switchboard.errors import BadInput, Blocked
from switchboard.model.callers import Caller, Environment
from switchboard.model.frames import Frame, Project, Session
from switchboard.model.items import Conversation
from switchboard.providers.table import BUILT_IN
from switchboard.providers.transcripts import transcripts_of
from switchboard.store import sources
from switchboard.text import one_line
from switchboard.workflow import children, environment, orders, projection
from switchboard.workflow.host import Host

_TITLE_CHARACTERS = 60


class Stray(Struct, frozen=True):
    conversation: Conversation
    profile: str  # one under which its provider finds it


async def strays(host: Host, caller: Caller, project: Project) -> list[Stray]:
    """Those that no frame has had, the newest first. Called outside the lock."""
    variables = await environment.of_caller(host, caller)
    found = await _begun_in(host, project, variables, None)
    owners = await sources.owners(host.store)
    free = (stray for uuid, stray in found.items() if uuid not in owners)
    return sorted(free, key=lambda stray: -stray.conversation.updated_at)


async def adopt(
    host: Host,
    caller: Caller,
    project: Project,
    uuid: str,
    title: str | None,
    provider: str | None,
    *,
    worktree: bool,
    here: bool,
) -> tuple[Frame, str | None]:
    """The new frame and any warning. Called outside the lock."""
    variables = await environment.of_caller(host, caller)
    async with _adopting(host):
        if owner := (await sources.owners(host.store)).get(uuid):
            raise Blocked(
                "session_taken",
                f"Session {uuid} belongs to {owner}.",
                "Reopen that frame, or copy its conversation with `swbctl frame fork`.",
            )
        if not (stray := (await _begun_in(host, project, variables, provider)).get(uuid)):
            raise BadInput(
                "unknown_session",
                f"No session `{one_line(uuid, 80)}` was begun in {project.id}.",
                "Give the whole UUID, as `swbctl frame adopt` lists it.",
            )
        if (found := stray.conversation).locked:
            message = f"Session {uuid} is open in another program."
            raise Blocked("session_open", message, "Quit it there, and try again.")
        order = await orders.anew(host, stray.profile, variables)
        if title is None:
            title = one_line(found.title, _TITLE_CHARACTERS) or "Adopted"
        child = replace(
            children.draft(host.state.workspace(project.id), title, stray.profile),
            recipe=order.recipe,
            session=Session(found.uuid, found.transcript, used=True),
        )
        child, warning = await children.begin(
            host, caller, child, order, worktree=worktree, here=here
        )
    projection.follow(host, child)
    return child, warning


@cache
def _adopting(host: Host) -> asyncio.Lock:
    """So that two requests for one session do not both find it free."""
    return asyncio.Lock()


async def _begun_in(
    host: Host, project: Project, variables: Environment, only: str | None
) -> dict[str, Stray]:
    """By UUID. The project's own profile is asked first, so it is the one that resumes them."""
    orders.look_for_providers(host, variables)
    everyone = orders.profile_name(host, project.id), *BUILT_IN, *host.config.last_good.profiles
    others = [each.path for each in host.state.projects.values() if each.id != project.id]
    nested = [path for path in others if PurePath(path).is_relative_to(project.path)]
    found: dict[str, Stray] = {}
    searched = set()
    for name in everyone if only is None else (only,):
        settings, provider = orders.profile(host, name)
        given = variables | settings.env
        place = provider.kind, *map(given.get, ("HOME", *provider.config_variables))
        if place in searched:
            continue
        searched.add(place)
        for each in await asyncio.to_thread(_read, provider.kind, project.path, given):
            if not any(map(PurePath(each.folder).is_relative_to, nested)):
                found.setdefault(each.uuid, Stray(each, name))
    return found


def _read(kind: str, folder: str, variables: Environment) -> list[Conversation]:
    transcripts = transcripts_of(kind)
    return list(transcripts.begun_in(folder, variables)) if transcripts else []
