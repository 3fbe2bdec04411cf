"""Runs under sshd, on a visitor's terminal, and becomes the tmux client of the visited view."""

import curses
import json
import os
from binascii import a2b_base64

from swbctl.actions.entering import become
from swbctl.calls import Call
from swbctl.commands.shapes import Command

_ARRIVE = Command("", "", request="hosts.VisitArrive", doing="Logging in")


def arrive(word: str) -> int:
    try:
        curses.setupterm()
    except curses.error:  # servers seldom know the newer terminals, and tmux would refuse them
        os.environ["TERM"] = "xterm-256color"
    arrival = json.loads(Call(_ARRIVE, {"word": word, "pid": os.getpid()}).answer())
    os.environb.clear()
    for variable in a2b_base64(arrival["environment"]).split(b"\0"):
        name, _, value = variable.partition(b"=")
        os.environb[name] = value
    return become(arrival["command"])
