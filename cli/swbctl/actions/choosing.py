"""The commands whose request depends on how they were called."""

import json

from swbctl.calls import Call, ask
from swbctl.commands.shapes import Command
from switchboard.errors import BadInput

_SESSIONS = Command(
    "", "", request="record.SessionList", show="record.sessions", doing="Reading sessions"
)
_RESUME_ALL = Command(
    "", "", request="checkouts.FrameResumeAll", show="checkouts.resumed", doing="Resuming"
)


def search(call: Call) -> int:
    words = call.arguments["text"]
    assert isinstance(words, list)
    call.arguments["text"] = " ".join(words)
    return ask(call)


def adopt(call: Call) -> int:
    if "session" in call.arguments:
        return ask(call)
    if extra := sorted(call.arguments.keys() - {"project"}):
        remedy = "`swbctl frame adopt` lists the sessions."
        raise BadInput("usage", f"--{extra[0]} needs --session.", remedy)
    return ask(call.instead(_SESSIONS, call.arguments))


def resume(call: Call) -> int:
    if not call.arguments.pop("all", False):
        return ask(call)
    call = call.instead(_RESUME_ALL, call.arguments)
    call.print(answer := call.answer())
    return int(any(frame["warning"] and not frame["pid"] for frame in json.loads(answer)))
