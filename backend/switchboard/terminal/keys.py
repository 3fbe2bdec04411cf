"""Binds Switchboard's keys, and unbinds those that would expose holding or wreck a view."""

import re
import shlex

from switchboard.config.keys import Action, after_prefix
from switchboard.config.schema import Config
from switchboard.terminal.commands import Command, line
from switchboard.terminal.signals import INBOX, SignalKind, post

_BINDING = re.compile(r"bind-key +(?:-r +)?-T +(\S+) +(\S+) +(.*)")
_RESHAPING = re.compile(
    rf"\b({INBOX}|(new|kill|rename|attach)-session|kill-server|choose-(tree|client)"
    r"|(new|kill|next|previous|last|select|link|unlink|move|swap|rename|find|split|rotate|respawn"
    r"|resize)-window|(kill|swap|join|move|break|respawn|new)-pane|(select|next|previous)-layout"
    r"|switch-client +-[^T]|source-file|synchronize-panes|customize-mode|select-pane +-[de])"
)
# What these go on to run cannot be seen. Copy mode needs them for searching and copying.
_OPAQUE = re.compile(r"\b(command-prompt|run-shell|display-menu)\b")


def bindings(existing: list[str], config: Config) -> list[Command]:
    """`existing` is what `list-keys` prints."""
    commands: list[Command] = []
    for table, key, command in (m.groups() for m in map(_BINDING.match, existing) if m):
        if _RESHAPING.search(command) or (_OPAQUE.search(command) and "copy-mode" not in table):
            commands.append(("unbind-key", "-q", "-T", table, "--", shlex.split(key)[0]))
    for action in Action:
        key = config.key(action)
        does = "detach-client" if action is Action.DETACH else line(post(SignalKind.KEY, action))
        commands.append(("bind-key", "-T", "root", "--", key, does))
        commands.append(("bind-key", "-T", "prefix", "--", after_prefix(key), does))
    # Agents want this form, which tmux sends only to programs that ask in xterm's way.
    csi_u = line([("send-keys", "-l", "\x1b[13;2u")])
    choose = ("if-shell", "-F", "#{@swb_agent_keys}", csi_u, "send-keys Enter")
    return [*commands, ("bind-key", "-T", "root", "S-Enter", line([choose]))]
