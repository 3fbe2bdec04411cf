"""Logs, search hits, sessions and drafts, for people."""

from collections.abc import Iterator
from datetime import datetime

from swbctl import output
from swbctl.phrases import counted, folder
from swbctl.showing.layout import Tone, age, paint, table, wrapped
from switchboard.api.client import Client
from switchboard.api.requests.record import DetachedDraftInfo, DraftInfo, Hit, LogItem, SessionInfo
from switchboard.model.items import ItemKind
from switchboard.text import one_line

_HEADINGS = {ItemKind.PROMPT: Tone.BUSY, ItemKind.ANSWER: Tone.GOOD}


def hits(found: list[Hit], _: Client) -> Iterator[str]:
    if not (found and output.on_terminal()):
        rows = ([hit.name, hit.kind, age(hit.at), hit.snippet] for hit in found)
        yield from table(rows, ("FRAME", "IN", "AGE", "TEXT"), "Nothing matches.")
        return
    for hit in found:  # a column would cut the snippet short of its match
        place = f" #{hit.ordinal}" if hit.ordinal else ""
        about = paint(f"{hit.kind}{place}, {age(hit.at)} ago", Tone.FAINT)
        yield f"{paint(hit.name, Tone.STRONG)}  {about}"
        yield from (f"  {line}" for line in wrapped(hit.snippet, indent=2))


def log(items: list[LogItem], _: Client) -> Iterator[str]:
    if not items:
        yield "Nothing has been recorded."
    for item in items:
        heading = f"#{item.ordinal} {item.kind} {datetime.fromtimestamp(item.at):%b %d %H:%M}"
        if item.kind is ItemKind.OUTCOME:
            yield from (paint(f"{heading}: {item.text}", Tone.FAINT), "")
            continue
        yield paint(heading, _HEADINGS.get(item.kind, Tone.FAINT))
        yield from (f"  {line}" for line in paint(item.text).splitlines())


def sessions(found: list[SessionInfo], _: Client) -> Iterator[str]:
    rows = (
        [each.session, each.provider, age(each.updated_at), folder(each.folder), each.title]
        for each in found
    )
    empty = "No session was begun here outside Switchboard."
    yield from table(rows, ("SESSION", "AGENT", "AGE", "FOLDER", "TITLE"), empty)
    if found:
        yield from ("", "To take one over, add --session and its UUID.")


def draft(found: DraftInfo, _: Client) -> Iterator[str]:
    if found.text:
        yield paint(found.text)
    if output.on_terminal() and not found.text:
        yield paint("The draft is empty.", Tone.FAINT)
    if output.on_terminal() and found.detached:
        note = f"`swbctl draft list` has {counted(found.detached, 'other draft')}."
        yield paint(note, Tone.FAINT)


def detached(found: list[DetachedDraftInfo], _: Client) -> list[str]:
    rows = ([each.id[:8], age(each.saved_at), one_line(each.text)] for each in found)
    return table(rows, ("ID", "AGE", "DRAFT"), "No draft has been set apart.")
