"""Transactions, and the live state that follows each commit."""

import asyncio
import sqlite3
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any

import aiosqlite

from switchboard.errors import Blocked, SwitchboardError
from switchboard.model.state import State
from switchboard.store.tables import LIVE, R, Table, table_of


class Stale(Blocked):
    """A write was made against a state that no longer holds."""

    def __init__(self, what: str) -> None:
        super().__init__("stale", f"The {what.lower()} changed meanwhile.", "Try again.")


class Transaction:
    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection
        self.written: list[tuple[Table[Any], Any, bool]] = []  # table, record, still there

    async def execute(self, sql: str, *values: object) -> list[sqlite3.Row]:
        """For tables that have no part in the live state."""
        return list(await self._connection.execute_fetchall(sql, values))

    async def insert(self, record: R) -> R:
        table = table_of(type(record))
        values = [table.written(name, getattr(record, name)) for name in table.columns]
        marks = ", ".join("?" * len(values))
        await self.execute(
            f"INSERT INTO {table.name} ({', '.join(table.columns)}) VALUES ({marks})", *values
        )
        self.written.append((table, record, True))
        return record

    async def update(self, record: R, seen: Mapping[str, object] = {}, /, **columns: object) -> R:
        """Write just `columns`, provided that the row still has the values in `seen`."""
        table = table_of(type(record))
        where = {"id": getattr(record, "id"), **seen}  # noqa: B009 (every record has one)
        rows = await self.execute(
            f"UPDATE {table.name} SET {', '.join(f'{name} = ?' for name in columns)}"
            f" WHERE {' AND '.join(f'{name} IS ?' for name in where)} RETURNING *",
            *(table.written(name, value) for name, value in (*columns.items(), *where.items())),
        )
        if not rows:
            raise Stale(type(record).__name__)
        self.written.append((table, record := table.read(rows[0]), True))
        return record

    async def write(self, kind: type[R], sql: str, *values: object) -> list[R]:
        """Run any statement that changes rows of `kind`."""
        table = table_of(kind)
        records = [table.read(row) for row in await self.execute(f"{sql} RETURNING *", *values)]
        self.written += [(table, record, not sql.startswith("DELETE")) for record in records]
        return records


class Store:
    def __init__(self, writer: aiosqlite.Connection, reader: aiosqlite.Connection) -> None:
        self._writer = writer
        self._reader = reader  # so that a read never sees, or waits for, a transaction
        self._writing = asyncio.Lock()
        self._durable: bool | None = None
        self._closed = False
        self.state = State()

    async def load(self) -> None:
        async with self._writing:
            loaded = [await self.select(table.record, table.live_rows) for table in LIVE]
            for table, records in zip(LIVE, loaded, strict=True):
                setattr(self.state, table.name, {getattr(r, table.key): r for r in records})

    async def faults(self) -> list[str]:
        """Where the database is damaged, or the live state has drifted from it."""
        found = [f"SQLite: {row[0]}" for row in await self.rows("PRAGMA quick_check")]
        faults = [fault for fault in found if fault != "SQLite: ok"]
        for row in await self.rows("PRAGMA foreign_key_check"):
            faults.append(f"A row of {row[0]} refers to one of {row[2]} that is gone.")
        async with self._writing:
            for table in LIVE:
                stored = await self.select(table.record, table.live_rows)
                if {getattr(r, table.key): r for r in stored} != getattr(self.state, table.name):
                    faults.append(f"The live {table.name} differ from the stored ones.")
        return faults

    async def close(self) -> None:
        async with self._writing:
            self._closed = True
            await self._reader.close()
            await self._writer.close()

    async def rows(self, sql: str, *values: object) -> list[sqlite3.Row]:
        self._check_open()
        try:
            return list(await self._reader.execute_fetchall(sql, values))
        except sqlite3.DatabaseError as error:
            raise unusable(error) from error

    async def select(
        self, kind: type[R], where: str, *values: object, order: str = "+rowid"
    ) -> list[R]:
        table = table_of(kind)
        sql = f"SELECT * FROM {table.name} WHERE {where} ORDER BY {order}"
        return [table.read(row) for row in await self.rows(sql, *values)]

    @asynccontextmanager
    async def transaction(self, *, durable: bool = True) -> AsyncIterator[Transaction]:
        """All or nothing. Unless `durable`, a power cut (though no crash) may undo it."""
        async with self._writing:
            self._check_open()
            change = Transaction(self._writer)
            try:
                if durable is not self._durable:
                    await change.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                    self._durable = durable
                await change.execute("BEGIN IMMEDIATE")
                yield change
                await change.execute("COMMIT")
            except BaseException as error:
                await self._writer.rollback()
                if type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError):
                    raise unusable(error) from error
                raise
            sys.audit("switchboard.step", "commit")
            self._follow(change)

    def _check_open(self) -> None:
        if self._closed:
            raise SwitchboardError("backend_lost", "The backend is leaving.", "Try again.")

    def _follow(self, change: Transaction) -> None:
        for table, record, present in change.written:
            live = getattr(self.state, table.name, None)
            if live is None:
                continue
            key = getattr(record, table.key)
            if present and table.is_live(record):
                live[key] = record
            elif key in live and live[key].id == record.id:
                del live[key]


def unusable(why: BaseException | str) -> SwitchboardError:
    return SwitchboardError(
        "store_unusable",
        f"The store cannot be used: {why}.",
        "Nothing was changed. Free some disk space or fix the permissions, and try again.",
    )
