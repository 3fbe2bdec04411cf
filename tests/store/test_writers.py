"""Narrow writers, late observations, and the invariants that the database itself holds."""

import asyncio
import sqlite3

import pytest
from msgspec.structs import replace

from switchboard.model.activity import Activity, Pulse
from switchboard.model.frames import Frame, Project, Session
from switchboard.model.launches import Frontier, Launch
from switchboard.model.payloads import Payload, PayloadKind, Way
from switchboard.model.transitions import Transition, TransitionKind
from switchboard.model.views import Mode, View
from switchboard.store import checkpoints, contexts, frames, launches, payloads, views
from switchboard.store.database import Stale
from switchboard.store.opening import open_store
from switchboard.workflow import notes

FRAME = Frame("f", "shop", "shop", "Title", "/shop", 0)
VIEW = View("v", "shop", Mode.DIRECT, None, 0)
LAUNCH = Launch("l", "f", "claude", "%1", 1, "1", "g", 0)
MOVE = Transition("t", TransitionKind.BACK, "f", "f", "v", 0)
BRIEF = Payload("p", PayloadKind.BRIEF, "f", None, "Brief", 0)


@pytest.fixture
def write(tmp_path):
    """Runs `job(change)` in a transaction of a store that holds the records above."""
    with asyncio.Runner() as runner:
        store, _ = runner.run(open_store(str(tmp_path / "store")))

        async def transact(job):
            async with store.transaction() as change:
                return await job(change)

        def write(job):
            return runner.run(transact(job))

        for record in (Project("shop", "/shop", None, 0), FRAME, VIEW, LAUNCH, MOVE, BRIEF):
            write(lambda change: change.insert(record))  # noqa: B023
        write.state = store.state
        yield write
        assert runner.run(store.faults()) == []
        runner.run(store.close())


def test_writers_with_the_same_old_copy_of_a_frame_keep_each_others_columns(write):
    write(lambda change: frames.retitle(change, FRAME, "Renamed"))
    write(lambda change: frames.set_session(change, FRAME, Session("s")))
    write(lambda change: frames.add_news(change, FRAME))
    write(lambda change: frames.set_owner(change, FRAME, "v"))

    now = replace(FRAME, title="Renamed", session=Session("s"), news=1, view="v")
    assert write.state.frames["f"] == now


def test_what_was_seen_earlier_applies_only_if_it_still_holds(write):
    def observe(change):
        return launches.observe(change, LAUNCH, Activity(Pulse.BUSY), Frontier(1))

    def show(change):
        return views.show(change, VIEW, "f")

    def give(change):
        return contexts.give(change, FRAME, None)

    for job in (observe, show, give):
        write(job)
        with pytest.raises(Stale):
            write(job)

    seen = write.state.launches["f"]
    write(lambda change: launches.end(change, seen))
    with pytest.raises(Stale):
        write(lambda change: launches.observe(change, seen, Activity(), Frontier(2)))
    assert write.state.launches == {}


def test_a_page_of_events_that_fails_halfway_leaves_no_trace(write):
    async def take_in(change):
        await launches.observe(change, LAUNCH, Activity(Pulse.BUSY), Frontier(1))
        await frames.retitle(change, replace(FRAME, id="gone"), "Title")

    with pytest.raises(Stale):
        write(take_in)
    assert write.state.launches["f"] == LAUNCH


@pytest.mark.parametrize("record", [LAUNCH, MOVE, BRIEF, replace(FRAME, name="twin")])
def test_the_database_refuses_a_second_launch_move_brief_or_workspace(write, record):
    with pytest.raises(sqlite3.IntegrityError):
        write(lambda change: change.insert(replace(record, id="second")))


def test_a_note_clears_only_the_stopped_children_that_it_names(write):
    def parent():
        return write.state.frames["f"]

    note = replace(BRIEF, text="Stopped:\n- shop/one: closed since.", occasion="stopped children 1")
    for names in (["shop/one"], ["shop/one-2", "shop/one"]):
        write(lambda change: checkpoints.add_stopped_children(change, parent(), names))  # noqa: B023
    write(lambda change: notes.delivered(change, parent(), note))
    assert parent().stopped_children == ("shop/one-2",)


def test_a_payload_never_changes_and_its_control_turn_is_submitted_once(write):
    turn = write(lambda change: payloads.add_turn(change, BRIEF))
    write(lambda change: payloads.submit(change, turn, Way.PASTE, "l"))
    for job in (
        lambda change: change.update(BRIEF, text="Other"),
        lambda change: change.update(turn, way=Way.WAKE),
        lambda change: payloads.add_turn(change, BRIEF),
    ):
        with pytest.raises(sqlite3.IntegrityError):
            write(job)
