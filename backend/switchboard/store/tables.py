"""Maps the model's records to rows, and says which rows are live."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import msgspec

from switchboard.model.frames import Frame, FrameState, Project, Result, WorkContext
from switchboard.model.launches import Launch
from switchboard.model.payloads import ControlTurn, Payload, PayloadState, TurnState
from switchboard.model.recoveries import Recovery
from switchboard.model.transitions import OPEN, Transition
from switchboard.model.views import View
from switchboard.model.worktrees import Checkpoint, ContainerRun, Worktree

R = TypeVar("R", bound=msgspec.Struct)


@dataclass(frozen=True)
class Table(Generic[R]):
    record: type[R]
    name: str  # of the table, and of its dictionary in State
    live_rows: str = "1"
    is_live: Callable[[R], bool] = lambda _: True
    key: str = "id"
    nested: tuple[str, ...] = ()  # columns that hold JSON

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return self.record.__struct_fields__

    def read(self, row: sqlite3.Row) -> R:
        fields = dict(row)
        for name in self.nested:
            fields[name] = fields[name] and msgspec.json.decode(fields[name])
        return msgspec.convert(fields, self.record, strict=False)

    def written(self, column: str, value: object) -> object:
        if column in self.nested and value is not None:
            return msgspec.json.encode(value).decode()
        return value


LIVE: tuple[Table[Any], ...] = (
    Table(Project, "projects"),
    Table(View, "views"),
    Table(WorkContext, "contexts"),
    Table(
        Frame,
        "frames",
        "state != 'closed'",
        lambda frame: frame.state is not FrameState.CLOSED,
        nested=(
            *("recipe", "session", "child_result", "fork_of"),
            *("usage", "container", "stopped_children"),
        ),
    ),
    Table(
        Launch,
        "launches",
        "NOT ended",
        lambda launch: not launch.ended,
        key="frame",
        nested=("frontier", "activity", "confirmed"),
    ),
    Table(
        Transition,
        "transitions",
        "state IN ({})".format(", ".join(f"'{state}'" for state in OPEN)),
        lambda transition: transition.state in OPEN,
    ),
    Table(
        Payload,
        "payloads",
        "state IN ('held', 'waiting')",
        lambda payload: payload.state in (PayloadState.HELD, PayloadState.WAITING),
    ),
    Table(
        ControlTurn,
        "control_turns",
        "state != 'done'",
        lambda turn: turn.state is not TurnState.DONE,
        key="payload",
    ),
    Table(Recovery, "recoveries", "NOT resolved", lambda recovery: not recovery.resolved),
    Table(ContainerRun, "containers", nested=("engine",)),
)
_READ_ON_DEMAND: tuple[Table[Any], ...] = (
    Table(Result, "results"),
    Table(Worktree, "worktrees", nested=("copies",)),
    Table(Checkpoint, "checkpoints", nested=("session", "frontier", "queue")),
)
_BY_RECORD = {table.record: table for table in (*LIVE, *_READ_ON_DEMAND)}


def table_of(record: type[R]) -> Table[R]:
    return _BY_RECORD[record]
