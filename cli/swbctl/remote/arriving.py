"""Runs under sshd, on a visitor's terminal, and becomes the tmux client of the visited view."""

import curses
import os

from swbctl.actions.entering import become
from switchboard.api.client import Client
from switchboard.api.requests.hosts import VisitArrive
from switchboard.model.callers import Caller
from switchboard.model.hosts import Visit


def arrive(word: str) -> int:
    visit = Visit.from_word(word)
    os.environ.update(visit.look)
    try:
        curses.setupterm()
    except curses.error:  # servers seldom know the newer terminals, and tmux would refuse them
        os.environ["TERM"] = "xterm-256color"
    arrival = Client().call(VisitArrive(visit, os.getpid()))
    os.environ.clear()
    os.environ.update(Caller(environment=arrival.environment).variables())
    return become(arrival.command)
