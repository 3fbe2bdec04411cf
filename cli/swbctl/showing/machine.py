"""The backend and this installation, for people."""

from swbctl.showing.layout import Tone, facts, paint
from switchboard.api.client import Client
from switchboard.api.wire import BackendInfo, Findings


def backend(info: BackendInfo, _: Client) -> list[str]:
    running = (f"running, process {info.pid}", Tone.GOOD) if info.running else "not running"
    places = [("Store", info.store), ("tmux socket", info.tmux_socket)]
    return facts([("Backend", running), ("Version", info.version), *places])


def findings(found: Findings, _: Client) -> list[str]:
    return [paint(problem, Tone.BAD) for problem in found.problems] or ["No problems."]
