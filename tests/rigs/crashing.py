"""Kills an instance's backend at a chosen step: just after a commit or a tmux command."""

from contextlib import contextmanager, suppress
from itertools import count

from switchboard.api.requests.backend import BackendStatus
from switchboard.errors import SwitchboardError
from tests.rigs.waiting import until

# The file's first line gives the fatal step: by its number, by `=` and its name, or as the first
# whose name is not among those listed. Each step taken adds its name.
_HOOK = """
import os, sys

LOOKING = ("tmux list-", "tmux show-", "tmux display-message", "tmux capture-pane")

def step(event, arguments):
    if event not in EVENTS or str(arguments[0]).startswith(LOOKING):
        return
    frame = sys._getframe()
    while frame.f_back and "/workflow/" not in frame.f_code.co_filename:
        frame = frame.f_back
    module = os.path.basename(frame.f_code.co_filename).removesuffix(".py")
    try:
        with open(os.path.expanduser("~/steps"), "r+") as file:
            fatal, *taken = file.read().splitlines()
            name = f"{module}.{frame.f_code.co_name}: {arguments[0]}"
            name += " again" * (name in taken)
            due = len(taken) + 1 == int(fatal) if fatal.isdigit() else name not in fatal.split("|")
            due = name == fatal[1:] if fatal.startswith("=") else due
            dies = due and "killed" not in taken
            print(name + "\\nkilled" * dies, file=file)
    except FileNotFoundError:
        return
    if dies:
        os.kill(os.getpid(), 9)

sys.addaudithook(step)
"""


class Crashes:
    """Make it before the backend starts. `killed_at` names each step that was fatal."""

    def __init__(self, instance, also=()) -> None:
        """The audit events in `also` count as steps too."""
        events = "switchboard.step", *also
        instance.inject(f"EVENTS = {events!r}{_HOOK}")
        self._api = instance.api
        self._steps = instance.home / "steps"
        self.killed_at: list[str] = []

    def arm(self, step: int | str) -> None:
        (draft := self._steps.with_suffix(".new")).write_text(f"{step}\n")
        draft.replace(self._steps)

    def disarm(self) -> str | None:
        """The step at which the backend was killed, if it came that far."""
        with suppress(FileNotFoundError):
            taken = self._steps.replace(f"{self._steps}.old").read_text().splitlines()
            if "killed" in taken:
                self.killed_at.append(taken[taken.index("killed") - 1])
                return self.killed_at[-1]
        return None

    def at_each_step(self, stride: int = 1):
        """Yields `(number, armed)` until the block run `with armed` gets through alive."""
        for number in count((stride + 1) // 2, stride):
            before = len(self.killed_at)
            yield number, self._armed(number)
            if len(self.killed_at) == before:
                assert number > stride, "the operation has no step"
                return

    def at_each_named_step(self):
        """The same by name, for an operation whose steps mingle with those of an agent's hooks."""
        for number in count(1):
            yield number, self._armed("|".join(self.killed_at))
            if len(self.killed_at) < number:
                assert number > 1, "the operation has no step"
                return

    @contextmanager
    def _armed(self, step: int | str):
        self.arm(step)
        try:
            with surviving():
                yield
        finally:
            print("killed at", self.disarm() or "no step")
        eventually(lambda: self._api.call(BackendStatus()), "a backend")


@contextmanager
def surviving():
    """Passes over a request's failure if the backend's death was the cause."""
    try:
        yield
    except ConnectionError:
        pass
    except SwitchboardError as error:
        if error.code != "backend_lost":
            raise


def eventually(condition, what: str):
    """Like `until`, though the backend may die under any of the tries."""

    def tried():
        with surviving():
            return condition()

    return until(tried, what)
