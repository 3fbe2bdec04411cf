"""Works out what each view should look like, and has tmux show it."""

from contextlib import suppress

from switchboard.model.frames import Frame
from switchboard.model.payloads import TurnState, Way
from switchboard.model.recoveries import Cause
from switchboard.model.views import Mode, View
from switchboard.store import recoveries
from switchboard.terminal.commands import Command
from switchboard.terminal.control import Refused
from switchboard.terminal.display import Scene, Stage
from switchboard.workflow import foreground, wording
from switchboard.workflow.host import Host

_LOOK = "NO_COLOR", "COLORFGBG", "LANG", "LC_ALL", "LC_CTYPE"


def look(host: Host, view: str) -> tuple[str, ...]:
    """What the navigator needs to know of the user's terminal."""
    visitor = host.visitors.get(view)
    return tuple(f"{name}={visitor.get(name, '')}" for name in _LOOK) if visitor else ()


def scene(host: Host, view: View) -> Scene:
    frame = host.state.frames.get(view.frame or "")
    launch = host.state.launches.get(frame.id) if frame else None
    pane, fenced = None, False
    if frame and view.shell and frame.checkout in host.shells:
        pane = host.shells[frame.checkout].id
    elif frame and launch and not launch.stopping and (pane := host.pane_of(launch)):
        fenced = is_fenced(host, frame)
    width = host.config.last_good.view.sidebar_width if view.mode is Mode.NAVIGATOR else 0
    text = "" if pane else wording.placeholder(host, frame)
    colour = not host.visitors.get(view.id, {}).get("NO_COLOR")
    return Scene(
        Stage(pane, text, fenced, width, look(host, view.id)),
        wording.status_line(host, view, frame, colour),
        wording.title(host, frame),
    )


def is_fenced(host: Host, frame: Frame) -> bool:
    turn = host.state.turn_under_way(frame.id)
    pasted = turn and turn.way is Way.PASTE and turn.state is TurnState.SUBMITTED
    return bool(pasted or foreground.obstacle(host, frame))


async def arrange(host: Host, only: str | None, *then: Command) -> None:
    """Show one view as it should be, and run `then` in the same command list."""
    if view := host.state.views.get(only or ""):
        await host.display.show(view.id, scene(host, view), *then)
    elif then:
        await host.tmux.run(*then)


async def arrange_all(host: Host) -> None:
    if not host.tmux.connected:
        return
    wanted = {view.id: scene(host, view) for view in host.state.views.values()}
    with suppress(Refused):  # the view at fault is found below
        await host.display.reword(wanted)
    for view in list(host.state.views.values()):
        failed = host.state.recovery(Cause.CANNOT_SHOW, view.id)
        try:
            await host.display.show(view.id, wanted[view.id])
        except Refused as refusal:
            await _cannot_show(host, view, refusal, again=failed is not None)
            continue
        host.unshown.discard(view.id)
        if failed:
            async with host.store.transaction() as change:
                await recoveries.resolve(change, failed)
    if pause := host.display.retry_in:
        host.display.retry_in = None
        host.stir_in(pause)


async def _cannot_show(host: Host, view: View, refusal: Refused, *, again: bool) -> None:
    if view.id not in host.unshown:  # mostly a pane has just died, which is about to be heard of
        host.unshown.add(view.id)
        host.tmux_doubted = True
        host.stir_in(0.1)
    elif not again:
        async with host.store.transaction() as change:
            await recoveries.add(
                *(change, Cause.CANNOT_SHOW, view.id, view.frame),
                f"The view {view.name} cannot be arranged. {refusal.message}",
                "Its agents are still running. Run this recovery to build the view anew.",
            )
