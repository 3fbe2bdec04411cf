"""Changes what the view shows."""

from typing import TYPE_CHECKING

from swbctl.navigator import screens
from switchboard.api.requests.views import ViewAct, ViewEnter, ViewFocus
from switchboard.api.wire import FrameInfo
from switchboard.config.keys import Action

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator


async def show(nav: "Navigator", frame: FrameInfo, *, confirm: bool = False) -> None:
    link = nav.link
    with nav.finishing():
        if link.remote(frame.host):
            await link.call(ViewEnter(frame=frame.id), frame.host)
        else:
            await link.call(ViewFocus(view=link.view_id, frame=frame.id, confirm=confirm))


async def to_agent(nav: "Navigator") -> None:
    """Move the cursor to whichever frame is shown."""
    await nav.link.call(ViewFocus(view=nav.link.view_id))


async def act(nav: "Navigator", action: Action) -> None:
    with nav.finishing():
        await nav.link.call(ViewAct(action=action, view=nav.link.view_id))


async def from_popup(nav: "Navigator", action: Action) -> None:
    """tmux gives a popup every key, ours too. Those that open a popup close this one."""
    if action in (Action.SIDEBAR, Action.RESULT, Action.HELP):
        nav.exit()
    elif action is Action.SEARCH:
        screens.find(nav)
    else:
        await act(nav, action)


async def attention(nav: "Navigator") -> None:
    await act(nav, Action.ATTENTION)


async def shell(nav: "Navigator", frame: FrameInfo) -> None:
    link = nav.link
    if link.view and link.view.frame == frame.id:
        await act(nav, Action.SHELL)
        return
    here = ViewFocus(view=link.view_id, frame=frame.id)
    with nav.finishing():
        going = ViewEnter(frame=frame.id) if link.remote(frame.host) else here
        if not (view := await link.call(going, frame.host)).shell:
            await link.call(ViewAct(action=Action.SHELL, view=view.id), frame.host)
