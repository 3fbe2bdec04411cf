"""The commands that open, size, close and select a view's sidebar. Each keeps the user's zoom."""

from switchboard import charset
from switchboard.terminal.commands import Command, line
from switchboard.terminal.keys import SEARCH_KEY
from switchboard.terminal.options import when_reshaped
from switchboard.terminal.panes import Role
from switchboard.terminal.windows import Window

LEAST_WINDOW = 8
_LEAST_BESIDE = 70  # in a narrower window, whichever pane has the cursor fills it
_NEW_SIZE = "client-resized", "client-session-changed"


def opening(window: Window, command: list[str], width: int, look: tuple[str, ...]) -> list[Command]:
    assert window.slot
    run = (*(word for variable in look for word in ("-e", variable)), "--", *command)
    unicode = charset.takes_unicode(dict(variable.split("=", 1) for variable in look))
    lines = ("-u", "pane-border-lines") if unicode else ("pane-border-lines", "simple")
    border: Command = "set-option", "-w", "-t", window.target, *lines
    if window.sidebar:
        return [("respawn-pane", "-k", "-t", window.sidebar.id, *run), border]
    size = _width(window, width)
    return [
        ("split-window", "-h", "-b", "-l", size, "-t", window.slot.id, "-c", "/", *run),
        ("set-option", "-p", "-t", window.target, "@swb_role", Role.SIDEBAR),
        ("select-pane", "-t", window.slot.id),
        *[("resize-pane", "-Z", "-t", window.slot.id)] * window.was_zoomed,
        _mark(window, "narrow", False),
        border,
    ]


def closing(window: Window) -> list[Command]:
    assert window.sidebar
    by_user = window.zoomed and not window.narrow and not window.sidebar.active
    return [_mark(window, "zoom", by_user), ("kill-pane", "-t", window.sidebar.id)]


def fitting(window: Window, width: int) -> list[Command]:
    """Nothing, unless the window's shape has changed: a width that the user dragged stays."""
    if window.fitted and window.sidebar_width == width:
        return []
    commands: list[Command] = []
    if window.sidebar and window.slot:
        by_user = window.zoomed and not window.narrow
        narrow = window.width < _LEAST_BESIDE and not by_user
        columns = _width(window, width)
        # Resizing unzooms, and the user may have zoomed since the window was looked at.
        resize = window.zoomed or window.sidebar.size.columns != columns
        commands = [
            *[("resize-pane", "-t", window.sidebar.id, "-x", columns)] * resize,
            *[("select-pane", "-t", window.slot.id)] * (narrow and not window.narrow),
            *[("resize-pane", "-Z", "-t", window.target)] * (narrow or by_user),
            _mark(window, "narrow", narrow),
        ]
    shape = "set-option", "-w", "-t", window.target, "@swb_shape", window.shape  # as it was seen
    return [*commands, *_keeping(window, width), _mark(window, "width", width), shape]


def selecting(window: Window, *, sidebar: bool, search: bool = False) -> list[Command]:
    """Move the cursor. A zoom follows it."""
    pane = window.sidebar if sidebar else window.slot
    assert pane
    keys = [("send-keys", "-t", pane.id, SEARCH_KEY)] * search
    return [("select-pane", "-Z", "-t", pane.id), *keys]


def _keeping(window: Window, width: int) -> list[Command]:
    """tmux shares a resize among the panes, and then tells them no other size for 250 ms. So
    before it gets to that, resize the window and put the sidebar right."""
    # tmux 3.3 crashes when a popup is drawn on a terminal that has no room inside its border.
    sliver = "#{||:#{e|<=|:#{window_width},3},#{e|<=|:#{window_height},2}}"
    resize: list[Command] = [
        ("resize-window", "-A"),
        ("set-option", "-wu", "window-size"),
        ("if-shell", "-F", sliver, "display-popup -C"),
    ]
    alone = "if-shell", "-F", "#{==:#{session_attached},1}", line(resize)
    roomy = f"#{{e|>=|:#{{window_width}},{max(3 * width, _LEAST_BESIDE)}}}"
    beside = f"#{{&&:#{{==:#{{window_panes}}#{{window_zoomed_flag}},20}},{roomy}}}"
    keep = "if-shell", "-F", beside, line([("resize-pane", "-t", "{left}", "-x", width)])
    hook = f"{line([alone])} ; {when_reshaped(keep)}"
    return [("set-hook", "-t", window.target, name, hook) for name in _NEW_SIZE]


def _width(window: Window, wanted: int) -> int:
    return min(wanted, max(window.width // 3, min(24, window.width // 2)))


def _mark(window: Window, name: str, value: int) -> Command:
    return "set-option", "-w", "-t", window.target, f"@swb_{name}", int(value)
