"""What Switchboard needs to know of an agent's program."""

import json
import os
import shlex
from enum import Flag, StrEnum, auto
from typing import Any

from msgspec import Struct

from switchboard.model.activity import Activity, Event, Reading, TurnOutcome
from switchboard.model.callers import Environment
from switchboard.model.frames import Session
from switchboard.model.launches import Launch
from switchboard.model.views import Capture
from switchboard.relay.folder import HookMode, LaunchFolder

SERVER = "switchboard"  # our name among an agent's MCP servers
CAPABILITY = "SWB_TOKEN"  # the variable in which an agent holds its bearer token
REPLACED = "SWB_REPLACED"  # JSON: what an invocation's variables were before; null is unset


class Plan(Struct, frozen=True):
    """One launch, as it is asked of a provider."""

    command: tuple[str, ...]  # the program's full path, and the profile's flags
    checkout: str
    folder: LaunchFolder
    environment: Environment
    tools_url: str
    instructions: str
    resume: Session | None = None
    fork: Session | None = None
    prompt: str | None = None
    read_only: bool = False
    profile: str = ""
    resume_arguments: tuple[str, ...] | None = None  # the profile's
    tools_command: tuple[str, ...] | None = None  # in a container, an MCP server in the URL's place

    def hook(self, mode: HookMode) -> str:
        """A shell command line that runs our hook, which reads the event on its stdin."""
        return shlex.join(["exec", "/bin/sh", self.folder.hook, mode])


class Invocation(Struct, frozen=True):
    arguments: list[str]
    variables: Environment = {}  # set over the plan's environment
    files: dict[str, str] = {}  # written to the launch's folder, by name
    session: str | None = None  # the UUID that it will report, if that is known ahead
    status_folder: str | None = None  # a change to a file here calls for a new reading
    listener: str | None = None  # a shell script that reads a copy of the pane's output

    def environment(self, plan: Plan) -> Environment:
        before = {name: plan.environment.get(name) for name in self.variables}
        note = {REPLACED: json.dumps(before)} if before else {}
        return plan.environment | self.variables | note


class Belongings(Struct, frozen=True):
    """What a program needs of the user's files when it runs in a container."""

    shared: tuple[str, ...] = ()  # folders, with its login and its conversations
    guarded: tuple[str, ...] = ()  # read-only: they name commands that it would run on the host
    copied: tuple[str, ...] = ()  # likewise, but it insists on writing to them


class Watch(Flag):
    """What, besides hooks and the status folder, calls for a new reading."""

    NOTHING = 0
    TITLE = auto()  # the pane's title changes, leading symbols aside
    OUTPUT = auto()  # the cursor moves to another line; told at most twice a second


class Signs(Struct, frozen=True):
    """What can be seen of a launch from outside."""

    now: float
    title: str = ""  # with Watch.TITLE
    title_since: float = 0.0
    screen: str = ""  # only until the agent is up
    folder: str = ""  # the launch's; whatever writes there nudges the backend itself
    inside: int | None = None  # in a container, the process that stands for the launch's own
    gated: bool = False  # it has yet to ask for its tools


class Box(StrEnum):
    """What is in the agent's input box."""

    EMPTY = "empty"  # provably, and Enter would submit to the main conversation
    TEXT = "text"
    UNKNOWN = "unknown"


class Provider:
    """The defaults are those of a program that knows nothing of Switchboard."""

    kind: str
    label: str
    program: str | None = None
    install = ""  # a command that installs it
    known_version = ""  # the one that the tests run; any other is used all the same
    needs = ""  # what its settings must allow
    config_variables: tuple[str, ...] = ()  # those that say where its conversations are
    session_markers: tuple[str, ...] = ()  # variables that it sets for its own children
    trial_variables: Environment = {}  # noqa: RUF012 (they let `doctor` start it in an empty folder)
    watch = Watch.NOTHING
    has_tools = False
    takes_control_turns = False
    takes_first_prompt = True  # a control turn can be given on its command line
    confirms_claims = False  # a hook tells when a claim's answer has reached it
    can_fork = False
    can_be_read_only = False
    unexplained = TurnOutcome.COMPLETED  # how a turn has ended when no hook says
    wake_limit = 10.0  # seconds from a wake-up to its prompt hook

    def default_command(self, environment: Environment) -> tuple[str, ...]:
        return (self.program,) if self.program else ()

    def invocation(self, plan: Plan) -> Invocation:
        return Invocation(list(plan.command))

    def belongings(self, environment: Environment) -> Belongings:
        return Belongings()

    def can_resume(self, session: Session) -> bool:
        return bool(session.transcript and os.path.exists(session.transcript))

    def event(self, hook: bytes, at: float, pid: int | None) -> Event | None:
        """None for a hook that says nothing of the main conversation. `pid` ran the hook."""
        return None

    def read(self, launch: Launch, activity: Activity, signs: Signs) -> Reading | None:
        """The program's own status. None leaves the last reading standing."""
        raise NotImplementedError

    def status_file(self, launch: Launch) -> str | None:
        """The one file of the status folder that matters, if that is known."""
        return None

    def box(self, launch: Launch, session: Session | None, capture: Capture) -> Box:
        return Box.UNKNOWN

    def can_wake(self, launch: Launch, session: Session | None, folder: LaunchFolder) -> bool:
        """Whether `wake` would start a turn now, with no typing."""
        return folder.has_waiter()  # it runs our hook in the mode WAIT

    async def wake(
        self,
        turn: str,
        program: str,
        session: Session | None,
        folder: LaunchFolder,
        environment: Environment,
    ) -> None:
        """Send the control sentence by the program's own channel."""
        folder.wake(turn)

    def from_main_conversation(
        self, launch: Launch, session: Session | None, meta: dict[str, Any]
    ) -> bool:
        """Whether a tool call with this MCP `_meta` is the frame's own."""
        return False

    def prompt_context(self, text: str) -> str:
        """What the prompt hook prints to add `text` to the user's turn."""
        return added_context("UserPromptSubmit", text)

    async def has_hooks(self, plan: Plan, activity: Activity) -> bool:
        """Whether a launch that is up, and has had no prompt, runs our hooks."""
        return activity.pid is not None


def added_context(event: str, text: str) -> str:
    return json.dumps({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}})
