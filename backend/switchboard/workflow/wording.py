"""The text that Switchboard itself puts in a view: its status line, title and placeholder."""

import time

from switchboard import charset
from switchboard.config.keys import Action, label
from switchboard.model.frames import Badge, Frame
from switchboard.model.hosts import HOST_VARIABLE
from switchboard.model.marks import GLYPHS
from switchboard.model.views import View
from switchboard.terminal.commands import plain
from switchboard.text import one_line, printable
from switchboard.workflow import attention, badges, foreground, orders
from switchboard.workflow.host import Host

_COLOURS = {Badge.NEEDS_INPUT: "yellow", Badge.WORKING: "cyan", Badge.READY: "green"}


def status_line(host: Host, view: View, frame: Frame | None, colour: bool) -> str:
    def styled(text: str, style: str, hue: str | None = None) -> str:
        hued = f",fg={hue}" if hue and colour else ""
        return f"#[{style}{hued}]{plain(text)}#[default]"

    urgent = "fg=black,bg=yellow" if colour else "reverse"  # it can be read on any background

    visitor = host.visitors.get(view.id, {})
    drawable = str if charset.takes_unicode(visitor) else charset.in_ascii
    if alert := _alert(host, view, frame):
        return drawable(styled(f" {one_line(alert, 400)} ", urgent))
    left = right = ""
    if frame:
        badge = badges.badge(host, frame)
        *above, here = (one_line(each.title, 40) for each in host.state.lineage(frame))
        left = f" {styled(GLYPHS[badge], 'none', _COLOURS.get(badge))} "
        left += styled("".join(f"{each} › " for each in above), "bold")
        left += f"#[list=focus]{styled(here[:12], 'bold')}#[list=on]{styled(here[12:], 'bold')}"
        left += styled(f"  {_aside(host, view, frame)}", "none")
    if count := len(host.state.recoveries):
        right += styled(f" {count} to recover ({_key(host, Action.SIDEBAR)}) ", "bold", "red")
    if calls := attention.calls(host, view.frame):
        count_and_key = f"{len(calls)} waiting ({_key(host, Action.ATTENTION)})"
        if calls[0].badge is Badge.NEEDS_INPUT:
            waiting = styled(f" {GLYPHS[Badge.NEEDS_INPUT]} {count_and_key} ", urgent)
        else:
            waiting = styled(f" {GLYPHS[Badge.READY]} {count_and_key} ", "bold", "green")
        right += f"#[range=right]{waiting}#[norange]"
    if name := visitor.get(HOST_VARIABLE):
        right += styled(f" @{one_line(name, 24)} ({_key(host, Action.DETACH)} leaves) ", "bold")
    keys = f"#[range=left]{styled(f' {_key(host, Action.HELP)} keys ', 'dim')}#[norange]"
    # For want of room tmux cuts a list first, down to its focus.
    return drawable(f"#[list=on align=left]{left}#[nolist align=right]{right or keys}")


def title(host: Host, frame: Frame | None) -> str:
    count = f"({waiting}) " if (waiting := len(attention.calls(host))) else ""
    return f"{count}{one_line(frame.title, 80)} - Switchboard" if frame else f"{count}Switchboard"


def placeholder(host: Host, frame: Frame | None) -> str:
    if not frame:
        lines = ["This view shows no frame.", "", f"{_key(host, Action.SEARCH)} finds one."]
    elif host.state.push_making(frame.id):
        lines = [frame.title, "", "It starts when its parent's turn ends."]
    else:
        verb = "resume" if frame.session and frame.session.used else "start"
        program = orders.profile_name(host, frame.project, frame)
        lines = [
            frame.title,
            frame.checkout,
            "",
            f"No agent is running. Press n to {verb} {program}.",
        ]
        if frame.last_words:
            lines += ["", *frame.last_words.split("\n")]
    return "".join(f"  {printable(line)}\n" for line in lines)


def _alert(host: Host, view: View, frame: Frame | None) -> str | None:
    """What takes the whole line."""
    text, until = host.notices.get(view.id, ("", 0.0))
    if (left := until - time.monotonic()) > 0:
        host.stir_in(left)
        return text
    running = frame and not view.shell and frame.id in host.state.launches
    if frame and running and (holder := foreground.obstacle(host, frame)):
        return (
            f"{_key(host, Action.GO_ON)} takes over anyway: {one_line(holder.title, 30)}"
            f" {foreground.doing(host, holder)} here, and cannot be stopped from writing."
        )
    return None


def _aside(host: Host, view: View, frame: Frame) -> str:
    if view.shell:
        return f"shell ({_key(host, Action.SHELL)} hides it)"
    if notice := badges.notice(host, frame):
        asks = badges.badge(host, frame) is Badge.NEEDS_INPUT
        return f"{notice} ({_key(host, Action.GO_ON)} continues)" if asks else notice
    if (result := frame.child_result) and result.unread:
        return f"Result from {one_line(result.title, 40)} ({_key(host, Action.RESULT)})"
    if any(client.own_cursor for client in host.clients_of(view.id)):
        return "Degraded: a client has tmux's active-pane flag"
    return ""


def _key(host: Host, action: Action) -> str:
    return label(host.config.last_good.key(action))
