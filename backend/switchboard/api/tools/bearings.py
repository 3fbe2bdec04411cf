"""The tools with which an agent learns where it is."""

from switchboard.api import describe
from switchboard.api.tools.table import Arguments, tool
from switchboard.errors import Blocked
from switchboard.model.frames import Frame
from switchboard.model.views import Mode
from switchboard.workflow import badges, lookup, ownership, search
from switchboard.workflow.host import Host, operation


class Querying(Arguments, frozen=True):
    query: str | None = None


class Choosing(Arguments, frozen=True):
    mode: Mode


@tool
async def transition_status(host: Host, frame: Frame, given: Arguments) -> object:
    """Say what move you have prepared, and what waits to be claimed."""
    prepared = host.state.prepared(frame.id)
    return {
        "transition": prepared and describe.transition(prepared),
        "waiting": [payload.kind for payload in host.state.waiting(frame.id)],
        "notice": badges.notice(host, frame),
    }


@tool
async def switchboard_current(host: Host, frame: Frame, given: Arguments) -> object:
    """Describe this frame, its ancestors from the workspace down, and its open children."""

    def outline(each: Frame) -> dict[str, object]:
        described = describe.frame(host, each)
        fields = "id", "name", "title", "kind", "state", "status", "provider", "checkout"
        return {name: getattr(described, name) for name in (*fields, "background")}

    return {
        "frame": outline(frame),
        "lineage": [outline(each) for each in host.state.lineage(frame)[:-1]],
        "children": [outline(each) for each in host.state.children(frame)],
    }


@tool
async def switchboard_history(host: Host, frame: Frame, given: Querying) -> object:
    """List this project's earlier tasks with their handoffs, or search them for some words."""
    return await search.history(host, frame.project, given.query)


@tool
async def switchboard_mode(host: Host, frame: Frame, given: Choosing) -> object:
    """Show the user's view with its sidebar (navigator) or without it (direct)."""
    async with operation(host):
        if not (view := host.state.views.get(lookup.still_open(host, frame).view or "")):
            raise Blocked("no_view", "This frame is in no view.", "Carry on without.")
        await ownership.set_mode(host, view, given.mode)
    return {"mode": given.mode}
