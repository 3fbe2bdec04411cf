"""Searches a host's record, for a person or for an agent."""

from msgspec import Struct

from switchboard import limits
from switchboard.model.frames import Frame, FrameOutcome, FrameState
from switchboard.model.items import ItemKind
from switchboard.store import payloads, search, snippets
from switchboard.store.search import Match
from switchboard.workflow import projection
from switchboard.workflow.host import Host

# What an agent is told goes into its context.
_MOST_TASKS = 20
_MOST_SNIPPETS = 3
_BRIEF_CHARACTERS = 400
_HANDOFF_CHARACTERS = 2000
_HITS_CONSIDERED = 200


class Found(Struct, frozen=True):
    frame: Frame
    match: Match
    snippet: str


class Task(Struct, frozen=True, omit_defaults=True):
    name: str
    title: str
    state: FrameState
    outcome: FrameOutcome | None = None
    brief: str | None = None
    summary: str | None = None
    next_action: str | None = None
    matches: tuple[str, ...] = ()


class History(Struct, frozen=True, omit_defaults=True):
    tasks: list[Task]
    note: str | None = None


async def find(host: Host, query: str, project: str | None, limit: int) -> list[Found]:
    """Titles, briefs and handoffs, then conversations. Called outside the lock."""
    await projection.freshen(host)
    return await _stored(host, query, project, limit)


async def history(host: Host, project_id: str, query: str | None) -> History:
    """A project's tasks, the newest first, or those that match. The lock may be held."""
    said: dict[str, list[str]] = {}
    if query and query.strip():
        tasks = {}
        for found in await _stored(host, query, project_id, _HITS_CONSIDERED):
            if found.frame.parent and not _is_lookup(found.match):
                tasks[found.frame.id] = found.frame
                if found.match.ordinal:
                    said.setdefault(found.frame.id, []).append(found.snippet)
        chosen = list(tasks.values())
    else:
        newest = f"coalesce(closed_at, created_at) DESC LIMIT {_MOST_TASKS + 1}"
        where = "project = ? AND parent NOT NULL"
        chosen = await host.store.select(Frame, where, project_id, order=newest)
    told = [await _task(host, frame, said.get(frame.id, [])) for frame in chosen[:_MOST_TASKS]]
    more = "There are more. Give a query, or a narrower one." if chosen[_MOST_TASKS:] else None
    return History(told, more)


async def _stored(host: Host, query: str, project: str | None, limit: int) -> list[Found]:
    if not limits.text(query, "query", optional=True).strip():
        return []
    matches = await search.papers(host.store, query, project, limit)
    # Half of the hits are kept for conversations, however many titles match.
    said = await search.items(host.store, query, project, max(limit - len(matches), limit // 2))
    matches[limit - len(said) :] = said
    owners = await search.frames_of(host.store, matches)
    cut = snippets.cutter(query)
    return [Found(owners[m.frame], m, cut(m.text)) for m in matches if m.frame in owners]


def _is_lookup(match: Match) -> bool:
    return match.kind is ItemKind.TOOL and match.text.startswith("switchboard_history")


async def _task(host: Host, frame: Frame, matches: list[str]) -> Task:
    brief = await payloads.brief_of(host.store, frame.id)
    handoff = await payloads.handoff_of(host.store, frame.id)
    return Task(
        *(frame.name, frame.title, frame.state, frame.outcome),
        brief=_start(brief.text, _BRIEF_CHARACTERS) if brief else None,
        summary=_start(handoff.text, _HANDOFF_CHARACTERS) if handoff else None,
        next_action=_start(handoff.note, _HANDOFF_CHARACTERS) if handoff else None,
        matches=tuple(matches[:_MOST_SNIPPETS]),
    )


def _start(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}… (`swbctl frame show` has the rest)"
