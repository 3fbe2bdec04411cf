import re
from concurrent.futures import ThreadPoolExecutor

from switchboard.api.requests.tasks import TaskReport
from switchboard.errors import Blocked
from tests.rigs.holder import LIST, Holder, calling
from tests.rigs.waiting import until


def told(instance, frame, kind) -> list[str]:
    return [e["text"] for e in instance.json("frame", "log", "--frame", frame) if e["kind"] == kind]


def answer(instance, frame, prompt) -> str:
    instance.run("prompt", "send", "--frame", frame, prompt)
    return instance.json("frame", "wait", "--frame", frame)["answer"]


def test_a_parent_waits_for_a_report_and_gets_a_later_one_when_idle(instance):
    parent = instance.start()
    brief = "[[report First then report Second]]"
    said = answer(instance, "shop", f"[[push Look '{brief}' background=true then call task_wait]]")
    assert "First" in said
    assert "Second" not in said
    child = instance.wait_frame("shop/look", status="ready", read_only=True)
    assert child["checkout"] == parent["checkout"]
    assert instance.json("view", "list")[0]["frame"] == parent["id"]

    answer(instance, "shop/look", "[[report Later]]")
    until(lambda: told(instance, "shop", "report") == ["First", "Later"], "both reports, once")
    instance.run("view", "focus", "--view", parent["view"], "--frame", "shop/look")
    assert not instance.frame("shop/look")["fenced"]


# As with OpenCode, a child is idle before it is asked to claim its brief. Here, until released.
BRIEFED_LATE = """
import os
from switchboard.providers.claude import Claude
from switchboard.workflow import deliver

async def held(host, frame, *rest, reason=deliver._reason_to_wait):
    if frame.background and not os.path.exists(os.path.expanduser("~/turn.released")):
        return deliver.Wait("held")
    return await reason(host, frame, *rest)

Claude.takes_first_prompt, deliver._reason_to_wait = False, held
"""


def test_a_wait_lasts_while_an_idle_child_has_yet_to_be_given_its_brief(instance):
    instance.inject(BRIEFED_LATE)
    instance.start()
    instance.type("shop", "push Look '[[report Found]]' background=true then call task_wait")
    instance.wait_frame("shop", line="task_wait")
    instance.wait_frame("shop/look", status="ready", queued=1)
    instance.release()
    assert "Found" in instance.json("frame", "wait", "--frame", "shop")["answer"]
    assert '"reports":[]' not in "".join(told(instance, "shop", "answer"))


def test_of_reports_that_race_in_one_turn_exactly_one_stands(instance, shop):
    child = shop.push(brief="[[hold]]", provider="fake")
    instance.wait_frame(child["id"], status="working", queued=0)

    def report(number):
        return instance.api.call(TaskReport(f"Report {number}", child["id"])).warning is None

    with ThreadPoolExecutor(6) as pool:
        stood = list(pool.map(report, range(6)))
    assert stood.count(True) == 1
    claimed = instance.json("task", "claim", "--frame", "shop")
    assert claimed["text"] == f"Report {stood.index(True)}"
    assert instance.frame("shop")["queued"] == 0


def test_a_wait_whose_agent_has_gone_takes_no_report(instance):
    instance.start()
    push = "push Look '[[hold then report Found]]' background=true then call task_wait"
    instance.run("prompt", "send", "--frame", "shop", f"[[{push}]]")
    instance.wait_frame("shop", line="task_wait")
    instance.run("frame", "stop", "--frame", "shop")
    instance.release()
    instance.wait_frame("shop/look", status="ready")
    assert instance.json("task", "claim", "--frame", "shop")["text"] == "Found"


def test_a_wait_whose_caller_has_hung_up_takes_no_report(instance):
    session = instance.start()["session"]
    push = "push Look '[[hold look then report Found]]' background=true"
    instance.type("shop", f"{push} then note waiting then hold")
    until(lambda: "waiting" in told(instance, "shop", "answer"), "the parent to hold")
    instance.wait_frame("shop/look", status="working", queued=0)
    (transcript,) = instance.home.rglob(f"{session}.jsonl")
    call = re.search(r'"tool_use_id": ?"(.*?)"', transcript.read_text())[1]

    holder, as_the_agent = Holder(instance.frame("shop")["pid"]), {"claudecode/toolUseId": call}
    waiting = holder.send(calling("task_wait", {}, **as_the_agent))
    assert "shop/look" in holder.call("switchboard_current", {}, **as_the_agent)
    waiting.close()
    holder.post(LIST)  # by which the hanging up has been seen
    instance.release("look")
    instance.run("frame", "wait", "--frame", "shop/look")
    assert instance.frame("shop")["queued"] == 1
    instance.release()
    until(lambda: told(instance, "shop", "report") == ["Found"], "the report")


def test_no_more_run_at_once_than_the_cap_even_in_a_race(instance, shop):
    instance.configure(defaults={"max_background": 2})

    def push(number):
        try:
            return shop.push("Same title", f"Brief {number}")
        except Blocked as refusal:
            assert refusal.code == "too_many"

    with ThreadPoolExecutor(4) as pool:
        started = list(filter(None, pool.map(push, range(4))))
    assert len({task["checkout"] for task in started}) == 2
    assert shop.sh("git worktree list | wc -l; git branch | wc -l").split() == ["3", "3"]
    shop.close(started[0])
    assert push(5)


def test_a_handoff_from_a_worktree_names_its_branch(instance):
    instance.start()
    work = "[[run 'echo x > x; git add x; git commit -m X' then complete Made]]"
    instance.run(
        *("task", "push", "--frame", "shop", "--title", "Make", "--brief", work),
        *("--background", "--worktree"),
    )
    instance.wait_frame("shop/make", state="closed", outcome="completed")
    assert "task/make" in instance.json("frame", "wait", "--frame", "shop")["answer"]
    (left,) = instance.json("checkout", "list")
    assert left["reasons"] == ["commits not merged into main"]


def test_a_long_wait_outlasts_the_time_that_claude_code_gives_other_tools(instance, agents):
    agents.use("claude")
    instance.env["MCP_TOOL_TIMEOUT"] = "2000"
    instance.start()
    push = "push Look '[[slow 3 then report Found]]' background=true provider=fake"
    assert "Found" in answer(instance, "shop", f"[[{push} then call task_wait]]")
    assert "Found" in agents.results("task_wait")[0]


def test_a_child_that_stops_at_a_trust_dialog_is_seen_by_user_and_parent(instance, agents):
    instance.run("project", "add", instance.project(trusted=False))
    instance.run("frame", "start", "--frame", "shop")
    push = "push Look background=true worktree=true provider=claude"
    said = answer(instance, "shop", f"[[{push} then call task_wait]]")
    assert '"reports":[]' in said
    assert '"shop/look":"needs-input"' in said
    assert instance.frame("shop/look")["attention"]
