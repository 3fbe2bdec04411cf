"""A profile's secrets, which live in the system keyring and nowhere else."""

import asyncio
import os
import sys
import time
from collections.abc import Mapping

import msgspec

from switchboard.errors import SwitchboardError
from switchboard.paths import Paths
from switchboard.workflow.keyring_job import Fault, Job, Outcome

_LONGEST_WAIT = 8.0
_BUS = "DBUS_SESSION_BUS_ADDRESS"
_LOCKED = SwitchboardError(
    "keyring_locked", "The keyring is locked, or does not answer.", "Unlock it and try again."
)


async def resolve(
    profile: str, names: tuple[str, ...], caller: Mapping[str, str] = {}
) -> dict[str, str]:
    """The value of every one of `names`. `caller` is the environment of whoever asks."""
    found = await read(profile, names, caller)
    for name in names:
        if name not in found:
            raise SwitchboardError(
                "secret_missing",
                f"The keyring holds no {name} for profile {profile}.",
                f"Run `swbctl profile set-secret {profile} {name}`.",
            )
    return found


async def read(profile: str, names: tuple[str, ...], caller: Mapping[str, str]) -> dict[str, str]:
    """Those of `names` that have a value."""
    return await _run(profile, dict.fromkeys(names), caller, write=False)


async def write(profile: str, values: Mapping[str, str | None], caller: Mapping[str, str]) -> None:
    """A value of None is removed."""
    await _run(profile, dict(values), caller, write=True)


async def _run(
    profile: str, values: dict[str, str | None], caller: Mapping[str, str], *, write: bool
) -> dict[str, str]:
    if not values:
        return {}
    home = Paths().home
    service = f"switchboard:{home}" if home else "switchboard"
    job = Job(service, profile, values, write, time.time() + _LONGEST_WAIT)
    # The backend outlives the login that started it, and that login's bus.
    bus = {_BUS: caller[_BUS]} if _BUS in caller else {}
    worker = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", Job.__module__),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
        env=os.environ | bus,
    )
    try:
        said, _ = await asyncio.wait_for(
            worker.communicate(msgspec.json.encode(job)), _LONGEST_WAIT
        )
    except TimeoutError:
        # The worker stays a while: ending it would close an unlock dialog under the user's hands.
        raise _LOCKED.with_traceback(None) from None
    outcome = msgspec.json.decode(said, type=Outcome) if said else Outcome(fault=Fault.ABSENT)
    if outcome.fault is Fault.LOCKED:
        raise _LOCKED.with_traceback(None)
    if outcome.fault:
        raise SwitchboardError(
            "keyring_absent",
            f"Profile {profile} has secrets, but no system keyring can be used here.",
            "Start one (GNOME Keyring, KWallet or KeePassXC), or take `secrets` out of the profile"
            " and export the variables in your shell.",
        )
    return outcome.values
