"""A log takes each item once, whatever fails or races."""

import asyncio
import sqlite3
from datetime import datetime

import pytest

from switchboard.model.frames import Usage
from switchboard.model.items import Item, ItemKind
from switchboard.model.payloads import SENTENCE, PayloadKind
from switchboard.store import frames, logs
from switchboard.store.database import Stale
from switchboard.workflow.ingest import ingest
from tests.rigs.transcripts import append, call, prompt, reply, stamp, turn


def answers(count):
    return [reply(f"answer {number}") for number in range(count)]


def test_a_page_that_fails_halfway_leaves_no_trace_and_is_delivered_again(books):
    frame = books.frame()
    path = books.session(frame, *turn("one", "1"))
    books.log(frame)
    before = books.frontier(frame)
    append(path, *turn("walrus", "poison"))
    books.sql(
        "CREATE TRIGGER fault BEFORE INSERT ON items WHEN new.text = 'poison'"
        " BEGIN SELECT RAISE(FAIL, 'fault'); END"
    )
    with pytest.raises(sqlite3.IntegrityError):
        books.log(frame)
    assert books.frontier(frame) == before
    assert books.sql("SELECT count(*) FROM items") == [(3,)]
    assert books.find("walrus") == []
    books.sql("DROP TRIGGER fault")
    assert books.log(frame) == ["one", "1", "completed", "walrus", "poison", "completed"]
    assert len(books.find("walrus")) == 1


def test_two_writers_that_race_store_each_item_and_each_token_once(books):
    frame = books.frame()
    usage = {"input_tokens": 2, "output_tokens": 1}
    books.session(frame, *(reply(f"answer {n}", usage=usage) for n in range(700)))

    async def race():
        both = books.catch_up(frame), books.catch_up(frame)
        return await asyncio.gather(*both, return_exceptions=True)

    assert [type(ending) for ending in books.run(race())].count(Stale) == 1
    assert books.stored(frame) == [f"answer {n}" for n in range(700)]
    assert books.store.state.frames[frame.id].usage == Usage(2100, 3)


def test_a_frame_that_goes_in_mid_reading_leaves_nothing_and_harms_no_other(books):
    other, frame = books.frame(), books.frame()
    books.session(other, *turn("one", "1"))
    books.session(frame, *answers(900))

    async def interrupted():
        async for _ in ingest(books.store, frame.id):
            async with books.store.transaction() as change:
                await frames.delete(change, frame)

    with pytest.raises(Stale):
        books.run(interrupted())
    assert books.log(frame) == []
    assert books.log(other) == ["one", "1", "completed"]
    assert books.sql("SELECT count(*) FROM items_words WHERE term = 'answer'") == [(0,)]


def test_reading_a_transcript_keeps_a_title_that_changed_meanwhile(books):
    frame = books.frame("Old")
    books.session(frame, *answers(600), reply("last", usage={"output_tokens": 5}))

    async def renaming():
        async for _ in ingest(books.store, frame.id):
            async with books.store.transaction() as change:
                await frames.retitle(change, frame, "New")

    books.run(renaming())
    now = books.store.state.frames[frame.id]
    assert (now.title, now.usage.tokens) == ("New", 5)


def test_the_frontier_depends_on_the_items_and_not_on_how_they_were_paged(books):
    at_once, bit_by_bit, other = books.frame(), books.frame(), books.frame()
    records = answers(5)
    books.session(at_once, *records)
    books.session(other, reply("another"), *records[1:])
    path = books.session(bit_by_bit)
    for record in records:
        append(path, record)
        books.log(bit_by_bit)
    books.log(at_once), books.log(other)
    digests = [books.frontier(frame).digest for frame in (at_once, bit_by_bit, other)]
    assert digests[0] == digests[1] != digests[2]


def test_a_conversation_that_was_left_before_anything_looked_is_still_read(books):
    frame = books.frame()
    first = books.session(frame, reply("first"))
    second = books.session(frame, reply("second"))
    assert books.log(frame) == ["first", f"Another conversation: {second.stem}.", "second"]
    append(first, reply("later"))
    assert len(books.log(frame)) == 3
    books.session(frame, path=first)
    assert books.log(frame)[3:] == [f"Another conversation: {first.stem}.", "later"]


def test_what_a_branch_or_a_restored_file_repeats_is_neither_logged_nor_counted_twice(books):
    frame = books.frame()
    history = [prompt("one"), reply("1", usage={"output_tokens": 5}), reply("1 more")]
    books.session(frame, *history)
    books.log(frame)
    branch = books.session(frame, *history, reply("2"))
    expected = ["one", "1", "1 more", f"Another conversation: {branch.stem}.", "2"]
    assert books.log(frame) == expected
    branch.unlink()
    assert books.log(frame) == expected
    append(branch, *history[:2], reply("3"))
    assert books.log(frame) == [*expected, "3"]
    assert books.store.state.frames[frame.id].usage.tokens == 5


def test_a_fork_begins_with_its_sources_log_and_then_goes_its_own_way(books):
    source, fork, history = books.frame(), books.frame(), turn("shared", "1")
    path = books.session(source, *history)
    books.log(source)
    books.write(logs.inherit, fork, books.frontier(source), Item(ItemKind.NOTE, "Forked.", 1.0))
    append(path, reply("only the source"))
    books.session(fork, *history, reply("only the fork"))
    assert books.log(source) == ["shared", "1", "completed", "only the source"]
    assert books.log(fork) == ["shared", "1", "completed", "Forked.", "only the fork"]
    assert [hit.frame for hit in books.find("shared")] == [source.id]


def test_a_claimed_payload_stands_where_its_control_turn_was(books):
    frame = books.frame()
    records = [*turn("typed", "1"), prompt(SENTENCE), call("mcp__switchboard__transition_claim")]
    claimed_at = datetime.fromisoformat(stamp()).timestamp()
    books.payload(PayloadKind.PROMPT, frame, "queued", claimed_at=claimed_at)
    books.payload(PayloadKind.PROMPT, frame, "still waiting")
    books.session(frame, *records, reply("2"))
    assert books.log(frame) == ["typed", "1", "completed", "queued", "2"]
    assert books.log(frame) == ["typed", "1", "completed", "queued", "2"]
