"""The backend is killed part-way through an operation. No work may be lost.

A run tries a spread of the steps; SWITCHBOARD_EVERY_STEP=1 tries each of them.
"""

import os
import shutil

import pytest

from switchboard.api.requests import checkouts, tasks
from tests.parallel.conftest import Shop
from tests.parallel.test_checkpoints import WORK, state
from tests.rigs.crashing import Crashes
from tests.rigs.waiting import until

EVERY_STEP = bool(os.environ.get("SWITCHBOARD_EVERY_STEP"))
pytestmark = pytest.mark.timeout(3600 if EVERY_STEP else 180)


@pytest.fixture
def crashes(instance):
    """The end of each git command, and each deletion of a folder, is a step too."""
    return Crashes(instance, also=("switchboard.program", "shutil.rmtree"))


@pytest.fixture
def shop(instance, crashes):
    return Shop(instance)


@pytest.fixture
def rounds(instance, crashes):
    """Gives a way to make a request that is killed a little later each round, until none is."""

    def each_round(stride: int):
        for step, armed in crashes.at_each_step(1 if EVERY_STEP else stride):

            def attempt(request, armed=armed):
                with armed:
                    instance.api.call(request)

            yield step, attempt
            assert instance.json("backend", "check")["problems"] == []

    return each_round


def close_if_open(shop, task):
    if shop.instance.frame(task["id"])["state"] != "closed":
        shop.close(task)


def test_a_kill_while_closing_keeps_work(shop, rounds):
    for step, attempt in rounds(28):
        task = shop.push(f"Task {step}")
        shop.sh(WORK, task)
        before = state(shop, task)
        attempt(tasks.TaskClose(task["id"], confirm=True))
        close_if_open(shop, task)
        assert "uncommitted work" in shop.left()[task["name"]]
        assert state(shop, task) == before
        shop.sh("git reset --hard main; git clean -fd", task)
        assert shop.instance.json("checkout", "prune")["kept"] == []


def test_a_kill_while_removing_is_finished_by_the_next_backend(instance, shop, rounds):
    home = instance.state / "worktrees"
    for step, attempt in rounds(16):
        task = shop.push(f"Task {step}")
        attempt(tasks.TaskClose(task["id"], confirm=True))
        close_if_open(shop, task)
        until(lambda: not any(home.iterdir()), lambda: f"{list(home.iterdir())} to go")
        assert shop.left() == {}
        assert shop.sh("git worktree list | wc -l; git branch") == "1\n* main"


def test_a_kill_while_merging_merges_all_or_nothing(instance, shop, rounds):
    task = shop.push()
    shop.sh("echo mine >> a.txt")
    for step, attempt in rounds(24):
        shop.sh(f"echo 1 > one{step}; echo 2 > two{step}", task)
        shop.sh(f"git commit --allow-empty -m Beside{step}")
        attempt(checkouts.FrameMerge(task["id"], commit=True))
        assert shop.sh(f"cat one{step} two{step}", task) == "1\n2"
        instance.run("frame", "merge", "--frame", task["id"], "--commit")
        assert shop.sh(f"cat one{step} two{step}; git status --porcelain") == "1\n2\n M a.txt"


def test_a_kill_while_suspending_ends_in_a_checkpoint_or_no_suspend(instance, shop, rounds):
    task = shop.push()
    shop.sh(WORK, task)
    folder = instance.state / "checkpoints"
    for step, attempt in rounds(16):
        shop.sh(f"echo {step} > latest", task)
        before, known = state(shop, task), listed(instance, task)
        attempt(checkouts.FrameSuspend(task["id"]))
        assert state(shop, task) == before
        if instance.frame(task["id"])["suspended"]:
            until(lambda known=known: listed(instance, task) - known, "a new checkpoint")
            until(lambda: set(os.listdir(folder)) == listed(instance, task), "none to be stranded")
            shutil.rmtree(task["checkout"])
        instance.run("frame", "resume", "--frame", task["id"])
        assert state(shop, task) == before


def listed(instance, task) -> set[str]:
    return {each.id for each in instance.api.call(checkouts.CheckpointList(task["id"]))}


def test_a_kill_while_restoring_never_passes_half_a_worktree_off_as_whole(instance, shop, rounds):
    task = shop.push()
    shop.sh(WORK, task)
    before = state(shop, task)
    instance.run("frame", "suspend", "--frame", task["id"])
    for _, attempt in rounds(24):
        shutil.rmtree(task["checkout"])
        shop.sh("git worktree prune")
        instance.wait_frame(task["id"], health="recoverable")
        attempt(checkouts.CheckpointRestore(task["id"]))
        if instance.frame(task["id"])["health"] != "ok":
            instance.run("checkpoint", "restore", "--frame", task["id"])
        assert state(shop, task) == before


def test_a_kill_while_pushing_leaves_a_whole_task_or_none(instance, shop, rounds):
    shop.sh("echo key > .env; echo mine >> a.txt")
    instance.configure(defaults={"worktree_copy": [".env"]})
    options = {"provider": "sh", "background": True, "worktree": True}
    for step, attempt in rounds(12):
        attempt(tasks.TaskPush(f"Task {step}", "Do it.", "shop", **options))
        for task in instance.json("frame", "list")[1:]:
            assert shop.sh("cat .env; git status --porcelain", task) == "key"
            shop.close(task)
        until(lambda: not shop.left(), lambda: f"{shop.left()} to go")
        assert shop.sh("git worktree list | wc -l; git branch; git status -s") == (
            "1\n* main\n M a.txt"
        )
