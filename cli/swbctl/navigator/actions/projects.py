"""Adds and removes projects."""

from typing import TYPE_CHECKING

from swbctl.navigator.kit.dialogs import Question
from switchboard.api.requests.projects import ProjectRemove
from switchboard.api.wire import FrameInfo

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator


def add(nav: "Navigator") -> None:
    from swbctl.navigator.screens.folders import Folders

    nav.push(Folders(nav))


def remove(nav: "Navigator", frame: FrameInfo) -> None:
    async def act() -> None:
        await nav.link.call(ProjectRemove(project=frame.project), frame.host)
        nav.say("Removed.")

    text = f"{frame.project}\n\nSwitchboard forgets it. Its folder is left as it is."
    nav.push(Question(nav, "Remove this project?", text, "remove", act))
