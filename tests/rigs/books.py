"""A real store with no backend around it, for the races and faults that a user cannot stage."""

import asyncio
import time
import uuid
from pathlib import Path

from switchboard.model.frames import Frame, Project, Recipe, Session
from switchboard.model.payloads import Payload, PayloadState
from switchboard.store import frames, logs, search
from switchboard.store.opening import open_store
from switchboard.workflow.ingest import ingest
from tests.rigs.transcripts import append


class Books:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._runner = asyncio.Runner()
        self.run = self._runner.run
        self.store, _ = self.run(open_store(str(folder / "store.sqlite")))

    def close(self) -> None:
        self.run(self.store.close())
        self._runner.close()

    def write(self, writer, *arguments, **named):
        async def commit():
            async with self.store.transaction(durable=False) as change:
                return await writer(change, *arguments, **named)

        return self.run(commit())

    def sql(self, statement: str, *values) -> list[tuple]:
        return [tuple(row) for row in self.write(lambda c: c.execute(statement, *values))]

    def insert(self, record):
        return self.write(lambda change: change.insert(record))

    def frame(self, title="Task", project="shop") -> Frame:
        state, name, now = self.store.state, str(uuid.uuid4()), time.time()
        parent = state.workspace(project).id if project in state.projects else None
        if not parent:
            self.insert(Project(project, f"/{project}", None, now))
        recipe = Recipe("claude", ("claude",), {})
        return self.insert(Frame(name, project, name, title, "/", now, parent, recipe=recipe))

    def session(self, frame: Frame, *records: dict, path: Path | None = None) -> Path:
        """Move the frame to a new conversation, or to that in `path`."""
        path = append(path or self.folder / f"{uuid.uuid4()}.jsonl", *records)
        session = Session(path.stem, str(path), used=True)
        self.write(frames.set_session, self.store.state.frames[frame.id], session)
        return path

    def payload(self, kind, frame: Frame, text: str, sender=None, **fields) -> Payload:
        state = PayloadState.CLAIMED if "claimed_at" in fields else PayloadState.WAITING
        fields |= {"created_at": time.time(), "state": state}
        return self.insert(Payload(str(uuid.uuid4()), kind, frame.id, sender, text, **fields))

    async def catch_up(self, frame: Frame) -> None:
        async for _ in ingest(self.store, frame.id):
            await search.tidy(self.store)

    def frontier(self, frame: Frame) -> logs.Log:
        return self.run(logs.frontier(self.store, frame.id))

    def stored(self, frame: Frame) -> list[str]:
        found = self.run(logs.between(self.store, self.frontier(frame), 0, logs.END))
        assert [ordinal for ordinal, _ in found] == list(range(1, len(found) + 1))
        return [item.text for _, item in found]

    def log(self, frame: Frame) -> list[str]:
        self.run(self.catch_up(frame))
        return self.stored(frame)

    def find(self, query: str, project=None, limit=50) -> list[search.Match]:
        asked = self.store, query, project, limit
        return self.run(search.papers(*asked)) + self.run(search.items(*asked))
