"""Parallel work from end to end, on real Claude Code, Codex and podman."""

import json
import re
import shlex

from tests.rigs.podman import Podman
from tests.rigs.script import Call
from tests.rigs.waiting import until

NAMES = "lexer", "parser", "printer"


def test_three_children_survive_a_suspend_and_a_lost_server_and_are_merged(instance, agents):
    def script(ask):
        """A child that is told to carry on reports the file that it had written."""
        if ask.answered == "transition_claim" and "Carry on with your task" in ask.result:
            return Call("task_report", {"summary": f"Wrote {names[ask.conversation]}."})
        return agents.obedient(ask)

    def heard() -> list[dict]:
        """All that the parent's model was handed."""
        claims = map(json.loads, agents.results("transition_claim", parent["session"]))
        return [claim for claim in claims if claim["kind"] in ("note", "report")]

    agents.script = script
    agents.use("claude")
    with Podman(instance) as podman:
        boxed = podman.profile(agents, "claude")
        parent = instance.start()
        commit = "git add lexer; git commit -m Lexer"
        in_container = shlex.join(
            [
                *("swbctl", "task", "push", "--title", "Printer", "--provider", boxed),
                *("--brief", "[[run 'echo $container > printer' then hold]]"),
                *("--background", "--worktree", "--container"),
            ]
        )
        apart = "background=true", "worktree=true"
        steps = [
            *(
                "push",
                "Lexer",
                f"[[run 'echo lexer > lexer; {commit}' then report 'Wrote lexer.']]",
            ),
            *(*apart, "then"),
            *("push", "Parser", "[[run 'echo parser > parser' then hold]]", "provider=codex"),
            *(*apart, "then", "run", in_container, "then", "hold"),
        ]
        instance.run("prompt", "send", "--frame", "shop", f"[[{shlex.join(steps)}]]")

        for name in NAMES:
            place = instance.state / instance.wait_frame(f"shop/{name}", queued=0)["checkout"]
            until((place / name).exists, f"{name} to be written")
        instance.wait_frame("shop/lexer", status="ready")
        instance.wait_frame("shop", status="working", queued=1)  # the first report waits
        children = [instance.frame(f"shop/{name}") for name in NAMES]
        names = {child["session"]: name for child, name in zip(children, NAMES, strict=True)}

        instance.run("frame", "suspend", "--frame", "shop")
        assert {frame["status"] for frame in instance.json("frame", "list")} == {"stopped"}
        assert podman.run("ps", "--quiet") == ""
        instance.tmux("kill-server")
        assert instance.json("frame", "resume", "--frame", "shop")["session"] == parent["session"]

        until(lambda: len(heard()) >= 4, lambda: f"a note and three reports, not {heard()}")
        merges = "; ".join(f"swbctl frame merge --frame shop/{name} --commit" for name in NAMES)
        instance.run("prompt", "send", "--frame", "shop", f"[[run '{merges}']]")
        instance.run("frame", "wait", "--frame", "shop")

        (note,) = (claim["text"] for claim in heard() if claim["kind"] == "note")
        assert re.findall(r"shop/(\w+): resumed", note) == list(NAMES)
        reports = [claim["text"] for claim in heard() if claim["kind"] == "report"]
        assert sorted(reports) == [f"Wrote {name}." for name in NAMES]
        merged = [instance.git(parent["checkout"], "show", f"main:{name}") for name in NAMES]
        assert merged == ["lexer", "parser", "podman"]

        for child in children:
            assert instance.frame(child["id"])["session"] == child["session"]
            assert instance.json("task", "close", "--frame", child["id"])["warning"] is None
        assert instance.json("checkout", "list") == []
        until(lambda: not podman.containers(), "the container to be removed")
