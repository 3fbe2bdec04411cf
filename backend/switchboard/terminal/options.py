"""The options and hooks that Switchboard depends on, set over the user's own."""

from switchboard.terminal.commands import Command, line
from switchboard.terminal.signals import SignalKind, post_from_hook

_SIDEBAR_PLACE = "#{P:#{?#{==:#{@swb_role},sidebar},#{pane_index},}}"
SHAPE = "#{window_width}x#{window_height}x#{window_panes}x#{session_windows}x" + _SIDEBAR_PLACE
QUIET = "agent"  # the name of a window whose output is of no interest
# These versions crash when they report a change of focus to a dead pane that had asked for it.
# The reset would lose an alternate screen, so that is first put in a buffer.
LAST_SCREEN = "@swb_last_screen"  # the buffer, and the option that says whose it is
_RESET: list[Command] = [
    ("capture-pane", "-J", "-b", LAST_SCREEN),
    ("set-option", "-gF", LAST_SCREEN, "#{?alternate_on,#{pane_id},}"),
    ("send-keys", "-R"),
]
_DISARM = "if-shell", "-F", "#{m/r:^3\\.[34],#{version}}", line(_RESET)
_BARE_TITLE = "#{s/^[^A-Za-z0-9]*//:pane_title}"  # a spinner's turning is no news

# An option that this tmux does not know is passed over.
_OPTIONS = {
    "exit-empty": "on",
    "exit-unattached": "off",
    "destroy-unattached": "off",
    "detach-on-destroy": "on",
    "remain-on-exit": "on",
    "remain-on-exit-format": "",
    "lock-after-time": "0",
    "key-table": "root",
    "synchronize-panes": "off",
    "aggressive-resize": "off",
    "allow-rename": "off",
    "allow-set-title": "on",
    "monitor-activity": "off",
    "monitor-silence": "0",
    "automatic-rename": "on",
    # A change of name is how tmux says that such a pane has printed. Its last word says which.
    "automatic-rename-format": (
        "#{?@swb_output,#{pane_current_command} #{cursor_y} #{history_size} #{pane_id},"
        + QUIET
        + "}"
    ),
    "escape-time": "10",
    "assume-paste-time": "0",  # it would pass our keys on to the agent when they come fast
    "focus-events": "on",
    "extended-keys": "on",
    "extended-keys-format": "csi-u",
    "set-clipboard": "on",
    "allow-passthrough": "on",
    "terminal-features[90]": "*:extkeys:clipboard:focus:title:hyperlinks",  # the newest last
    "status": "on",
    "status-interval": "0",
    "status-style": "default",
    "status-bg": "default",
    "status-fg": "default",
    "status-format[0]": "#{@swb_line}",
    "status-left": "",
    "status-right": "",
    "pane-border-status": "off",
    "set-titles": "on",
    "set-titles-string": "#{@swb_title}",
    # These plugins would restore the user's sessions here, or save ours over them.
    "@continuum-restore": "off",
    "@continuum-save-interval": "0",
    "@resurrect-restore-script-path": "",
    "@resurrect-save-script-path": "",
}
# The user's tmux.conf may change these.
_DEFAULTS = {
    "mouse": "on",
    "history-limit": "50000",
    "default-terminal": "tmux-256color",
    "pane-border-style": "fg=brightblack",
    "pane-active-border-style": "fg=brightblack",
}
# Before 3.4, a tmux built with a recent ncurses crashes when a program sets the clipboard or the
# cursor's colour. So the backend passes the clipboard on.
_WITHOUT_STRING_CAPABILITIES: list[Command] = [
    ("set-option", "-g", "terminal-overrides[90]", "*:Ms@:Cs@"),
    ("set-hook", "-g", "pane-set-clipboard", line(post_from_hook(SignalKind.COPIED))),
]


def defaults() -> list[Command]:
    return [("set-option", "-gq", name, value) for name, value in _DEFAULTS.items()]


def overrides(hooks: list[str]) -> list[Command]:
    """`hooks` is what `show-hooks` prints. The user's are for their sessions, not for views."""
    return [
        ("set-option", "-g", "window-size", "latest"),  # `manual` crashes some servers
        *(("set-option", "-gq", name, value) for name, value in _OPTIONS.items()),
        *(("set-hook", "-gu", hook.partition("[")[0]) for hook in hooks if "[" in hook),
        ("set-hook", "-g", "window-layout-changed", when_reshaped()),
        ("set-hook", "-g", "window-linked", when_reshaped()),
        ("set-hook", "-g", "pane-died", line([_DISARM, *post_from_hook(SignalKind.SHAPE)])),
        ("if-shell", "-F", "#{m/r:^3\\.[23],#{version}}", line(_WITHOUT_STRING_CAPABILITIES)),
    ]


def when_reshaped(*first: Command) -> str:
    """A hook that acts if a view's window is not as the backend left it."""
    misshapen = f"#{{&&:#{{@swb_view}},#{{!=:{SHAPE},#{{@swb_shape}}}}}}"
    return line([("if-shell", "-F", misshapen, line([*first, *post_from_hook(SignalKind.SHAPE)]))])


def watch_title(pane: str) -> Command:
    tell = [
        ("set-option", "-pF", "@swb_said", _BARE_TITLE),
        *post_from_hook(SignalKind.TITLE, "#{pane_id}"),
    ]
    changed = ("if-shell", "-F", f"#{{!=:{_BARE_TITLE},#{{@swb_said}}}}", line(tell))
    return "set-hook", "-p", "-t", pane, "pane-title-changed", line([changed])
