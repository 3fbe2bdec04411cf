"""`swbctl host connect`: lets ssh ask its questions here, and leaves the connection open."""

import os

from swbctl.calls import Call, ask
from swbctl.remote.visiting import run_ssh
from switchboard.api.client import Client
from switchboard.api.requests.hosts import HostSignIn
from switchboard.errors import Blocked


def connect(call: Call) -> int:
    try:
        return ask(call)
    except Blocked:
        if call.host or call.as_json or not os.isatty(0):
            raise
        command = Client().call(HostSignIn(str(call.arguments["name"])))
        if not command or run_ssh(command):
            raise
    return ask(call)
