"""Enters a view: this process becomes the tmux or ssh client that shows it."""

import json
import os
import signal

from swbctl.calls import Call, ask
from swbctl.commands.shapes import Command, load
from switchboard.errors import BadInput, SwitchboardError


def enter(call: Call) -> int:
    if call.arguments.pop("no_attach", False) or call.as_json or not _has_terminal():
        return ask(call)
    return _attach(call, read_only=False)


def folder(call: Call) -> int:
    """`swbctl [PATH]`, where PATH may also be a project's name or a mistyped command."""
    word = str(call.arguments.get("project", "."))
    if _means_folder(call) or "/" in word:
        return enter(call)
    try:
        if call.host or os.path.exists(call.paths.store):
            return enter(call)
    except BadInput as error:
        if error.code != "unknown_project":
            raise
    raise load("suggesting.unknown_word")(word)


def start(call: Call) -> int:
    _means_folder(call)
    call.arguments["start"] = True
    return enter(call)


def attach(call: Call) -> int:
    read_only = bool(call.arguments.pop("read_only", False))
    if not _has_terminal():
        raise BadInput(
            "no_terminal",
            "swbctl view attach needs a terminal.",
            "Run it in one (over ssh, with `ssh -t`), or use `swbctl view enter --no-attach`.",
        )
    return ask(call) if call.as_json else _attach(call, read_only=read_only)


def _means_folder(call: Call) -> bool:
    """Whether PATH is a folder here. It is then spelt so that no project's name can match it."""
    word = str(call.arguments.get("project", "."))
    if call.host or not os.path.isdir(word):
        return False
    if "project" in call.arguments:
        call.arguments["project"] = os.path.join(".", word)
    return True


def _has_terminal() -> bool:
    return os.isatty(0) and os.isatty(1)


def _attach(call: Call, *, read_only: bool) -> int:
    attaching = Command("", "", request="views.ViewAttach", doing=call.command.doing)
    answer = call.instead(attaching, {"target": call.arguments, "read_only": read_only}).answer()
    return become(command) if (command := json.loads(answer)["command"]) else 0


def become(command: list[str]) -> int:
    os.environ.pop("TMUX", None)
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        message = f"Cannot run {command[0]}: {error.strerror}."
        raise SwitchboardError("cannot_attach", message, "Run `swbctl doctor`.") from None
