"""One visit to the keyring, as a process of its own.

A locked keyring can block for ever, and a thread cannot be ended. Values travel only by pipe.
"""

import signal
import sys
import time
from enum import StrEnum

import msgspec

_LONGEST_LIFE = 120


class Job(msgspec.Struct, frozen=True):
    service: str
    profile: str
    values: dict[str, str | None]
    write: bool
    deadline: float  # after it, the user has been told that nothing was written


class Fault(StrEnum):
    LOCKED = "locked"
    ABSENT = "absent"


class Outcome(msgspec.Struct, frozen=True):
    values: dict[str, str] = {}
    fault: Fault | None = None


def _visit(job: Job) -> Outcome:
    import keyring.core
    import keyring.errors

    keyring.core.init_backend(limit=keyring.core.recommended)  # never a plain-text file
    found = {}
    try:
        for name, value in job.values.items():
            entry = job.service, f"{job.profile}/{name}"
            present = keyring.get_password(*entry)  # this is where an unlock dialog waits
            if time.time() > job.deadline:
                return Outcome(fault=Fault.LOCKED)
            if job.write and value is not None:
                keyring.set_password(*entry, value)
            elif job.write and present is not None:
                keyring.delete_password(*entry)
            elif present is not None:
                found[name] = present
    except keyring.errors.KeyringLocked:
        return Outcome(fault=Fault.LOCKED)
    except keyring.errors.KeyringError:
        return Outcome(fault=Fault.ABSENT)
    return Outcome(found)


if __name__ == "__main__":
    signal.alarm(_LONGEST_LIFE)
    asked = msgspec.json.decode(sys.stdin.buffer.read(), type=Job)
    sys.stdout.buffer.write(msgspec.json.encode(_visit(asked)))
