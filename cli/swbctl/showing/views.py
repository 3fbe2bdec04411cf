"""Projects and views, for people."""

import shlex
from collections.abc import Iterator

from swbctl.phrases import folder
from swbctl.showing.frames import badge
from swbctl.showing.layout import paint, table
from switchboard.api.client import Client
from switchboard.api.requests.backend import GetStatus
from switchboard.api.wire import FrameInfo, ProjectInfo, ViewInfo


def projects(found: list[ProjectInfo], _: Client) -> list[str]:
    rows = ([each.name, badge(each.status), each.provider, folder(each.path)] for each in found)
    empty = "No projects yet. In a project's folder, run `swbctl start`."
    return table(rows, ("PROJECT", "STATUS", "AGENT", "FOLDER"), empty)


def folders(found: list[str], _: Client) -> list[str]:
    return table(([path] for path in found), empty="No folder has been a project yet.")


def views(found: list[ViewInfo], client: Client) -> list[str]:
    return view_table(found, client.call(GetStatus()).frames) or ["No views yet."]


def view_table(found: list[ViewInfo], frames: list[FrameInfo]) -> list[str]:
    names = {frame.id: frame.name for frame in frames}
    hosts = len({view.host for view in found}) > 1
    rows = (
        [
            view.host if hosts else "",
            view.name,
            view.mode,
            str(view.clients),
            names.get(view.frame or "", ""),
            view.degraded or "",
        ]
        for view in found
    )
    return table(rows, ("HOST", "VIEW", "MODE", "CLIENTS", "SHOWS", "NOTE"))


def focused(view: ViewInfo, client: Client) -> Iterator[str]:
    frames = client.call(GetStatus()).frames
    shown = next((f"{f.name} ({f.status})" for f in frames if f.id == view.frame), "no frame")
    yield paint(f"View {view.name} shows {shown}.")


def entered(view: ViewInfo, client: Client) -> Iterator[str]:
    yield from focused(view, client)
    host = ["--host", client.host] if client.host else []
    command = shlex.join(["swbctl", "view", "attach", "--view", view.name, *host])
    yield paint(f"To see it, run `{command}` in a terminal.")
