"""Logs and search."""

from switchboard.api.handling import handles
from switchboard.api.requests.record import (
    FrameLog,
    Hit,
    LogItem,
    Search,
)
from switchboard.errors import BadInput
from switchboard.model.callers import Caller
from switchboard.store import logs
from switchboard.workflow import lookup, projection, search
from switchboard.workflow.host import Host

_MOST_HITS = 1000


@handles
async def frame_log(host: Host, caller: Caller, request: FrameLog) -> list[LogItem]:
    frame = await lookup.frame(host, caller, request.frame)
    after = _count(request.after, "after")
    before = logs.END if request.before is None else _count(request.before, "before")
    if request.limit is not None:
        before = min(before, after + _count(request.limit, "limit") + 1)
    log = await logs.frontier(host.store, frame.id)
    if before > log.ordinal + 1:
        log = await projection.up_to_date(host, frame.id)
    if request.last is not None and request.limit is None:
        after = max(after, min(before - 1, log.ordinal) - _count(request.last, "last"))
    return [
        LogItem(ordinal=ordinal, kind=item.kind, text=item.text, at=item.at)
        for ordinal, item in await logs.between(host.store, log, after, before)
    ]


@handles
async def search_all(host: Host, caller: Caller, request: Search) -> list[Hit]:
    project = request.project and (await lookup.project(host, caller, request.project)).id
    limit = _count(request.limit, "limit", _MOST_HITS)
    return [
        Hit(
            frame=found.frame.id,
            kind=found.match.kind,
            snippet=found.snippet,
            name=found.frame.name,
            title=found.frame.title,
            project=found.frame.project,
            state=found.frame.state,
            ordinal=found.match.ordinal,
            at=found.match.at,
        )
        for found in await search.find(host, request.text, project or None, limit)
    ]


def _count(value: int, name: str, most: int = logs.END) -> int:
    if not 0 <= value <= most:
        message = f"`{name}` cannot be {'negative' if value < 0 else f'over {most}'}."
        raise BadInput("bad_number", message, f"Give a number from 0 to {most}.")
    return value
