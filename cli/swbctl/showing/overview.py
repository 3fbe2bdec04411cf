"""The whole status and its recoveries, for people."""

from collections.abc import Iterator

from swbctl.showing import frames, views
from swbctl.showing.layout import Tone, paint
from switchboard.api.client import Client
from switchboard.api.wire import RecoveryInfo, Status
from switchboard.model.recoveries import RecoveryKind


def status(found: Status, client: Client) -> Iterator[str]:
    yield from frames.listing(found.frames, client)
    offline = (host for host in found.hosts if not host.online)
    troubles = [f"{host.name} is offline. {host.problem or ''}".strip() for host in offline]
    for section in (
        views.view_table(found.views, found.frames),
        list(recoveries(found.recoveries, client)) if found.recoveries else [],
        [paint(trouble, Tone.WARNING) for trouble in (*troubles, found.config_error) if trouble],
    ):
        if section:
            yield from ("", *section)


def recoveries(found: list[RecoveryInfo], client: Client) -> Iterator[str]:
    if not found:
        yield "Nothing needs repair."
    for recovery in found:
        verb = "dismiss" if recovery.kind is RecoveryKind.MANUAL else "run"
        host = f" --host {client.host}" if client.host else ""
        yield paint(f"! {recovery.message}", Tone.WARNING)
        yield paint(f"  {recovery.remedy}")
        yield paint(f"  swbctl recovery {verb} --recovery {recovery.id[:8]}{host}", Tone.FAINT)


def recovered(recovery: RecoveryInfo, _: Client) -> Iterator[str]:
    if recovery.kind is RecoveryKind.SAFE_AUTO:
        yield paint(f"Repaired: {recovery.message}")
    else:
        yield paint(f"{recovery.message}\n{recovery.remedy}")
