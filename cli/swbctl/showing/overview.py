"""The whole status and its recoveries, for people."""

from collections.abc import Iterator

from swbctl.showing import frames, hosts, views
from swbctl.showing.layout import Tone, paint
from switchboard.api.client import Client
from switchboard.api.wire import RecoveryInfo, Status
from switchboard.model.recoveries import RecoveryKind


def status(found: Status, client: Client) -> Iterator[str]:
    yield from frames.listing(found.frames, client)
    for section in (
        views.view_table(found.views, found.frames),
        list(recoveries(found.recoveries, client, found.host)) if found.recoveries else [],
        list(hosts.troubles(found.hosts)),
        [paint(found.config_error, Tone.WARNING)] if found.config_error else [],
    ):
        if section:
            yield from ("", *section)


def recoveries(found: list[RecoveryInfo], client: Client, here: str = "") -> Iterator[str]:
    """`here` is this host's name, if the list may hold other hosts' recoveries."""
    if not found:
        yield "Nothing needs repair."
    for recovery in found:
        verb = "dismiss" if recovery.kind is RecoveryKind.MANUAL else "run"
        elsewhere = client.host or (here and recovery.host != here)
        host = f" --host {recovery.host}" if elsewhere else ""
        yield paint(f"! {recovery.message}", Tone.WARNING)
        yield paint(f"  {recovery.remedy}")
        yield paint(f"  swbctl recovery {verb} --recovery {recovery.id[:8]}{host}", Tone.FAINT)


def recovered(recovery: RecoveryInfo, _: Client) -> Iterator[str]:
    if recovery.kind is RecoveryKind.SAFE_AUTO:
        yield paint(f"Repaired: {recovery.message}")
    else:
        yield paint(f"{recovery.message}\n{recovery.remedy}")
