"""Opens the store: checks its format, backs it up and migrates it, or sets a damaged one aside."""

import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import aiosqlite

from switchboard import private
from switchboard.errors import SwitchboardError
from switchboard.store.database import Store, unusable
from switchboard.version import STORE_FORMAT

# Each is a folder of SQL files, which run in the order of their names.
MIGRATIONS = tuple(
    Path(__file__).with_name(f"format_{number}") for number in range(1, STORE_FORMAT + 1)
)
_SUFFIXES = "-wal", "-shm", ""
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


async def open_store(path: str) -> tuple[Store, str | None]:
    """The store, and where its predecessor went if that was damaged. The caller holds the guard."""
    try:
        return await _open(path), None
    except (sqlite3.Error, SwitchboardError) as error:
        fault = error if isinstance(error, sqlite3.Error) else error.__cause__
        if not isinstance(fault, sqlite3.Error):
            raise
        if fault.sqlite_errorcode & 0xFF not in DAMAGE:
            raise unusable(fault) from fault
    aside = f"{path}.damaged-{time.time_ns()}"
    for suffix in _SUFFIXES:
        if os.path.exists(path + suffix):
            os.rename(path + suffix, aside + suffix)
    return await _open(path), aside


async def _open(path: str) -> Store:
    # SQLite would open it for reading, and go on refusing to write after that is put right.
    for file in (path + suffix for suffix in _SUFFIXES):
        if os.path.exists(file) and not os.access(file, os.W_OK):
            raise unusable(f"{file} is read-only")
    migrate(path, MIGRATIONS)
    store = Store(await _connect(path), await _connect(path))
    try:
        await store.load()
    except BaseException:
        await store.close()
        raise
    return store


def migrate(path: str, migrations: tuple[Path, ...]) -> None:
    found = _format(path)
    if found > len(migrations):
        raise newer_store(found)
    if found == len(migrations):
        return
    private.write(path, "", "a")  # SQLite gives its other files the same mode
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        if found:
            private.write(f"{path}.format-{found}", "")
            with closing(sqlite3.connect(f"{path}.format-{found}")) as backup:
                database.backup(backup)
        database.execute("PRAGMA journal_mode = WAL")
        files = [file for step in migrations[found:] for file in sorted(step.glob("*.sql"))]
        steps = "\n".join(file.read_text("utf-8") for file in files)
        database.executescript(
            f"BEGIN IMMEDIATE; {steps}; PRAGMA user_version = {len(migrations)}; COMMIT"
        )


def newer_store(found: int, readable: int = STORE_FORMAT) -> SwitchboardError:
    return SwitchboardError(
        "store_newer",
        f"The store has format {found}, and this Switchboard reads up to {readable}.",
        "Upgrade Switchboard. The store has not been touched.",
    )


def _format(path: str) -> int:
    if not os.path.exists(path):
        return 0
    with closing(sqlite3.connect(f"{Path(path).as_uri()}?mode=ro", uri=True)) as database:
        return int(database.execute("PRAGMA user_version").fetchone()[0])


async def _connect(path: str) -> aiosqlite.Connection:
    connection = await aiosqlite.connect(path, isolation_level=None, timeout=2)
    connection.row_factory = sqlite3.Row
    await connection.execute_fetchall("PRAGMA foreign_keys = ON")
    return connection
