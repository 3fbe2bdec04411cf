"""The backend as the navigator sees it: the last status, and requests to the right host."""

from switchboard.api.async_client import AsyncClient
from switchboard.api.connection import UNLESS_STOPPED
from switchboard.api.requests import Request, T
from switchboard.api.requests.views import KeyList
from switchboard.api.wire import FrameInfo, KeyInfo, Status, ViewInfo
from switchboard.config.keys import Action
from switchboard.errors import SwitchboardError


class Link:
    def __init__(self, view: str) -> None:
        self.view_id = view
        self.client = AsyncClient(view=view)
        self.status = Status(host="", views=[], projects=[], frames=[], recoveries=[])
        self.frames: dict[str, FrameInfo] = {}
        self.view: ViewInfo | None = None
        self.away: SwitchboardError | None = None  # why the status is an old one
        self.keys: list[KeyInfo] = []

    def take(self, news: Status | SwitchboardError) -> None:
        if isinstance(news, SwitchboardError):
            self.away = news
            return
        self.status, self.away = news, None
        self.frames = {frame.id: frame for frame in news.frames}
        self.view = next((view for view in news.views if view.id == self.view_id), None)

    @property
    def shown(self) -> FrameInfo | None:
        return self.frames.get(self.view.frame or "") if self.view else None

    def lineage(self, frame: FrameInfo) -> list[FrameInfo]:
        parent = self.frames.get(frame.parent or "")
        return [*self.lineage(parent), frame] if parent else [frame]

    def remote(self, host: str | None) -> str | None:
        """`host`, unless it is this one."""
        return None if host == self.status.host else host

    async def call(self, request: Request[T], host: str | None = None) -> T:
        return await self.client.call(request, host=self.remote(host))

    async def read_keys(self) -> None:
        self.keys = await self.client.call(KeyList(), start=UNLESS_STOPPED)

    def action(self, key: str) -> Action | None:
        return next((Action(each.action) for each in self.keys if each.key == key), None)

    def key(self, action: Action) -> str:
        return next((key.key for key in self.keys if key.action == action), "")
