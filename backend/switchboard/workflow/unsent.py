"""Sees to the control turns that the last backend recorded, and may not have sent."""

from contextlib import suppress

from switchboard.errors import SwitchboardError
from switchboard.model.launches import Launch
from switchboard.model.payloads import ControlTurn, TurnState, Way
from switchboard.store import payloads
from switchboard.terminal import panes
from switchboard.workflow.host import Host


async def renew_turns(host: Host) -> None:
    """A paste marks its pane in the same command list. A waiter ignores a repeat.

    A provider's own queue has neither, so a turn that was meant for one may end as uncertain.
    """
    for turn in list(host.state.control_turns.values()):
        launch = host.state.launch(turn.launch or "")
        if not launch or turn.state is not TurnState.SUBMITTED:
            continue
        if turn.way is Way.WAKE:
            host.processes[launch.frame].link.folder.wake(turn.id)
        elif turn.way is Way.PASTE:
            with suppress(SwitchboardError):
                await _renew_unless_pasted(host, launch, turn)


async def _renew_unless_pasted(host: Host, launch: Launch, turn: ControlTurn) -> None:
    same = await host.tmux.connect() and host.tmux.generation == launch.generation
    if same and await panes.last_submitted(host.tmux, launch.pane) != turn.id:
        async with host.store.transaction() as change:
            await payloads.renew_turn(change, host.state.payloads[turn.payload])
