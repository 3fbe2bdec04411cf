"""Binds Switchboard's keys, and unbinds those that would expose holding or wreck a view."""

import re
import shlex

from switchboard.config.keys import Action, after_prefix
from switchboard.config.schema import Config
from switchboard.terminal.commands import Command, line
from switchboard.terminal.signals import SignalKind, post

SEARCH_KEY = "F3"  # what the sidebar is sent for the search key
_IN_SIDEBAR = "#{==:#{@swb_role},sidebar}"
_OTHER_PANE: list[Command] = [
    ("select-pane", "-Z", "-t", ":.+"),
    # One that is still starting has not asked for focus events yet.
    ("if-shell", "-F", _IN_SIDEBAR, line([("send-keys", "-l", "\x1b[I")])),
]
_SEARCH: list[Command] = [
    ("if-shell", "-F", f"#{{?{_IN_SIDEBAR},0,1}}", line(_OTHER_PANE)),
    ("send-keys", SEARCH_KEY),
]
_TO_AN_AGENT = Action.NEXT_FRAME, Action.PREVIOUS_FRAME, Action.LAST_FRAME, Action.BACK
_OURS = "switchboard"  # a table that is never used: it says which keys the last config bound
_BINDING = re.compile(r"bind-key +(?:-r +)?-T +(\S+) +(\S+) +(.*)")
# Inside a quoted command, tmux leaves short names as they were written.
_RESHAPING = re.compile(
    r"\b((new|kill|rename|attach)-session|kill-server|choose-(tree|client|session|window)"
    r"|(new|kill|next|previous|last|select|link|unlink|move|swap|rename|find|split|rotate|respawn"
    r"|resize)-?w(indow)?|(kill|swap|join|move|break|respawn|new|split)-?p(ane)?"
    r"|(select|next|prev|previous)-?l(ayout)?|(switch-client|switchc)(?= +-[^T])|source(-file)?"
    r"|synchronize-panes|customize-mode|select-pane +-[de]"
    r"|refresh-from-pane)\b"  # which can crash the server once the history has shrunk
)
# What these go on to run cannot be seen. Copy mode needs them for searching and copying.
# A `run-shell` that only waits is part of selecting a word.
_OPAQUE = re.compile(r"\b(command-prompt|display-menu|run(-shell)? (?!-d ?[\d.]+ *\\?;))")
_CLICKS = {"MouseDown1StatusRight": Action.ATTENTION, "MouseDown1StatusLeft": Action.HELP}
DETACH = "detach-client", "-E", "echo 'Detached. The agents keep running; swbctl brings you back.'"


def bindings(existing: list[str], config: Config) -> list[Command]:
    """`existing` is what `list-keys` prints."""
    commands: list[Command] = []
    for table, quoted, command in (m.groups() for m in map(_BINDING.match, existing) if m):
        if table == _OURS:
            places = _places(shlex.split(quoted)[0])
        elif _RESHAPING.search(command) or (_OPAQUE.search(command) and "copy-mode" not in table):
            places = [(table, shlex.split(quoted)[0])]
        else:
            continue
        commands += [("unbind-key", "-q", "-T", table, "--", key) for table, key in places]
    for action in Action:
        places = _places(config.key(action))
        commands += [_bind(table, key, _does(action)) for table, key in places]
    commands += [_bind("root", click, _does(action)) for click, action in _CLICKS.items()]
    return [*commands, _bind("prefix", "d", _does(Action.DETACH)), _shift_enter()]


def _places(key: str) -> list[tuple[str, str]]:
    return [(_OURS, key), ("root", key), ("prefix", after_prefix(key))]


def _bind(table: str, key: str, commands: list[Command]) -> Command:
    return "bind-key", "-T", table, "--", key, line(commands)


def _does(action: Action) -> list[Command]:
    """tmux itself moves the cursor, so that the keys typed next cannot overtake it."""
    ask = post(SignalKind.KEY, action)
    if action is Action.DETACH:
        return [DETACH]
    if action in (Action.SIDEBAR, Action.SEARCH):
        move = _SEARCH if action is Action.SEARCH else _OTHER_PANE
        return [("if-shell", "-F", "#{==:#{window_panes},2}", line(move), line(ask))]
    if action in _TO_AN_AGENT:
        return [("if-shell", "-F", _IN_SIDEBAR, line(_OTHER_PANE[:1])), *ask]
    return ask


def _shift_enter() -> Command:
    """Agents want CSI u, which tmux sends only to programs that ask in xterm's way."""
    csi_u = line([("send-keys", "-l", "\x1b[13;2u")])
    wanted = "#{||:#{@swb_agent_keys},#{m:Ext*,#{pane_key_mode}}}"
    return _bind("root", "S-Enter", [("if-shell", "-F", wanted, csi_u, "send-keys Enter")])
