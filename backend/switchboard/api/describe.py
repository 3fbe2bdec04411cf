"""Turns the live state into what clients are told."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import asdict

from switchboard.api import wire
from switchboard.model.frames import Badge, Frame, Project
from switchboard.model.recoveries import Cause, Recovery
from switchboard.model.transitions import Transition
from switchboard.model.views import View
from switchboard.store import frames, payloads
from switchboard.workflow import badges, foreground, orders
from switchboard.workflow.claim import Claim
from switchboard.workflow.host import Host

_URGENCY = {badge: rank for rank, badge in enumerate(Badge)}
_OWN_CURSOR = "A client has tmux's active-pane flag, so its cursor is not the view's."


def status(host: Host) -> wire.Status:
    described = [frame(host, each) for each in host.state.tree()]
    by_view: dict[str | None, list[Badge]] = {}
    by_project: dict[str, list[Badge]] = {}
    for each in described:
        by_view.setdefault(each.view, []).append(each.status)
        by_project.setdefault(each.project, []).append(each.status)
    state, fault = host.state, host.config.fault
    return wire.Status(
        host=host.name,
        views=[_view(host, each, by_view.get(each.id, ())) for each in state.views.values()],
        projects=[_project(host, each, by_project[each.id]) for each in state.projects.values()],
        frames=described,
        recoveries=[recovery(host, each) for each in state.recoveries.values()],
        config_error=str(fault) if fault else None,
    )


def project(host: Host, seen: Project) -> wire.ProjectInfo:
    own = (each for each in host.state.frames.values() if each.project == seen.id)
    return _project(host, seen, (badges.badge(host, each) for each in own))


def view(host: Host, seen: View) -> wire.ViewInfo:
    own = (each for each in host.state.frames.values() if each.view == seen.id)
    now = host.state.views.get(seen.id, seen)
    return _view(host, now, (badges.badge(host, each) for each in own))


def frame(host: Host, seen: Frame) -> wire.FrameInfo:
    state = host.state
    now = state.frames.get(seen.id, seen)
    launch, holder = state.launches.get(now.id), state.foreground(now.checkout)
    prepared, is_open = state.prepared(now.id), now.id in state.frames
    return wire.FrameInfo(
        id=now.id,
        name=now.name,
        project=now.project,
        title=now.title,
        kind=now.kind,
        parent=now.parent,
        state=now.state,
        outcome=now.outcome,
        status=badges.badge(host, now) if is_open else Badge.STOPPED,
        provider=orders.profile_name(host, now.project, now),
        session=now.session.uuid if now.session else None,
        pid=launch.pid if launch else None,
        checkout=now.checkout,
        view=now.view,
        unread=now.unread and is_open,
        archived=now.archived,
        suspended=now.suspended,
        health=now.health,
        host=host.name,
        depth=now.depth,
        since=host.badges[now.id][1] if now.id in host.badges else now.closed_at or now.created_at,
        line=badges.line(host, now),
        notice=badges.notice(host, now),
        attention=now.id in host.calling,
        foreground=bool(holder and holder.id == now.id),
        fenced=bool(launch and foreground.obstacle(host, now)),
        transition=transition(prepared) if prepared else None,
        queued=len(state.waiting(now.id)),
        result=now.child_result,
        changes=host.changes.get(now.checkout) if is_open else None,
        worktree=now.branch is not None,
        background=now.background,
        read_only=now.read_only,
        cut_off=now.cut_off,
        usage=now.usage,
        container=now.container,
        created_at=now.created_at,
        closed_at=now.closed_at,
    )


async def detail(host: Host, seen: Frame, warning: str | None = None) -> wire.FrameDetail:
    brief = await payloads.brief_of(host.store, seen.id)
    handoff = await payloads.handoff_of(host.store, seen.id)
    earlier = await frames.earlier_sessions(host.store, seen)
    now = await frames.get(host.store, seen.id) or seen
    common: dict[str, Any] = asdict(frame(host, now))
    return wire.FrameDetail(
        **common,
        brief=brief.text if brief else None,
        summary=handoff.text if handoff else None,
        next_action=handoff.note if handoff else None,
        earlier_sessions=tuple(earlier),
        warning=warning,
    )


def transition(move: Transition) -> wire.TransitionInfo:
    return wire.TransitionInfo(
        kind=move.kind,
        state=move.state,
        source=move.source,
        target=move.target,
        held=move.hold is not None,
    )


def recovery(host: Host, seen: Recovery) -> wire.RecoveryInfo:
    about = host.state.frames.get(seen.frame or "")
    return wire.RecoveryInfo(
        id=seen.id,
        kind=seen.kind,
        frame=seen.frame,
        view=seen.subject if seen.cause is Cause.CANNOT_SHOW else about.view if about else None,
        message=seen.message,
        remedy=seen.remedy,
        host=host.name,
        cause=seen.cause,
    )


def claim(made: Claim) -> wire.ClaimInfo:
    if not (payload := made.payload):
        return wire.ClaimInfo(kind=None, instructions=made.instructions)
    return wire.ClaimInfo(
        kind=payload.kind,
        sender=made.sender,
        text=payload.text,
        note=payload.note,
        instructions=made.instructions,
        repeated=made.repeated,
    )


def _project(host: Host, seen: Project, among: Iterable[Badge]) -> wire.ProjectInfo:
    return wire.ProjectInfo(
        id=seen.id,
        name=seen.id,
        path=seen.path,
        provider=orders.profile_name(host, seen.id),
        host=host.name,
        status=_most_urgent(among),
    )


def _view(host: Host, seen: View, among: Iterable[Badge]) -> wire.ViewInfo:
    clients = host.clients_of(seen.id)
    return wire.ViewInfo(
        id=seen.id,
        name=seen.name,
        host=host.name,
        mode=seen.mode,
        frame=seen.frame,
        status=_most_urgent(among),
        revision=seen.revision,
        clients=len(clients),
        shell=seen.shell,
        degraded=_OWN_CURSOR if any(client.own_cursor for client in clients) else None,
    )


def _most_urgent(among: Iterable[Badge]) -> Badge:
    return min(among, key=_URGENCY.__getitem__, default=Badge.STOPPED)
