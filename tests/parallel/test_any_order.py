"""Commands in a random order, against a model of what work there is and where it must be."""

import random
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from switchboard.api.requests import checkouts, frames, tasks
from switchboard.errors import Blocked
from switchboard.model.worktrees import MergeMethod

STEPS = 45


@dataclass
class Task:
    frame: dict
    loose: set[str] = field(default_factory=set)  # files that are not committed
    committed: set[str] = field(default_factory=set)  # and not merged
    is_open: bool = True
    is_removed: bool = False

    @property
    def id(self) -> str:
        return self.frame["id"]


class Model:
    """Each `on_` method is a move. Every file has a name of its own, which is also its text."""

    def __init__(self, shop, dice) -> None:
        self.shop, self.dice, self.call = shop, dice, shop.instance.api.call
        self.tasks: list[Task] = []
        self.merged: set[str] = set()

    def step(self, number: int) -> None:
        present = [task for task in self.tasks if not task.is_removed]
        if sum(task.is_open for task in present) < 2:
            self.tasks.append(Task(self.shop.push(f"Task {number}")))
            return
        task = self.dice.choice(present)
        moves = [self.on_write] * 3 + [self.on_commit, self.on_merge, self.on_merge, self.on_prune]
        if task.is_open:
            moves += [self.on_close, self.on_suspend, self.on_delete, self.on_restore, self.on_kill]
        move = self.dice.choice(moves)
        print(number, move.__name__, task.frame["name"])
        move(task, f"file{number}")

    def on_write(self, task, name):
        self.shop.sh(
            f"echo {name} > {name}" + self.dice.choice(["", f"; git add {name}"]), task.frame
        )
        task.loose.add(name)

    def on_commit(self, task, name):
        self.shop.sh(f"echo {name} > {name}; git add .; git commit -m {name}", task.frame)
        task.committed |= task.loose | {name}
        task.loose = set()

    def on_merge(self, task, _):
        commit, method = self.dice.random() < 0.5, self.dice.choice(list(MergeMethod))
        request = checkouts.FrameMerge(task.id, method, commit)
        if task.loose and not task.committed and not commit:
            with pytest.raises(Blocked, match="--commit"):
                self.call(request)
            return
        self.call(request)
        self.merged |= task.committed | (task.loose if commit else set())
        task.committed, task.loose = set(), set() if commit else task.loose
        self._release(task)

    def on_close(self, task, _):
        self.call(tasks.TaskClose(task.id, confirm=True))
        task.is_open = False
        self._release(task)

    def on_prune(self, *_):
        self.call(checkouts.CheckoutPrune())
        for task in self.tasks:
            self._release(task)

    def on_suspend(self, task, _):
        self.call(checkouts.FrameSuspend(self.dice.choice([task.id, "shop"])))
        if self.dice.random() < 0.5:
            self.call(frames.FrameStart(task.id))

    def on_delete(self, task, _):
        self.call(checkouts.CheckpointCreate(task.id))
        shutil.rmtree(task.frame["checkout"])
        self.shop.sh(self.dice.choice(["true", "git worktree prune"]))
        self.call(checkouts.FrameResume(task.id))

    def on_restore(self, task, name):
        """Work that is newer than the checkpoint stays."""
        self.call(checkouts.CheckpointCreate(task.id))
        self.dice.choice([self.on_write, self.on_commit])(task, name)
        self.call(checkouts.CheckpointRestore(task.id))

    def on_kill(self, *_):
        self.shop.instance.kill_backend()
        self.shop.instance.run("status")

    def _release(self, task):
        task.is_removed = not (task.is_open or task.loose or task.committed)

    def check(self) -> None:
        assert {path.name for path in self.shop.folder.glob("file*")} == self.merged
        for task in self.tasks:
            place = Path(task.frame["checkout"])
            assert place.exists() != task.is_removed
            for name in task.loose | task.committed:
                assert (place / name).read_text() == f"{name}\n"


@pytest.mark.parametrize("seed", [0])
def test_no_order_of_commands_loses_work_or_keeps_a_spent_worktree(shop, seed):
    model = Model(shop, random.Random(seed))
    for number in range(STEPS):
        model.step(number)
        model.check()
    assert model.merged
