"""Finds control turns that the last backend recorded, and certainly never sent."""

from contextlib import suppress

from switchboard.errors import SwitchboardError
from switchboard.model.payloads import TurnState, Way
from switchboard.store import payloads
from switchboard.terminal import panes
from switchboard.workflow.host import Host


async def renew_turns(host: Host) -> None:
    """A paste marks its pane in the same command list. A wake-up leaves no such proof."""
    for turn in list(host.state.control_turns.values()):
        launch = host.state.launch(turn.launch or "")
        if not launch or turn.state is not TurnState.SUBMITTED or turn.way is not Way.PASTE:
            continue
        with suppress(SwitchboardError):
            same = await host.tmux.connect() and host.tmux.generation == launch.generation
            if same and await panes.last_submitted(host.tmux, launch.pane) != turn.id:
                async with host.store.transaction() as change:
                    await payloads.renew_turn(change, host.state.payloads[turn.payload])
