"""Other hosts, for people."""

from collections.abc import Iterator

from swbctl.showing.layout import Cell, Tone, paint, table
from switchboard.api.client import Client
from switchboard.api.wire import HostInfo


def listing(found: list[HostInfo], _: Client) -> Iterator[str]:
    def row(host: HostInfo) -> list[Cell]:
        state = ("online", Tone.GOOD) if host.online else ("offline", Tone.WARNING)
        return [host.name, state, host.target]

    empty = "No other hosts yet. Add one with `swbctl host add NAME SSH_TARGET`."
    yield from table(map(row, found), ("HOST", "STATE", "SSH"), empty)
    if lines := list(troubles(found)):
        yield from ("", *lines)


def added(host: HostInfo, _: Client) -> Iterator[str]:
    if host.online:
        yield paint(f"Added {host.name}. Try `swbctl start --host {host.name} FOLDER`.")
    else:
        yield from (paint(f"Added {host.name}."), *troubles([host]))


def troubles(found: list[HostInfo]) -> Iterator[str]:
    for host in found:
        if not host.online:
            yield paint(f"{host.name} is offline. {host.problem}", Tone.WARNING)
            yield paint(f"  {host.remedy}")
