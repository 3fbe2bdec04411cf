"""The table of agent tools, and the checks that every call passes."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from switchboard.errors import BadInput, Blocked
from switchboard.model.frames import Frame
from switchboard.providers.table import PROVIDERS
from switchboard.text import one_line
from switchboard.workflow import lookup, observe
from switchboard.workflow.host import Host

Run = Callable[[Host, Frame, Any], Awaitable[object]]
F = TypeVar("F", bound=Run)


class Arguments(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Those of a tool that takes none."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[Arguments]
    run: Run

    @property
    def schema(self) -> dict[str, Any]:
        _, components = msgspec.json.schema_components([self.arguments])
        found = components[self.arguments.__name__]
        return {key: value for key, value in found.items() if key not in ("title", "description")}


TOOLS: dict[str, Tool] = {}


def tool(function: F) -> F:
    """Its name, docstring and `given` are what the agent sees."""
    description = " ".join((inspect.getdoc(function) or "").split())
    name = function.__name__
    TOOLS[name] = Tool(name, description, function.__annotations__["given"], function)
    return function


async def call(
    host: Host, launch_id: str, name: str, arguments: dict[str, Any], meta: dict[str, Any]
) -> object:
    if not (found := TOOLS.get(name)):
        raise BadInput("unknown_tool", f"There is no tool `{one_line(name)}`.", "List the tools.")
    try:
        given = msgspec.convert(arguments, found.arguments, strict=False)
    except (msgspec.ValidationError, UnicodeError) as fault:
        raise BadInput("bad_arguments", f"{one_line(str(fault))}.", "Correct the call.") from None
    async with host.lock:
        frame = await _calling_frame(host, launch_id, meta)
    host.stir()
    return await found.run(host, frame, given)


async def _calling_frame(host: Host, launch_id: str, meta: dict[str, Any]) -> Frame:
    if launch := host.state.launch(launch_id):
        await observe.refresh(host, launch.frame)  # the hook that announces this very call
    launch = host.state.launch(launch_id)
    if not launch or launch.frame not in host.state.frames:
        raise Blocked("frame_closed", "This frame has been closed.", "End your turn.")
    frame = lookup.still_open(host, host.state.frames[launch.frame])
    own = PROVIDERS[launch.kind].from_main_conversation(launch, frame.session, meta)
    if launch.expected_session or not own:
        raise Blocked(
            "not_main_conversation",
            "Only the frame's main conversation may use Switchboard's tools.",
            "A sub-agent or a side chat should give its answer to whoever started it.",
        )
    return frame
