"""Who may write to a checkout."""

from switchboard.errors import Blocked
from switchboard.model.activity import Command, Pulse
from switchboard.model.frames import Frame
from switchboard.store import contexts, launches
from switchboard.store.database import Transaction
from switchboard.workflow.host import Host

_ACTIVE = Pulse.BUSY, Pulse.WAITING, Pulse.UNKNOWN


def mid_turn(host: Host, frame: Frame) -> bool:
    launch = host.state.launches.get(frame.id)
    if not launch:
        return False
    active = launch.activity.running or launch.activity.pulse in _ACTIVE
    return active or host.state.turn_under_way(frame.id) is not None


def unconfirmed(host: Host, frame: Frame) -> list[Command]:
    """The frame's background commands that nobody has accepted."""
    launch = host.state.launches.get(frame.id)
    if not launch or frame.read_only:
        return []
    return [each for each in launch.activity.background if each.id not in launch.confirmed]


def may_write(host: Host, frame: Frame) -> bool:
    return not frame.read_only and (mid_turn(host, frame) or bool(unconfirmed(host, frame)))


def rival(host: Host, frame: Frame) -> Frame | None:
    """The other frame that holds this one's foreground, if that may be writing."""
    holder = host.state.foreground(frame.checkout)
    return holder if holder and holder.id != frame.id and may_write(host, holder) else None


def obstacle(host: Host, frame: Frame) -> Frame | None:
    """The rival, unless the question does not arise or has a standing answer."""
    holder = None if frame.read_only or frame.shares_checkout else rival(host, frame)
    return holder if holder and not holder.shares_checkout else None


def doing(host: Host, frame: Frame) -> str:
    """What makes the frame a writer, in words that follow its name."""
    if commands := [] if mid_turn(host, frame) else unconfirmed(host, frame):
        return f"is still running {', '.join(f'`{each.text}`' for each in commands)}"
    return "is still working"


def blocked(host: Host, holder: Frame) -> Blocked:
    return Blocked(
        "checkout_busy",
        f"{holder.name} {doing(host, holder)} in this checkout, and cannot be kept from writing.",
        "Wait for it, or go ahead with --confirm.",
    )


async def take(host: Host, change: Transaction, frame: Frame, *, confirm: bool = False) -> None:
    """Make `frame` the foreground, unless a rival keeps it. `confirm` overrides the rival."""
    context = host.state.contexts.get(frame.checkout)
    if frame.read_only or (context and context.foreground == frame.id):
        return
    if holder := rival(host, frame):
        if not confirm:
            return
        await accept_commands(host, change, holder)
    await contexts.give(change, frame, context)


async def accept_commands(host: Host, change: Transaction, frame: Frame) -> None:
    if unconfirmed(host, frame):
        await launches.confirm(change, host.state.launches[frame.id])


async def follow_views(host: Host) -> None:
    """A shown frame gets its foreground as soon as the holder is idle."""
    for view in list(host.state.views.values()):
        frame = host.state.frames.get(view.frame or "")
        if not frame or frame.read_only or rival(host, frame):
            continue
        holder = host.state.foreground(frame.checkout)
        if holder and holder.id == frame.id:
            continue
        # Of two frames that are both shown, it goes to the one that works or was chosen last.
        contested = holder and holder.focused_at >= frame.focused_at
        if not (holder and contested and host.state.showing(holder.id)) or may_write(host, frame):
            async with host.store.transaction(durable=False) as change:
                await take(host, change, frame)
