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
    if link.remote(frame.host):
        await link.call(ViewEnter(frame=frame.id), frame.host)
    else:
        await link.call(ViewFocus(view=link.view_id, frame=frame.id, confirm=confirm))
    nav.finish()


async def to_agent(nav: "Navigator") -> None:
    """Move the cursor to whichever frame is shown."""
    await nav.link.call(ViewFocus(view=nav.link.view_id))


async def act(nav: "Navigator", action: Action) -> None:
    await nav.link.call(ViewAct(action=action, view=nav.link.view_id))
    nav.finish()


async def from_popup(nav: "Navigator", action: Action) -> None:
    """tmux gives a popup every key, ours too. Those that open a popup close this one."""
    if action in (Action.SIDEBAR, Action.RESULT, Action.HELP):
        nav.finish()
    elif action is Action.SEARCH:
        screens.find(nav)
    else:
        await act(nav, action)


async def attention(nav: "Navigator") -> None:
    await act(nav, Action.ATTENTION)


async def shell(nav: "Navigator", frame: FrameInfo) -> None:
    link = nav.link
    if link.remote(frame.host):
        view = await link.call(ViewEnter(frame=frame.id), frame.host)
        if not view.shell:
            await link.call(ViewAct(action=Action.SHELL, view=view.id), frame.host)
        nav.finish()
    elif frame.id != (link.view and link.view.frame):
        view = await link.call(ViewFocus(view=link.view_id, frame=frame.id))
        await link.call(ViewAct(action=Action.SHELL, view=view.id))
        nav.finish()
    else:
        await act(nav, Action.SHELL)
