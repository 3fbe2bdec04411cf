"""Answers questions about an offline host from its last known status."""

from typing import Any

from msgspec import convert, to_builtins
from msgspec.structs import replace

from switchboard.api.remote.link import Link
from switchboard.api.wire import FrameDetail, Status


def status(link: Link) -> Status:
    """An offline host lists itself among the other hosts, which is how clients learn why."""
    return replace(link.status, hosts=[link.info]) if link.problem else link.status


def recall(link: Link, operation: str, arguments: dict[str, Any]) -> object | None:
    """None if the status does not hold the answer."""
    known = status(link)
    match operation:
        case "GetStatus":
            return known
        case "ViewList":
            return known.views
        case "ProjectList":
            return known.projects
        case "RecoveryList":
            return known.recoveries
        case "FrameList" if not arguments.get("all"):
            if (wanted := arguments.get("project")) is None:
                return known.frames
            projects = {each.id for each in known.projects if wanted in (each.name, each.path)}
            return [frame for frame in known.frames if frame.project in projects] or None
        case "FrameShow":
            named = (
                each for each in known.frames if arguments.get("frame") in (each.id, each.name)
            )
            if frame := next(named, None):
                warning = f"{link.other.name} is offline, so this is what was last known."
                return convert(to_builtins(frame) | {"warning": warning}, FrameDetail)
    return None
