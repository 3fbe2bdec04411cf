"""Adds and removes projects."""

import os
import time
from uuid import uuid4

from switchboard import limits
from switchboard.errors import BadInput, Blocked
from switchboard.model import names
from switchboard.model.frames import Frame, Project
from switchboard.store import projects
from switchboard.text import one_line
from switchboard.workflow import focus, orders, ownership
from switchboard.workflow.host import Host


async def add(host: Host, path: str, name: str | None, provider: str | None) -> Project:
    """Adding a folder again gives the project that it already has."""
    if provider is not None:
        orders.profile(host, provider)
    _check(path, name)
    known = next((each for each in host.state.projects.values() if each.path == path), None)
    # The name that it was given may have been taken, and have got a number.
    if known and name and one_line(name) not in (known.id, known.id.rpartition("-")[0]):
        raise BadInput(
            "project_exists",
            f"That folder is the project {known.id} already.",
            "Leave out --name, or remove the project first.",
        )
    async with host.store.transaction() as change:
        await projects.remember_folder(change, path)
        if known:
            return await projects.set_provider(change, known, provider) if provider else known
        wanted = one_line(name or os.path.basename(path)) or "root"
        name, now = names.free(wanted, host.state.projects), time.time()
        project = await change.insert(Project(name, path, provider, now))
        await change.insert(Frame(str(uuid4()), name, name, name, path, now))
    return project


async def remove(host: Host, project: Project) -> None:
    """Forgets the project and its history. Its folder is not touched."""
    own = [frame for frame in host.state.frames.values() if frame.project == project.id]
    if running := [frame.name for frame in own if frame.id in host.state.launches]:
        raise Blocked(
            "project_running",
            f"Agents are running in {', '.join(running)}.",
            "Stop them with `swbctl frame stop` first.",
        )
    if tasks := [frame.name for frame in own if frame.parent]:
        raise Blocked(
            "open_children",
            f"{project.id} has open tasks: {', '.join(tasks)}.",
            "Close them with `swbctl task close` first.",
        )
    (workspace,) = own
    async with host.store.transaction() as change:
        await focus.leave(host, change, workspace)
        await projects.delete(change, project)
    await host.store.load()
    if (view := host.state.views.get(workspace.view or "")) and not view.frame:
        await ownership.close_view(host, view)


def _check(path: str, name: str | None) -> None:
    if name is not None and "/" in limits.title(name, "name"):
        raise BadInput("bad_name", "A project's name cannot hold a slash.", "Choose another.")
    if path.encode(errors="replace").decode() != path:
        raise BadInput("bad_path", "That folder's path is not valid UTF-8.", "Rename the folder.")
