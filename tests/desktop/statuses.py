"""Statuses as the backend pushes them, with only what a test cares about spelt out."""

import msgspec

from switchboard.api.wire import FrameInfo, ProjectInfo, RecoveryInfo, Status, ViewInfo

_BLANK = {str: "", bool: False, int: 0, float: 0.0}


def _made(kind, /, **given):
    required = (field for field in msgspec.structs.fields(kind) if field.required)
    blank = {field.name: _BLANK.get(field.type) for field in required}
    return msgspec.convert(blank | {"host": "here"} | given, kind)


def view(name, status="ready", **given):
    return _made(ViewInfo, id=f"view {name}", name=name, mode="direct", status=status, **given)


def project(name, status="stopped", **given):
    return _made(ProjectInfo, id=name, name=name, status=status, **given)


def frame(name, status="ready", **given):
    usual = {"kind": "workspace", "state": "open", "health": "ok"}
    return _made(FrameInfo, id=name, name=name, status=status, **usual, **given)


def recovery(message, kind="safe_auto", **given):
    return _made(RecoveryInfo, id=message, message=message, kind=kind, **given)


def status(*parts):
    lists = {"views": ViewInfo, "projects": ProjectInfo, "frames": FrameInfo}
    lists["recoveries"] = RecoveryInfo
    return Status(host="here", **{n: [p for p in parts if type(p) is k] for n, k in lists.items()})
