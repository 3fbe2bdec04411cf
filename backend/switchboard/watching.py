"""Learns of changes to files without polling."""

import asyncio
import logging
import os
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from watchdog.observers.api import BaseObserver

log = logging.getLogger(__name__)


class Folders:
    def __init__(self) -> None:
        self._observer: BaseObserver | None = None
        self._watched: dict[str, tuple[int, Callable[[], None]]] = {}

    def watch(self, folder: str, changed: Callable[[str], object], *, appends: bool = True) -> bool:
        """Call `changed` on the running loop with each file that changes. False if it cannot.

        Unless `appends`, a write counts only when its file is closed.
        """
        try:
            inode = os.stat(folder).st_ino
            if folder not in self._watched or self._watched[folder][0] != inode:
                self.forget(folder)
                self._watched[folder] = inode, self._schedule(folder, changed, appends)
        except FileNotFoundError:
            return False
        except OSError as error:
            log.warning("Cannot watch %s: %s", folder, error)
            return False
        return True

    def forget(self, folder: str) -> None:
        if watched := self._watched.pop(folder, None):
            watched[1]()

    def _schedule(
        self, folder: str, changed: Callable[[str], object], appends: bool
    ) -> Callable[[], None]:
        from watchdog import events, observers

        loop = asyncio.get_running_loop()

        class Handler(events.FileSystemEventHandler):
            def on_any_event(self, event: events.FileSystemEvent) -> None:
                loop.call_soon_threadsafe(changed, os.fsdecode(event.dest_path or event.src_path))

        if not (observer := self._observer):
            observer = self._observer = observers.Observer()
            observer.start()
        closes = "Inotify" in type(observer).__name__  # only Linux reports them
        written = events.FileModifiedEvent if appends or not closes else events.FileClosedEvent
        kinds: list[type[events.FileSystemEvent]] = [
            *(written, events.FileCreatedEvent, events.FileMovedEvent, events.FileDeletedEvent),
            *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent),
        ]
        watch = observer.schedule(Handler(), folder, event_filter=kinds)
        return lambda: observer.unschedule(watch)
