"""Finds the frame, project, view or recovery that a user means."""

import os

from switchboard import spelling
from switchboard.checkouts import repository
from switchboard.errors import BadInput, Blocked
from switchboard.model.callers import Caller
from switchboard.model.frames import Frame, FrameState, Project
from switchboard.model.recoveries import Recovery
from switchboard.model.views import View
from switchboard.store import frames
from switchboard.text import one_line
from switchboard.workflow import worktrees
from switchboard.workflow.host import Host

FRAME_VARIABLE = "SWB_FRAME"
_CLOSED_TO_SUGGEST = 100


async def frame(host: Host, caller: Caller, reference: str | None) -> Frame:
    """Open or closed."""
    if reference is None:
        return await _callers_frame(host, caller)
    if found := host.state.frames.get(reference):
        return found
    matches = await frames.matching(host.store, reference) if reference else []
    if len(matches) > 1:
        raise _ambiguous("frame", reference, [match.name for match in matches])
    if not matches:
        closed = await frames.last_closed(host.store, None, _CLOSED_TO_SUGGEST, 0)
        names = [each.name for each in (*host.state.frames.values(), *closed)]
        raise spelling.unknown("frame", reference, names, "See `swbctl frame list --all`.")
    return matches[0]


async def open_frame(host: Host, caller: Caller, reference: str | None) -> Frame:
    return still_open(host, await frame(host, caller, reference))


def still_open(host: Host, seen: Frame) -> Frame:
    """The frame as it is now."""
    if now := host.state.frames.get(seen.id):
        return now
    how = f"is closed ({seen.outcome})" if seen.state is FrameState.CLOSED else "has gone"
    raise Blocked(
        "frame_closed",
        f"{seen.name} {how}.",
        "Read it with `swbctl frame result`, or carry on from it with `swbctl frame fork`.",
    )


async def project(host: Host, caller: Caller, reference: str | None) -> Project:
    found = await project_or_folder(host, caller, reference)
    if isinstance(found, str):
        raise BadInput(
            "unknown_project",
            f"{one_line(found)} is in no project.",
            "Run `swbctl start` there, or name one from `swbctl project list`.",
        )
    return found


async def project_or_folder(host: Host, caller: Caller, reference: str | None) -> Project | str:
    """The project, or else the folder that a new one would have."""
    projects = host.state.projects
    if reference in projects:
        return projects[reference]
    if reference is None and (here := _frame_inside(host, caller)) and not caller.folder:
        return projects[here.project]
    if reference and "/" not in reference and not os.path.isdir(path_of(caller, reference)):
        raise spelling.unknown("project", reference, projects, "See `swbctl project list`.")
    path = folder(caller, reference or ".")
    owners = {each.path: each.id for each in projects.values()}
    owners |= {each.checkout: each.project for each in host.state.frames.values()}
    ancestor = path
    while ancestor not in owners and ancestor != "/":
        ancestor = os.path.dirname(ancestor)
    if ancestor in owners:
        return projects[owners[ancestor]]
    if left_by := await worktrees.project_of(host, path):
        return projects[left_by]
    return await repository.top_level(path) or path


def path_of(caller: Caller, path: str) -> str:
    if "\0" in path:
        raise BadInput("missing_folder", "A path cannot hold a NUL.", "Give the folder's path.")
    start = caller.folder or os.path.expanduser("~")
    return os.path.realpath(os.path.join(start, os.path.expanduser(path)))


def folder(caller: Caller, path: str) -> str:
    if path == "." and caller.environment and not caller.folder:
        raise BadInput("missing_folder", "The current folder is gone.", "Change to another.")
    if not os.path.isdir(found := path_of(caller, path)):
        message = f"There is no folder {one_line(found, 400)}."
        raise BadInput("missing_folder", message, "Check the path, or create the folder.")
    return found


async def view(host: Host, caller: Caller, reference: str | None) -> View:
    views = host.state.views
    if reference is None and caller.view not in views:
        current = await _callers_frame(host, caller)
        if not current.view:
            raise BadInput("no_view", f"{current.name} has no view.", "Enter it with `swbctl`.")
        return views[current.view]
    wanted = caller.view or "" if reference is None else reference
    matches = [each for each in views.values() if wanted in (each.name, each.id)] or [
        each for each in views.values() if wanted and each.id.startswith(wanted)
    ]
    if len(matches) > 1:
        raise _ambiguous("view", wanted, [match.name for match in matches])
    if not matches:
        names = [each.name for each in views.values()]
        raise spelling.unknown("view", wanted, names, "See `swbctl view list`.")
    return matches[0]


def recovery(host: Host, reference: str) -> Recovery:
    recoveries = host.state.recoveries
    matches = [
        found for id_, found in recoveries.items() if reference and id_.startswith(reference)
    ]
    if len(matches) > 1:
        raise _ambiguous("recovery", reference, [match.id for match in matches])
    if not matches:
        raise spelling.unknown("recovery", reference, (), "See `swbctl recovery list`.")
    return matches[0]


def current_frame(host: Host, project_id: str) -> Frame:
    """Where the user last was in a project."""
    workspace = host.state.workspace(project_id)
    view = host.state.views.get(workspace.view or "")
    shown = host.state.frames.get(view.frame or "") if view else None
    if shown and shown.project == project_id:
        return shown
    own = (f for f in host.state.frames.values() if f.project == project_id)
    focused = (f for f in own if f.view == workspace.view and f.focused_at)
    return max(focused, key=lambda each: each.focused_at, default=workspace)


async def _callers_frame(host: Host, caller: Caller) -> Frame:
    if inside := _frame_inside(host, caller):
        return inside
    # A command that outlives its frame must not act on whichever is current now.
    if ended := await frames.get(host.store, caller.variables().get(FRAME_VARIABLE, "")):
        return ended
    return current_frame(host, (await project(host, caller, None)).id)


def _frame_inside(host: Host, caller: Caller) -> Frame | None:
    view = host.state.views.get(caller.view or "")
    named = view.frame if view else caller.variables().get(FRAME_VARIABLE)
    return host.state.frames.get(named or "")


def _ambiguous(kind: str, reference: str, names: list[str]) -> BadInput:
    return BadInput(
        f"ambiguous_{kind}",
        f"`{reference}` could be {' or '.join(names)}.",
        "Give the name, or more of the id.",
    )
