"""Brings tmux and the agents into line with the store, after every operation and event.

Each stage looks at how things are, not at what has just happened. So a stage that fails, or a
backend that dies between two, is put right by the next settling.
"""

import logging

from switchboard.errors import SwitchboardError
from switchboard.workflow import (
    attention,
    containers,
    counting,
    deliver,
    ending,
    foreground,
    health,
    moves,
    notes,
    observe,
    reconcile,
    recover,
    scenes,
    shells,
    tools,
    worktrees,
)
from switchboard.workflow.host import Host

log = logging.getLogger(__name__)

_RETRY = 1.0


async def _tidy(host: Host) -> None:
    counting.uncounted(host)
    for frame in [each for each in host.closed if each not in host.state.launches]:
        host.closed.remove(frame)
        host.orders.pop(frame, None)
        host.spawn(worktrees.release_closed(host, frame))


_STAGES = (
    tools.keep_served,
    reconcile.with_tmux,
    observe.unobserved,
    ending.finish_all,
    containers.tend,
    health.review,
    moves.advance_all,
    notes.offer_all,
    deliver.deliver_all,
    foreground.follow_views,
    shells.tidy,
    recover.retire,
    attention.review,
    scenes.arrange_all,
    reconcile.remove_leftovers,
    _tidy,
)


async def settle(host: Host) -> None:
    if host.leaving.is_set():
        return
    host.config.refresh()
    host.waits = {}
    for stage in _STAGES:
        try:
            await stage(host)
        except (SwitchboardError, OSError) as error:
            log.warning("%s: %s", stage.__name__, error)
            host.stir_in(_RETRY)
        except Exception:
            log.exception("%s failed", stage.__name__)
