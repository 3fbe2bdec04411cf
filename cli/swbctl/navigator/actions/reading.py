"""Opens what a frame has to show."""

from typing import TYPE_CHECKING

from swbctl.navigator import screens
from swbctl.navigator.place import Place
from switchboard.api.wire import FrameInfo
from switchboard.model.views import Screen

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator


async def result(nav: "Navigator", frame: FrameInfo) -> None:
    """That of the child which last came back to an open frame; otherwise the frame's own."""
    source = frame.result.frame if frame.result and not frame.outcome else frame.id
    screens.show(nav, Screen.RESULT, Place(source, nav.link.remote(frame.host)))
