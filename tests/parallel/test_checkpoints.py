import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from switchboard.api.requests.checkouts import CheckpointCreate
from tests.rigs.folders import contents
from tests.rigs.waiting import until

WORK = """
    echo c > committed; git add committed; git commit -m Committed
    echo staged >> a.txt; git add a.txt; echo unstaged >> a.txt
    echo run > run; chmod 751 run; ln -s nowhere link; rm src/b.txt
"""


def state(shop, task):
    return contents(task["checkout"]), shop.sh("git status --porcelain=v2 --branch", task)


def test_a_deleted_worktree_is_recoverable_and_comes_back_with_its_agent(instance, shop):
    task = shop.push()
    borrower = shop.push("Borrower", frame=task["id"], worktree=False)
    shop.sh(WORK, task)
    before = state(shop, task)
    assert instance.json("checkpoint", "create", "--frame", task["id"])["verified"]

    shutil.rmtree(task["checkout"])
    for frame in (task, borrower):
        instance.wait_frame(frame["id"], health="recoverable")
    (recovery,) = instance.json("recovery", "list")
    assert "frame resume" in recovery["remedy"]
    refused = instance.error("checkpoint", "create", "--frame", task["id"], status=3)
    assert refused["code"] == "checkout_gone"

    instance.run("checkpoint", "restore", "--frame", task["id"])
    assert state(shop, task) == before
    for frame in (task, borrower):
        now = instance.wait_frame(frame["id"], health="ok", status="ready")
        assert Path(f"/proc/{now['pid']}/cwd").samefile(task["checkout"])
    assert instance.json("recovery", "list") == []


def test_with_no_checkpoint_it_is_lost_until_it_is_put_back(instance, shop):
    task = shop.push()
    instance.run("frame", "stop", "--frame", task["id"])
    place = Path(task["checkout"])
    moved = place.rename(instance.root / "moved")
    instance.wait_frame(task["id"], health="lost")
    for verb in ("resume", "start"):
        assert (
            "task/task" in instance.error("frame", verb, "--frame", task["id"], status=3)["remedy"]
        )
    moved.rename(place)
    instance.wait_frame(task["id"], health="ok")


def test_a_damaged_checkpoint_does_not_count(instance, shop):
    task = shop.push()
    shop.sh("echo old > work", task)
    sound = instance.json("checkpoint", "create", "--frame", task["id"])
    shop.sh("echo new > work", task)
    damaged = instance.json("checkpoint", "create", "--frame", task["id"])
    archive = instance.state / "checkpoints" / damaged["id"] / "0-files.tar"
    archive.write_bytes(archive.read_bytes().replace(b"new", b"wen"))

    error = instance.error("checkpoint", "verify", "--frame", task["id"], status=1)
    assert error["code"] == "checkpoint_damaged"
    listed = instance.json("checkpoint", "list", "--frame", task["id"])
    assert [each["verified"] for each in listed] == [False, True]
    restore = "checkpoint", "restore", "--frame", task["id"]
    assert instance.error(*restore, status=3)["code"] == "newer_work"
    assert instance.error(*restore, "--to", shop.folder, status=2)["code"] == "not_empty"
    restored = instance.json(*restore, "--to", "beside")
    assert (restored["checkpoint"], restored["warning"]) == (
        sound["id"],
        "A newer checkpoint is damaged.",
    )
    assert (instance.home / "beside/work").read_text() == "old\n"
    assert shop.sh("cat work", task) == "new"


def test_retention_is_bounded_but_spares_the_only_copy_of_work(instance, shop):
    done, gone = shop.push("Done"), shop.push("Gone")
    shop.sh("echo only > copy", gone)
    taken = [instance.api.call(CheckpointCreate(done["id"])).id for _ in range(7)]
    listed = instance.json("checkpoint", "list", "--frame", done["id"])
    assert [each["id"] for each in listed] == taken[:1:-1]
    only = instance.api.call(CheckpointCreate(gone["id"])).id
    shutil.rmtree(gone["checkout"])
    shop.close(done)
    assert "only its checkpoint" in shop.close(gone)["warning"]

    instance.run("backend", "stop")
    with closing(sqlite3.connect(instance.paths.store)) as store, store:
        store.execute("UPDATE frames SET closed_at = 1 WHERE closed_at")
        store.execute("UPDATE checkpoints SET created_at = 1")
    instance.run("checkout", "prune")
    folder = instance.state / "checkpoints"
    until(lambda: [each.name for each in folder.iterdir()] == [only], "the others to expire")
    instance.run("checkpoint", "restore", "--frame", gone["id"])
    assert shop.sh("cat copy", gone) == "only"
    assert shop.left() == {"shop/gone": "uncommitted work: copy"}
