"""How keys and hooks in tmux reach the backend, with no new process.

They append to a hidden variable, and rename a window: the one thing that tmux tells a control
client of at once. An option would do as well, but setting one redraws every terminal.
"""

from enum import StrEnum

from msgspec import Struct

from switchboard.terminal.commands import Command, line

HOLDING = "holding"
INBOX = "SWB_INBOX"
BELL = "keeper"  # the name of holding's first window


class SignalKind(StrEnum):
    KEY = "key"  # detail: the action
    SHAPE = "shape"  # a view's window is not as it was left
    TITLE = "title"  # detail: the pane
    OUTPUT = "output"  # detail: a pane that asked for it, and may have printed
    COPIED = "copied"  # a pane has set the clipboard
    CLIENTS = "clients"
    SERVER = "server"  # the connection has ended, or anything may have changed


class Signal(Struct, frozen=True):
    kind: SignalKind
    detail: str = ""
    view: str = ""
    client: str = ""


def post(kind: SignalKind, detail: str = "") -> list[Command]:
    message = f"{kind},{detail},#{{@swb_view}},#{{client_name}}"
    return [
        ("set-environment", "-ghF", INBOX, f"#{{{INBOX}}} {message}"),
        ("rename-window", "-t", f"={HOLDING}:^", BELL),
    ]


def post_from_hook(kind: SignalKind, detail: str = "") -> list[Command]:
    """tmux tells nobody what a hook's own commands do, so the renaming is queued apart."""
    append, ring = post(kind, detail)
    return [append, ("run-shell", "-b", "-C", line([ring]))]


TAKE: list[Command] = [
    ("display-message", "-p", f"#{{{INBOX}}}"),
    ("set-environment", "-gh", INBOX, ""),
]


def parse(inbox: list[str]) -> list[Signal]:
    messages = (message.split(",") for message in " ".join(inbox).split())
    return [
        Signal(SignalKind(parts[0]), *parts[1:])
        for parts in messages
        if len(parts) == 4 and parts[0] in tuple(SignalKind)
    ]
