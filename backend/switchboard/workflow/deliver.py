"""Control turns: makes an idle agent ask for what waits for it, once, and never over a draft."""

import time

from switchboard import processes
from switchboard.model.activity import Pulse
from switchboard.model.frames import Frame
from switchboard.model.launches import Launch
from switchboard.model.payloads import SENTENCE, ControlTurn, PayloadKind, TurnState, Way
from switchboard.providers.base import Box
from switchboard.providers.table import PROVIDERS
from switchboard.store import payloads
from switchboard.terminal import panes
from switchboard.terminal.control import Refused
from switchboard.workflow import consequences, foreground, orders, scenes, visiting
from switchboard.workflow.host import Host, Wait

_PASTE_LIMIT = 5.0
_LAUNCH_LIMIT = 20.0
_NEXT_LOOK = 1.0  # nothing tells when a draft has been cleared


def takes_control_turns(host: Host, frame: Frame) -> bool:
    name = orders.profile_name(host, frame.project, frame)
    provider = PROVIDERS[frame.recipe.kind] if frame.recipe else orders.profile(host, name)[1]
    return provider.takes_control_turns


async def box(host: Host, frame: Frame, *, fence: bool = False) -> Box:
    launch = host.state.launches.get(frame.id)
    if not (launch and launch.capability and host.tmux.connected and host.pane_of(launch)):
        return Box.UNKNOWN
    try:
        capture = await panes.capture(host.tmux, launch.pane, fence=fence)
    except Refused:
        return Box.UNKNOWN
    return PROVIDERS[launch.kind].box(launch, frame.session, capture) if capture else Box.UNKNOWN


async def deliver_all(host: Host) -> None:
    expecting = {payload.frame for payload in host.state.payloads.values()}
    for frame_id, process in list(host.processes.items()):
        frame, launch = host.state.frames.get(frame_id), host.state.launches[frame_id]
        if not frame or launch.stopping or (frame_id not in expecting and process.context == ""):
            continue
        turn = host.state.next_turn(frame_id)
        if turn and turn.state is TurnState.SUBMITTED:
            await _watch(host, frame, launch, turn)
        elif turn and turn.state is TurnState.PENDING and (wait := await _try(host, frame, turn)):
            host.waits.setdefault(frame_id, wait)
        _set_context(host, launch, _goes_with_next_prompt(host, frame))


async def _try(host: Host, frame: Frame, turn: ControlTurn) -> Wait | None:
    launch = host.state.launches[frame.id]
    provider, folder = PROVIDERS[launch.kind], host.processes[frame.id].link.folder
    if wait := await _reason_to_wait(host, frame, launch, turn):
        return wait
    if await _empty_and_fenced(host, frame):
        await _record(host, frame, launch, turn, Way.PASTE)
        await scenes.arrange(host, frame.view, panes.submitting(launch.pane, SENTENCE, turn.id))
    elif provider.can_wake(launch, frame.session, folder) and frame.recipe:
        await _record(host, frame, launch, turn, Way.WAKE)
        order = host.orders.get(frame.id)
        variables = orders.variables(order) if order else processes.environment(launch.pid)
        host.spawn(
            provider.wake(turn.id, frame.recipe.command[0], frame.session, folder, variables)
        )
    else:
        host.stir_in(_NEXT_LOOK)
        return Wait("its input box is not empty")
    host.stir_in(_PASTE_LIMIT)
    return None


async def _reason_to_wait(
    host: Host, frame: Frame, launch: Launch, turn: ControlTurn
) -> Wait | None:
    pulse = launch.activity.pulse
    if not host.pane_of(launch):
        return Wait("the agent's pane cannot be found")
    if pulse in (Pulse.WAITING, Pulse.DIALOG):
        return Wait("the agent is asking a question")
    if not launch.activity.idle or launch.expected_session or not host.tmux.connected:
        return Wait("the agent is starting" if pulse is Pulse.STARTING else "the agent is busy")
    if host.processes[frame.id].link.folder.gated:  # it looks idle, but has no tools yet
        # Once a hook has been heard, the gate is sure to open.
        if left := launch.left_to_connect(time.time()):
            host.stir_in(left)
        if left or launch.activity.pid:
            return Wait("the agent is starting")
    if not PROVIDERS[launch.kind].takes_control_turns or host.state.prepared(frame.id):
        return Wait("a move comes first")
    if holder := foreground.obstacle(host, frame):
        reason = f"{holder.name} {foreground.doing(host, holder)} in this checkout"
        return Wait(reason, on_person=not foreground.mid_turn(host, holder))
    moved = host.state.payloads[turn.payload].transition
    if moved and foreground.unconfirmed(host, frame):
        return Wait(f"it {foreground.doing(host, frame)}", on_person=True)
    # Whoever types in this checkout keeps it. A frame that a move is about to show has no typist.
    holder = None if frame.read_only else host.state.foreground(frame.checkout)
    for typed_in in {frame.id: frame, **({holder.id: holder} if holder else {})}.values():
        if _is_shown(host, typed_in) and await visiting.last_key(host, typed_in):
            return Wait("you are typing")
    return None


def _is_shown(host: Host, frame: Frame) -> bool:
    launch = host.state.launches.get(frame.id)
    return bool(launch and (pane := host.pane_of(launch)) and host.display.is_showing(pane))


async def _empty_and_fenced(host: Host, frame: Frame) -> bool:
    if await box(host, frame) is not Box.EMPTY:
        return False
    if not frame.view or not _is_shown(host, frame):
        return True  # in holding, its input is off already
    host.display.doubt(frame.view)  # so that the fence is lifted if nothing comes of this
    return await box(host, frame, fence=True) is Box.EMPTY


async def _record(host: Host, frame: Frame, launch: Launch, turn: ControlTurn, way: Way) -> None:
    _set_context(host, launch, False)
    async with host.store.transaction() as change:
        await foreground.take(host, change, frame)
        await payloads.submit(change, turn, way, launch.id)


async def _watch(host: Host, frame: Frame, launch: Launch, turn: ControlTurn) -> None:
    limits = {Way.PASTE: _PASTE_LIMIT, Way.WAKE: PROVIDERS[launch.kind].wake_limit}
    since = turn.submitted_at or 0.0
    if turn.way is not Way.PASTE:  # these two wait for as long as the agent is occupied
        if not launch.activity.idle:
            return
        since = max(since, launch.activity.pulse_since)
    left = limits.get(turn.way or Way.LAUNCH, _LAUNCH_LIMIT) - abs(time.time() - since)
    if left > 0:
        host.stir_in(left)
        return
    async with host.store.transaction() as change:
        await consequences.uncertain(
            change, frame, turn, "was asked to claim a message, and has not"
        )


def _goes_with_next_prompt(host: Host, frame: Frame) -> bool:
    """A queued prompt has a turn of its own, unless that has gone astray."""
    if host.state.turn_under_way(frame.id):
        return False
    return any(
        payload.kind is not PayloadKind.PROMPT or not host.state.is_pending(payload)
        for payload in host.state.waiting(frame.id)
    )


def _set_context(host: Host, launch: Launch, waiting: bool) -> None:
    process = host.processes[launch.frame]
    text = PROVIDERS[launch.kind].prompt_context(SENTENCE) if waiting else ""
    if text != process.context:
        process.link.folder.set_context(text)
        process.context = text
