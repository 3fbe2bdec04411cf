"""Holds the store against tmux and the invariants."""

import os
from collections import Counter
from collections.abc import Iterator

from switchboard import processes
from switchboard.model.frames import FrameState
from switchboard.model.payloads import PayloadKind, PayloadState
from switchboard.model.state import State
from switchboard.model.transitions import TransitionState
from switchboard.model.views import Mode
from switchboard.terminal import panes
from switchboard.terminal.panes import Pane, Role
from switchboard.workflow import ending, scenes
from switchboard.workflow.host import Host


async def problems(host: Host) -> list[str]:
    """Called outside the lock."""
    async with host.lock:
        host.tmux_doubted = True
        await host.settle()
        return await _problems(host)


async def _problems(host: Host) -> list[str]:
    found = await panes.survey(host.tmux) if host.tmux.connected else []
    return [
        *await host.store.faults(),
        *_of_frames(host.state),
        *_of_moves(host.state),
        *_of_launches(host, found),
        *(_of_views(host, found) if found else ()),
    ]


def _of_frames(state: State) -> Iterator[str]:
    handoffs = {p.sender for p in state.payloads.values() if p.kind is PayloadKind.HANDOFF}
    for frame in state.frames.values():
        if frame.parent and frame.parent not in state.frames:
            yield f"{frame.name} is open under a closed parent."
        if frame.state is FrameState.CLOSING and frame.id not in handoffs:
            yield f"{frame.name} is closing, with no handoff on its way."
    for view in state.views.values():
        shown = state.frames.get(view.frame or "")
        if view.frame and not (shown and shown.view == view.id):
            yield f"The view {view.name} shows a frame that is closed or not its own."
    for context in state.contexts.values():
        holder = state.frames.get(context.foreground or "")
        if context.foreground and not (holder and holder.checkout == context.id):
            yield f"The foreground of {context.id} is closed or works elsewhere."


def _of_moves(state: State) -> Iterator[str]:
    for move in state.transitions.values():
        payload = state.payload_of(move)
        if move.state is TransitionState.EXECUTING or move.target not in state.frames:
            yield f"The {move.kind} {move.id} is stuck {move.state}."
        elif move.state is TransitionState.AWAITING_CLAIM and not payload:
            yield f"The {move.kind} {move.id} awaits the claim of a payload that is gone."
    for payload in state.payloads.values():
        move_ = state.transitions.get(payload.transition or "")
        prepared = bool(move_ and move_.state is TransitionState.PREPARED)
        if payload.frame not in state.frames or (payload.state is PayloadState.HELD) != prepared:
            yield f"The {payload.kind} {payload.id} can never be claimed, or could be too soon."
    for turn in state.control_turns.values():
        if turn.payload not in state.payloads:
            yield f"The control turn {turn.id} has no payload."
        elif turn.under_way and not state.launch(turn.launch or ""):
            yield f"The control turn {turn.id} is under way in an agent that has gone."


def _of_launches(host: Host, found: list[Pane]) -> Iterator[str]:
    counts = Counter(pane.launch for pane in found if pane.role == Role.AGENT)
    for launch in host.state.launches.values():
        if ending.must_end(host, launch) or processes.birth(launch.pid) != launch.birth:
            counts.pop(launch.id, None)  # it is ending at this moment
        elif (count := counts.pop(launch.id, 0)) != 1:
            yield f"The launch {launch.id} has {count} panes."
        elif launch.frame not in host.state.frames:
            yield f"The agent of the closed frame {launch.frame} is still running."
        elif not os.path.isdir(host.processes[launch.frame].link.folder.events):
            yield f"The journal of the launch {launch.id} is gone."
    for launch_id in counts:
        yield f"A pane runs {launch_id}, which is no live launch."
    for pane in found:
        if pane.held and pane.launch and not pane.input_off:
            yield f"The pane {pane.id} takes input in holding."
        if not pane.held and pane.view not in host.state.views:
            yield f"The pane {pane.id} is in a session that is no view."


def _of_views(host: Host, found: list[Pane]) -> Iterator[str]:
    for view in host.state.views.values():
        stage = scenes.scene(host, view).stage
        own = [pane for pane in found if pane.view == view.id]
        slots = [pane for pane in own if pane.role != Role.SIDEBAR]
        if len(slots) != 1:
            yield f"The view {view.name} has {len(slots)} panes besides its sidebar."
        elif slots[0].id != stage.pane if stage.pane else slots[0].role != Role.PLACEHOLDER:
            yield f"The view {view.name} shows the wrong pane."
        elif slots[0].input_off != stage.fenced:
            yield f"The view {view.name} is wrongly {'fenced' if slots[0].input_off else 'open'}."
        if len(own) - len(slots) != (view.mode is Mode.NAVIGATOR):
            yield f"The view {view.name} has {len(own) - len(slots)} sidebars in {view.mode} mode."
