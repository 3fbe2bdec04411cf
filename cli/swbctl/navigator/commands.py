"""The table of commands. Keys, footer hints, the menu and the help all come from it."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, NamedTuple

from swbctl.navigator import screens
from swbctl.navigator.actions import agents, moving, projects, reading, tasks
from swbctl.navigator.kit.keys import Key
from switchboard.api.wire import FrameInfo
from switchboard.config.keys import Action
from switchboard.model.frames import Badge
from switchboard.model.views import Screen

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator

Work = Awaitable[object] | None
Test = Callable[[FrameInfo], object]


class Command(NamedTuple):
    """`offered` only keeps the menu short: whether a thing may be done is the backend's to say."""

    names: str
    text: str
    act: Callable[..., Work]  # takes the navigator, and a frame if `offered` is given
    offered: Test | None = None
    hint: str = ""  # for the footer, while `pressing`
    pressing: Test | None = None
    hosted: bool = False  # it needs no frame, but goes to the host of the selected one

    def suits(self, frame: FrameInfo | None) -> bool:
        return not self.offered or bool(frame and self.offered(frame))

    def run(self, nav: "Navigator", frame: FrameInfo | None) -> None:
        if self.offered and not frame:
            nav.say("Select a frame first.")
        elif work := self.act(nav, frame) if self.offered or self.hosted else self.act(nav):
            nav.do(work)


def _any(frame: FrameInfo) -> bool:
    return True


def _never(frame: FrameInfo) -> bool:
    return False


def _open(frame: FrameInfo) -> bool:
    return not frame.outcome


def _task(frame: FrameInfo) -> bool:
    return _open(frame) and bool(frame.parent)


def _stopped(frame: FrameInfo) -> bool:
    return _open(frame) and frame.status is Badge.STOPPED


def _running(frame: FrameInfo) -> bool:
    return _open(frame) and frame.status is not Badge.STOPPED


def _waits(frame: FrameInfo) -> bool:
    return frame.fenced or bool(frame.transition and frame.status is not Badge.WORKING)


def _opens(screen: Screen) -> Callable[..., Work]:
    return lambda nav, frame=None: screens.show(nav, screen, frame)


def _does(action: Action) -> Callable[..., Work]:
    return lambda nav: moving.act(nav, action)


OF_A_FRAME = (
    Command("n", "Start or resume the agent", agents.start, _stopped, "start"),
    Command("g", "Go on, or take over", tasks.go_on, _waits, "go on"),
    Command("C", "Cancel the waiting move", tasks.cancel, lambda f: f.transition, "cancel"),
    Command("i", "Read the result", reading.result, _any, "result", lambda f: f.result),
    Command("b u", "Back to the parent", tasks.back, _task, "back"),
    Command("N", "New agent in the project", agents.new, _open, "new agent"),
    Command("t", "New task with a brief", _opens(Screen.TASK), _open, "task"),
    Command("p", "Queue a prompt", _opens(Screen.COMPOSER), _open),
    Command("x", "Shell in the checkout", moving.shell, _open),
    Command("v", "Details, brief, handoff", _opens(Screen.DETAIL), _any, "details", _never),
    Command("o", "Log of the conversation", _opens(Screen.LOG), _any, "log", _never),
    Command("d", "Diff", _opens(Screen.DIFF), _any, "diff", _never),
    Command("m", "Merge its branch", tasks.merge, lambda f: f.worktree, "merge"),
    Command("f", "Fork the conversation", agents.fork, lambda f: f.session, "fork", _never),
    Command("A", "Adopt a conversation", _opens(Screen.ADOPT), _open),
    Command("r", "Rename", tasks.rename, _any),
    Command("F", "Finish with a summary", tasks.complete, _task),
    Command("S", "Stop the agent", agents.stop, _running),
    Command("z", "Suspend", agents.suspend, _running),
    Command("B", "Begin a new conversation", agents.afresh, lambda f: _stopped(f) and f.session),
    Command("X delete", "Close the task", tasks.close, _task, "close"),
    Command("-", "Remove the project", projects.remove, lambda f: not f.parent),
)
GENERAL = (
    Command("a", "Go to who needs you", moving.attention),
    Command("/", "Jump and search", screens.find),
    Command("H", "History", _opens(Screen.HISTORY), hosted=True),
    Command("e", "Resume list and archive", _opens(Screen.RESUME), hosted=True),
    Command("R", "Resume all after a reboot", agents.resume_all),
    Command("W", "Leftover worktrees", _opens(Screen.CHECKOUTS), hosted=True),
    Command("+", "Add a project", projects.add),
    Command("c", "Hide or show the sidebar", _does(Action.MODE)),
    Command("Q", "Detach", _does(Action.DETACH)),
    Command("?", "Help", _opens(Screen.HELP), hint="help"),
)
ALL = OF_A_FRAME + GENERAL


def keys(nav: "Navigator", frame: FrameInfo | None, last: Key) -> list[Key]:
    """`last` comes after the frame's own keys."""

    def key(command: Command) -> Key:
        shown = command.hint and command.suits(frame)
        if shown and frame and command.pressing:
            shown = bool(command.pressing(frame))
        return Key(command.names, command.hint if shown else "", command.run, nav, frame)

    return [*map(key, OF_A_FRAME), last, *map(key, GENERAL)]


def for_reading(nav: "Navigator", frame: FrameInfo | None, names: str) -> list[Key]:
    """Some of a frame's keys, for another screen."""
    chosen = (each for each in OF_A_FRAME if each.names in names.split())
    return [Key(c.names, c.hint if c.suits(frame) else "", c.run, nav, frame) for c in chosen]
