"""The tray: draws each status that the backend pushes, and passes each click back to it."""

import asyncio
import sys
from collections.abc import Coroutine
from contextlib import suppress

from switchboard.api.async_client import AsyncClient
from switchboard.api.requests.backend import RecoveryDismiss, RecoveryRun
from switchboard.api.requests.checkouts import FrameResumeAll
from switchboard.api.requests.projects import ProjectAdd, ProjectRecent
from switchboard.api.requests.views import ViewEnter
from switchboard.api.requests.windows import ViewerList, WindowWanted
from switchboard.api.wire import Status
from switchboard.errors import SwitchboardError
from switchboard.model.frames import Badge
from switchboard.model.recoveries import RecoveryKind
from switchboard.text import one_line
from switchboard_desktop import dialogs, entries, outline, session, sight
from switchboard_desktop.choices import Choice, Verb
from switchboard_desktop.notifier import Notifier
from switchboard_desktop.panel import Panel
from switchboard_desktop.windows import Windows

_PANEL_GRACE = 10  # seconds; at login the panel is often just behind
_NO_PANEL = (
    "This desktop has no system tray yet.",
    "The icon appears when one starts, such as waybar, trayer or GNOME's AppIndicator extension."
    " Notifications work meanwhile.",
)


class Tray:
    def __init__(self) -> None:
        self.quit = asyncio.Event()
        self._client = AsyncClient(login=True)
        self._panel = Panel(self._choose)
        self._windows = Windows(self._client)
        self._notifier = Notifier(self._choose, self._watched, self._panel.balloon)
        self._status: Status | None = None
        self._trouble: str | None = None
        self._connected = asyncio.Event()
        self._busy: dict[Choice | str, asyncio.Task[None]] = {}

    async def run(self) -> None:
        self._draw()
        await self._panel.appear()
        await sight.windows(self._windows.desktop)  # so that the first click finds it connected
        async with asyncio.TaskGroup() as group:
            loops = self._follow(), self._relay(), self._notifier.run(), self._miss_panel()
            tasks = [group.create_task(loop) for loop in loops]
            await self.quit.wait()
            for task in (*tasks, *self._busy.values()):
                task.cancel()

    async def _miss_panel(self) -> None:
        if not self._panel.present():
            print(*_NO_PANEL, file=sys.stderr, flush=True)
            await asyncio.sleep(_PANEL_GRACE)
            if not self._panel.present():
                await self._notifier.say(*_NO_PANEL)

    async def _follow(self) -> None:
        async for update in self._client.watch():
            if isinstance(update, Status):
                self._status, self._trouble = update, None
                self._connected.set()
                self._notifier.follow(update)
            else:
                self._trouble = update.message
            self._draw()

    async def _relay(self) -> None:
        """A key in one canonical window can ask for another's."""
        request = WindowWanted(str(session.name()))
        while await self._connected.wait():
            try:
                async for wanted in self._client.answers(request, start=False):
                    self._choose(Choice(Verb.VIEW, wanted.host, wanted.view))
            except SwitchboardError:
                self._connected.clear()

    def _draw(self) -> None:
        badge: Badge | None = Badge.OFFLINE
        summary = "not connected"
        if self._status and not self._trouble:
            badge, summary = outline.overall(self._status)
        rows = outline.rows(self._status, self._trouble, entries.autostarts())
        self._panel.show(rows, badge, summary)

    async def _watched(self, views: set[str]) -> set[str]:
        viewers = []
        with suppress(SwitchboardError):
            viewers = await self._client.call(ViewerList(), start=False)
        listed = await sight.windows(self._windows.desktop)
        return {view for view in views if sight.watched(listed, viewers, view)}

    def _choose(self, choice: Choice) -> None:
        """A click on what is already being done adds nothing."""
        if choice not in self._busy:
            self._start(choice, self._attempt(choice))

    def _start(self, key: Choice | str, work: Coroutine[None, None, None]) -> None:
        self._busy[key] = asyncio.ensure_future(work)
        self._busy[key].add_done_callback(lambda _: self._busy.pop(key))

    async def _attempt(self, choice: Choice) -> None:
        try:
            await self._carry_out(choice)
        except SwitchboardError as error:
            said = await self._notifier.say("Switchboard", f"{error.message}\n{error.remedy}")
            if not said and error.message not in self._busy:
                self._start(error.message, self._explain(error))

    async def _explain(self, error: SwitchboardError) -> None:
        await dialogs.explain(error.message, error.remedy)

    async def _carry_out(self, choice: Choice) -> None:
        match choice.verb:
            case Verb.VIEW:
                await self._enter(ViewEnter(view=choice.id), choice.host)
            case Verb.PROJECT:
                await self._enter(ViewEnter(project=choice.id), choice.host)
            case Verb.FRAME:
                await self._enter(ViewEnter(frame=choice.id), choice.host)
            case Verb.RECOVERY:
                await self._recover(choice)
            case Verb.RESUME_ALL:
                await self._resume_all(choice.host)
            case Verb.ADD_PROJECT:
                if folder := await dialogs.pick_folder(await self._client.call(ProjectRecent())):
                    project = await self._client.call(ProjectAdd(folder))
                    self._choose(Choice(Verb.PROJECT, None, project.id))
            case Verb.AUTOSTART:
                try:
                    entries.set_autostart(not entries.autostarts())
                finally:
                    self._draw()
            case Verb.QUIT:
                self.quit.set()

    async def _enter(self, target: ViewEnter, host: str | None) -> None:
        view = await self._client.call(target, host=host)
        await self._windows.show(view, host)
        self._notifier.seen(view.id)

    async def _resume_all(self, host: str | None) -> None:
        frames = await self._client.call(FrameResumeAll(), host=host)
        if failed := [frame for frame in frames if frame.warning and not frame.pid]:
            message = f"{len(failed)} of {len(frames)} agents did not come back."
            reason = f"{failed[0].name}: {one_line(str(failed[0].warning), 400)}"
            raise SwitchboardError("not_all_resumed", message, reason)

    async def _recover(self, choice: Choice) -> None:
        listed = self._status.recoveries if self._status else []
        recovery = next((each for each in listed if each.id == choice.id), None)
        if recovery is None:
            return
        if recovery.kind is RecoveryKind.SAFE_AUTO:
            await self._client.call(RecoveryRun(recovery.id), host=choice.host)
        elif recovery.kind is RecoveryKind.OPEN_VIEW:
            await self._enter(ViewEnter(recovery=recovery.id), choice.host)
        elif await dialogs.explain(recovery.message, recovery.remedy, "Dismiss"):
            await self._client.call(RecoveryDismiss(recovery.id), host=choice.host)
