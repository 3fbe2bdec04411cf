"""What another host says of itself, as this host passes it on."""

import re

import msgspec
from msgspec.structs import replace

from switchboard.api.wire import Status
from switchboard.model.frames import Badge

# Inside a JSON string a quote has a backslash before it, so this matches only the field.
_HOST_FIELD = re.compile(rb'(?<=[{,])"host": ?"(?:[^"\\]|\\.)*"')
_STATUS = msgspec.json.Decoder(Status)


def labelled(value: bytes, name: str) -> bytes:
    """A host calls itself by its machine's name. Here it has the one that the user gave it."""
    field = b'"host":' + msgspec.json.encode(name)
    return _HOST_FIELD.sub(lambda _: field, value)


def labelled_reply(line: bytes, name: str) -> bytes:
    """A refusal's remedy must work when it is typed here."""
    if line.startswith(b"0 "):
        return labelled(line, name)
    return line.replace(b"`swbctl ", f"`swbctl --host {name} ".encode())


def read(value: bytes | None, name: str) -> Status | None:
    """None for one that another version wrote."""
    try:
        return _STATUS.decode(labelled(value, name)) if value else None
    except msgspec.DecodeError:
        return None


def empty(name: str) -> Status:
    return Status(host=name, views=[], projects=[], frames=[], recoveries=[])


def offline(status: Status) -> Status:
    return replace(
        status,
        views=[replace(view, status=Badge.OFFLINE) for view in status.views],
        projects=[replace(project, status=Badge.OFFLINE) for project in status.projects],
        frames=[replace(frame, status=Badge.OFFLINE, attention=False) for frame in status.frames],
    )


def are_twins(one: Status, another: Status) -> bool:
    """Whether they come from one store, reached under two names."""
    return bool(one.frames and another.frames) and one.frames[0].id == another.frames[0].id
