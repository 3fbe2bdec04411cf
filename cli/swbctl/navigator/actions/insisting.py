"""Turns a refusal that a confirmation would lift into a question."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from swbctl.navigator.kit.dialogs import Question
from switchboard.api.requests import Request
from switchboard.api.wire import FrameInfo
from switchboard.errors import Blocked

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator

T = TypeVar("T")
_QUESTIONS = {
    "recursive": ("Close them too?", "close all"),
    "confirm": ("Do it anyway?", "do it"),
    "commit": ("Commit that first?", "commit"),
}


async def insist(
    nav: "Navigator", request: Request[T], frame: FrameInfo, then: Callable[[T], Awaitable[None]]
) -> None:
    try:
        answer = await nav.link.call(request, frame.host)
    except Blocked as refusal:
        named = (flag for flag in _QUESTIONS if f"--{flag}" in refusal.remedy)
        flag = next((flag for flag in named if getattr(request, flag, None) is False), None)
        if not flag:
            raise
        again, (title, verb) = replace(request, **{flag: True}), _QUESTIONS[flag]
        nav.hush()
        nav.push(
            Question(nav, title, refusal.message, verb, lambda: insist(nav, again, frame, then))
        )
    else:
        await then(answer)
