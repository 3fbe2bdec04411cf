import shutil

import psutil

from tests.parallel.test_background import answer, told
from tests.rigs.waiting import until


def test_a_family_is_put_away_and_the_parent_is_told_once(instance):
    parent = instance.start()
    for title in ("One", "Two", "Apart"):
        instance.run(
            *("task", "push", "--frame", "shop", "--title", title, "--brief", "[[hold]]"),
            *("--background", "--worktree"),
        )
    family = [
        parent,
        *(
            instance.wait_frame(f"shop/{name}", status="working", queued=0)
            for name in ("one", "two")
        ),
    ]
    instance.run("frame", "suspend", "--frame", "shop/apart")

    for _ in range(2):
        assert instance.json("frame", "suspend", "--frame", "shop")["suspended"]
    for frame in family:
        assert not psutil.pid_exists(frame["pid"])
        assert instance.json("checkpoint", "list", "--frame", frame["id"])[0]["verified"]
    instance.run("frame", "start", "--frame", "shop/one")
    instance.run("frame", "suspend", "--frame", "shop")

    instance.run("frame", "resume", "--frame", "shop")
    for frame in family[1:]:
        instance.wait_frame(frame["id"], status="ready", session=frame["session"], suspended=False)
    assert instance.frame("shop/apart")["suspended"]
    instance.run("frame", "wait", "--frame", "shop")
    instance.run("frame", "stop", "--frame", "shop")
    instance.run("frame", "resume", "--frame", "shop")
    answer(instance, "shop", "Anything else?")
    (note,) = told(instance, "shop", "note")
    assert [note.count(f"shop/{name}") for name in ("one", "two", "apart")] == [1, 1, 0]
    assert "Carry on" in told(instance, "shop/two", "note")[0]


def test_a_note_that_was_not_read_gives_way_to_one_with_the_later_names(instance, shop):
    instance.run("frame", "start", "--frame", "shop", "--provider", "sh")
    for title in ("One", "Two"):
        shop.push(title)
        instance.run("frame", "suspend", "--frame", "shop")
        instance.run("frame", "start", "--frame", "shop")
    note = instance.json("task", "claim", "--frame", "shop")["text"].splitlines()[1:]
    assert [line.split(".")[0] for line in note] == [
        "- shop/one: still stopped",
        "- shop/two: still stopped",
    ]
    assert instance.frame("shop")["queued"] == 0


def test_resume_restores_the_worktree_and_conversation_and_can_drop_the_queue(instance, shop):
    task = shop.push(brief="[[run 'echo work > work' then hold]]", provider="fake")
    until(lambda: shop.sh("ls", task).count("work"), "the work")
    session = instance.frame(task["id"])["session"]
    instance.run("prompt", "send", "--frame", task["id"], "Carried")
    instance.run("frame", "suspend", "--frame", task["id"])
    instance.run("prompt", "send", "--frame", task["id"], "Sent since")
    log = instance.json("frame", "log", "--frame", task["id"])
    shutil.rmtree(task["checkout"])
    (transcript,) = instance.home.rglob(f"{session}.jsonl")
    transcript.unlink()

    resumed = instance.json("frame", "resume", "--frame", task["id"], "--drop-queue")
    assert (resumed["session"], resumed["health"], resumed["warning"]) == (session, "ok", None)
    assert shop.sh("cat work", task) == "work"
    instance.run("frame", "wait", "--frame", task["id"])
    assert told(instance, task["id"], "prompt") == ["Sent since"]
    assert instance.json("frame", "log", "--frame", task["id"])[: len(log)] == log


def test_a_conversation_from_an_older_checkpoint_is_said_to_lack_the_later_turns(instance):
    session = instance.start()["session"]
    answer(instance, "shop", "[[say Before]]")
    instance.run("checkpoint", "create", "--frame", "shop")
    answer(instance, "shop", "[[say After]]")
    instance.run("frame", "stop", "--frame", "shop")
    assert told(instance, "shop", "answer") == ["Before", "After"]
    (transcript,) = instance.home.rglob(f"{session}.jsonl")
    transcript.unlink()

    assert "Later turns" in instance.json("frame", "resume", "--frame", "shop")["warning"]
    assert "After" not in transcript.read_text()
    answer(instance, "shop", "[[say Resumed]]")
    assert told(instance, "shop", "answer") == ["Before", "After", "Resumed"]


def test_one_frame_that_cannot_resume_stops_no_other(instance, shop):
    tasks = shop.push("Fine"), shop.push("Broken")
    for task in tasks:
        instance.run("frame", "suspend", "--frame", task["id"])
    broken = instance.json("checkpoint", "list", "--frame", "shop/broken")[0]
    shutil.rmtree(instance.state / "checkpoints" / broken["id"])
    shutil.rmtree(tasks[1]["checkout"])

    fine, stopped = instance.json("frame", "resume", "--all", status=1)
    assert fine["pid"]
    assert "not sound" in stopped["warning"]
    assert (stopped["pid"], stopped["health"]) == (None, "lost")
