"""Opens screens. Each is a module with a class of its name, loaded when it is first wanted."""

from importlib import import_module
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from swbctl.navigator.kit.page import Page
from swbctl.navigator.place import Place
from switchboard.api.requests.views import ViewOpen
from switchboard.api.wire import FrameInfo
from switchboard.model.views import Screen

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator


def page(nav: "Navigator", screen: Screen, place: Place) -> Page:
    module = "swbctl.navigator.tree.page" if screen is Screen.TREE else f"{__name__}.{screen}"
    made: Page = getattr(import_module(module), screen.capitalize())(nav, place)
    return made


def show(nav: "Navigator", screen: Screen, on: Place | FrameInfo | None = None) -> None:
    """The sidebar is too narrow to read in, so it asks for a popup."""
    place = Place(on.id, nav.link.remote(on.host)) if isinstance(on, FrameInfo) else on or Place()
    if nav.popup:
        nav.push(page(nav, screen, place))
    else:
        at = msgspec.json.encode(replace(place, typed=nav.typed_ahead())).decode()
        nav.do(nav.link.call(ViewOpen(screen=screen, view=nav.link.view_id, at=at)))


def find(nav: "Navigator", *, from_agent: bool = False) -> None:
    """Over whatever is open, which keeps its text."""
    from swbctl.navigator.screens.search import Search

    earlier = [each for each in nav.pages if isinstance(each, Search)]
    alone = len(nav.pages) - len(earlier) == 1 and not nav.popup
    nav.push(Search(nav, Place(), from_agent=from_agent and alone))
    for each in earlier:
        nav.remove(each)
