"""Times a new worktree and a checkpoint beside bare git, and switching meanwhile."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from switchboard.api.requests.checkouts import CheckpointCreate
from switchboard.api.requests.projects import ProjectAdd
from switchboard.api.requests.tasks import TaskClose, TaskPush
from switchboard.api.requests.views import ViewFocus
from tests.benchmark.figures import BYTES, Row
from tests.benchmark.ours import Ours
from tests.benchmark.rounds import in_turn
from tests.benchmark.stage import SIZE, name, rest, serial

_PATIENCE = 600


class Repository(Ours):
    """Agent 0 works in it. Nothing is deleted until the end, so as to keep the disk quiet."""

    def fill(self, files: int) -> None:
        self.start(2)
        self.folder = Path(self.instance.frame(name(0))["checkout"])
        stream = "commit refs/heads/main\ncommitter T <t@example.invalid> 0 +0000\ndata 0\n"
        stream += "from refs/heads/main^0\n" + "".join(
            f"M 100644 inline {_path(number)}\ndata <<END\n{number}\nEND\n"
            for number in range(files)
        )
        self.git("fast-import", input=stream)
        self.git("reset", "--hard")
        time.sleep(1)  # git doubts a file that is as new as its index
        self.git("status")

    def git(self, *arguments, **options) -> None:
        self.instance.git(self.folder, *arguments, timeout=None, **options)

    def call(self, request):
        return self.instance.api.call(request, timeout=_PATIENCE)

    def worktree_child(self) -> float:
        push = TaskPush(title := f"t{serial()}", "Look.", name(0), worktree=True)
        rest()
        began = time.time()
        seen = self.terminal.moment(
            lambda: f"in {title}-" in self.terminal.text, partial(self.call, push), _PATIENCE
        )
        child = self.instance.wait_frame(f"{name(0)}/{title}", status="ready", queued=0)
        Path(child["checkout"], "kept").touch()
        self.call(TaskClose(child["id"]))
        self.call(ViewFocus(view=name(0), frame=name(0)))
        return seen - began

    def bare_worktree_and_agent(self) -> float:
        place = self.instance.root / f"t{serial()}-bare"
        rest()
        began = time.time()
        self.git("worktree", "add", "-q", place)
        terminal = self.instance.terminal(
            program="claude", cwd=place, timed=lambda seen: place.name in seen.text, **SIZE
        )
        seen = terminal.moment()
        terminal.close()
        return seen - began

    def checkpoint(self) -> float:
        began = time.perf_counter()
        self.size = self.call(CheckpointCreate(name(0))).size
        return time.perf_counter() - began

    def bare_status(self) -> float:
        return self.running("git", "--no-optional-locks", "status", cwd=self.folder)

    def switches_during(self, work) -> list[float]:
        with ThreadPoolExecutor() as beside:
            working, taken = beside.submit(work), []
            while not working.done() or self.shown:
                taken.append(self.switch())
            working.result()
        return taken


def _path(number: int) -> str:
    return f"d{number % 500}/f{number}"


def worktrees(files: int, samples: int) -> Iterator[Row]:
    with Repository() as ours:
        ours.fill(files)
        mine, bare = in_turn(samples, ours.worktree_child, ours.bare_worktree_and_agent)
        what = f"Push to the agent on screen, in a worktree of {files:,} files"
        yield Row(what, mine, "`git worktree add`, then the agent", bare, 1.3)


def checkpoints(files: int, samples: int) -> Iterator[Row]:
    with Repository() as ours:
        ours.fill(files)
        for changed in (0, 10, 1000):
            for number in range(changed):
                (ours.folder / _path(number)).write_text("changed\n" * 500)
            mine, bare = in_turn(samples, ours.checkpoint, ours.bare_status)
            what = f"Checkpoint of {files:,} files, {changed:,} changed"
            yield Row(what, mine, "`git status`", bare)
            yield Row("Its size", [ours.size], unit=BYTES)
        quiet = [ours.switch() for _ in range(samples * 2)]
        busy = ours.switches_during(lambda: [ours.checkpoint() for _ in range(samples)])
        yield Row("Switch during checkpoints", busy, "with none", quiet)
        # Under a project of its own, the task is not between the two that are switched.
        ours.git("worktree", "add", "--detach", "--no-checkout", other := ours.instance.root / "o")
        ours.call(ProjectAdd(str(other)))
        push = TaskPush("Task", "Look.", other.name, background=True, worktree=True)
        busy = ours.switches_during(partial(ours.call, push))
        yield Row("Switch while a worktree is made", busy, "with none", quiet)
