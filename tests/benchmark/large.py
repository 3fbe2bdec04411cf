"""Fills an instance: a long history written straight into its store, then live agents."""

import itertools
import random
import sqlite3
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import NamedTuple

from switchboard.api.requests.frames import FrameNew
from switchboard.api.requests.projects import ProjectAdd
from switchboard.api.requests.record import Search
from switchboard.api.requests.views import ViewEnter
from switchboard.model.frames import Frame, FrameOutcome, FrameState
from switchboard.store import words
from switchboard.store.tables import table_of
from tests.benchmark.stage import name
from tests.rigs.instance import Instance

COMMON_WORD = "the"


class Size(NamedTuple):
    views: int  # each has a project
    live: int
    closed: int
    items: int

    def __str__(self) -> str:
        return (
            f"{self.live:,} live frames, {self.views} views, {self.closed:,} closed frames"
            f" and {self.items:,} transcript items"
        )


def fill(instance: Instance, size: Size) -> None:
    call, projects = instance.api.call, [name(number) for number in range(size.views)]
    for project in projects:
        call(ProjectAdd(path=str(instance.project(project))))
    if size.closed:
        workspaces = [instance.frame(project) for project in projects]
        instance.run("backend", "stop")
        with closing(sqlite3.connect(instance.paths.store)) as database, database:
            _write_history(database, workspaces, size)
        call(Search(COMMON_WORD), timeout=600)  # it indexes the titles that were written
    for project in reversed(projects):
        call(ViewEnter(project=project, start=True))
    places = itertools.islice(itertools.cycle(projects[1:]), size.live - size.views)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda project: call(FrameNew(project=project, here=True)), places))
    instance.wait_status(lambda status: all(f["status"] == "ready" for f in status["frames"]))


def _write_history(database: sqlite3.Connection, workspaces: list[dict], size: Size) -> None:
    chance, frames = random.Random(0), table_of(Frame)
    # As in real text, a word is as frequent as the inverse of its rank.
    vocabulary = [COMMON_WORD, *(f"{chance.getrandbits(28):x}" for _ in range(20_000))]
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))
    texts = [" ".join(chance.choices(vocabulary, cum_weights=weights, k=12)) for _ in range(20_000)]
    database.execute("CREATE TEMP TABLE texts (id INTEGER PRIMARY KEY, text TEXT)")
    database.executemany("INSERT INTO texts VALUES (?, ?)", enumerate(texts))
    database.execute("PRAGMA cache_size = -500000")
    each = size.items // size.closed
    for number, parent in zip(range(size.closed), itertools.cycle(workspaces)):
        project, at = parent["project"], time.time() - 60 * (size.closed - number)
        frame = Frame(
            *(str(uuid.uuid4()), project, f"{project}/old-{number}", chance.choice(texts)[:40]),
            *(parent["checkout"], at, parent["id"], 1),
            *(FrameState.CLOSED, FrameOutcome.COMPLETED, at + 30),
        )
        database.execute(
            f"INSERT INTO frames ({', '.join(frames.columns)})"
            f" VALUES ({', '.join('?' * len(frames.columns))})",
            [frames.written(column, getattr(frame, column)) for column in frames.columns],
        )
        database.execute("INSERT INTO logs (frame, ordinal) VALUES (?, ?)", (frame.id, each))
        first = chance.randrange(len(texts) - each)
        database.execute(
            "INSERT INTO items (log, ordinal, kind, at, scope, text)"
            " SELECT (SELECT id FROM logs WHERE frame = ?1), id - ?2,"
            " iif(id % 2, 'prompt', 'answer'), ?3, ?4, text"
            " FROM texts WHERE id > ?2 AND id <= ?2 + ?5",
            (frame.id, first, at, words.scope(project), each),
        )
    database.execute("INSERT INTO items_index (items_index) VALUES ('optimize')")
