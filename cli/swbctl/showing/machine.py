"""The backend and this installation, for people."""

import shlex
from collections.abc import Iterator

from swbctl.showing.layout import Cell, Tone, facts, paint, table
from switchboard.api.client import Client
from switchboard.api.requests.doctor import Diagnosis, Verdict
from switchboard.api.requests.profiles import ProfileInfo
from switchboard.api.wire import BackendInfo, Findings

_VERDICTS = {
    Verdict.OK: Tone.GOOD,
    Verdict.NOTE: Tone.FAINT,
    Verdict.WARNING: Tone.WARNING,
    Verdict.FAULT: Tone.BAD,
}


def backend(info: BackendInfo, _: Client) -> list[str]:
    running = (f"running, process {info.pid}", Tone.GOOD) if info.running else "not running"
    places = [("Store", info.store), ("tmux socket", info.tmux_socket)]
    return facts([("Backend", running), ("Version", info.version), *places])


def findings(found: Findings, _: Client) -> list[str]:
    return [paint(problem, Tone.BAD) for problem in found.problems] or ["No problems."]


def diagnosis(found: Diagnosis, _: Client) -> list[str]:
    def rows() -> Iterator[list[Cell]]:
        for each in found.findings:
            yield [(each.verdict, _VERDICTS[each.verdict]), each.subject, each.message]
            if each.remedy:
                yield ["", "", f"→ {each.remedy}"]

    return table(rows())


def profiles(found: list[ProfileInfo], _: Client) -> list[str]:
    rows = (
        [
            each.name + " (default)" * each.default,
            each.kind,
            ", ".join(each.secrets),
            shlex.join(each.command or ()),
        ]
        for each in found
    )
    return table(rows, ("PROFILE", "KIND", "SECRETS", "COMMAND"))
