"""Random operations, faulty hooks and crashes, against a real backend, store, tmux and git.

`MODEL_STEPS=100000 MODEL_SEED=2 pytest tests/model --timeout 0` makes a long run.
"""

import os
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import psutil
from hypothesis import HealthCheck, Phase, assume, given, seed, settings
from hypothesis import strategies as st

from switchboard.api.requests import backend, checkouts, frames, projects, tasks, views
from switchboard.errors import SwitchboardError
from switchboard.model.payloads import SENTENCE
from switchboard.model.views import Mode
from tests.model.puppets import COMMAND, Puppet
from tests.rigs.crashing import Crashes, surviving
from tests.rigs.instance import Instance
from tests.rigs.waiting import until

STEPS = int(os.environ.get("MODEL_STEPS", "600"))
DAY = 300
MOST_FRAMES = 9

# Rules pick by index, so that what is drawn never depends on timing.
pick = st.integers(0, 59)
fault = st.sampled_from([None, None, None, "missing", "doubled", "late"])
RULES = []


def one_in(many: int):
    return st.sampled_from([False] * (many - 1) + [True])


def rule(**arguments):
    """A day is drawn whole before it is run. Hypothesis's own state machines draw as they go, and
    leave most rules out of most runs, which suits many cheap runs and not a few long ones."""

    def add(method):
        RULES.append(st.tuples(st.just(method.__name__), st.fixed_dictionaries(arguments)))
        return method

    return add


class Workday:
    def __init__(self, root: Path, tally: Counter) -> None:
        self.tally, self.numbers = tally, count()
        self.instance = instance = Instance(root)
        self.crashes = Crashes(instance)
        instance.configure(profiles={"fake": {"command": COMMAND}}, defaults={"max_depth": 3})
        (instance.home / ".claude/sessions").mkdir(parents=True)
        self.puppets: dict[int, Puppet] = {}
        self.sent: set[str] = set()  # texts that the backend has said it accepted
        self.cancellable: set[str] = set()  # those that a cancelled push may have taken along
        self.claimed: Counter[str] = Counter()
        self.retried = 0
        self.work: dict[Path, str] = {}
        for name in ("shop", "blog"):
            self.do(projects.ProjectAdd(str(instance.project(name))))
            self.do(views.ViewEnter(project=name, mode=Mode.DIRECT))
        self.look()

    def do(self, request):
        """The answer; None if it was refused, or the backend died."""
        try:
            with surviving():
                answer = self.instance.api.call(request)
                self.tally[type(request).__name__] += 1
                return answer
        except SwitchboardError as error:
            assert error.code not in ("internal_error", "stale", "system_error"), (request, error)
        return None

    def look(self) -> None:
        self.status = until(lambda: self.do(backend.GetStatus()), "the status")
        running = {frame.pid for frame in self.status.frames if frame.pid}
        for pid in running - self.puppets.keys():
            with suppress(psutil.Error, KeyError):
                self.puppets[pid] = Puppet(self.instance.home, pid)
        for pid in self.puppets.keys() - running:
            assert set(self.puppets.pop(pid).typed) <= {SENTENCE}

    def frame(self, index: int, only=lambda _: True) -> str:
        found = list(filter(only, self.status.frames)) or self.status.frames
        return found[index % len(found)].id

    def task(self, index: int) -> str:
        return self.frame(index, lambda frame: frame.parent)

    def view(self, index: int) -> str:
        return self.status.views[index % len(self.status.views)].id if self.status.views else "shop"

    def puppet(self, index: int, only=lambda _: True) -> Puppet | None:
        found = list(filter(only, self.puppets.values()))
        return found[index % len(found)] if found else None

    def text(self) -> str:
        return f"text {next(self.numbers)}"

    def accepted(self, text: str, answer) -> None:
        if answer and not (isinstance(answer, dict) and "error" in answer):
            self.sent.add(text)

    def took(self, text: str, repeated: bool) -> None:
        if text.startswith("text") and not repeated:
            self.claimed[text] += 1
            self.tally["claims"] += 1

    def cancelling(self) -> None:
        targets = {frame.transition.target for frame in self.status.frames if frame.transition}
        self.cancellable |= {frame.title for frame in self.status.frames if frame.id in targets}

    def claim(self, puppet: Puppet) -> None:
        if (answer := puppet.call("transition_claim")) and "error" not in answer:
            self.took(answer["text"], answer["repeated"])

    @rule(frame=pick)
    def start(self, frame):
        # The answer waits for the agent, which comes up only when this test next looks.
        stopped = self.frame(frame, lambda each: not each.pid)
        self.do(views.ViewAttach(views.ViewEnter(frame=stopped, start=True)))

    @rule(frame=pick, view=pick, confirm=st.booleans())
    def focus(self, frame, view, confirm):
        self.do(views.ViewFocus(self.view(view), self.frame(frame), confirm))

    @rule(frame=pick, view=pick, what=st.integers(0, 5))
    def rearrange(self, frame, view, what):
        move = frames.FrameMove(self.view(view), self.frame(frame))
        enter = views.ViewEnter(frame=self.frame(frame), mode=Mode.DIRECT)
        self.do(views.ViewClose(self.view(view)) if what == 5 else move if what > 2 else enter)

    @rule(frame=pick, background=one_in(4), worktree=one_in(6))
    def push(self, frame, background, worktree):
        if len(self.status.frames) < MOST_FRAMES:
            text, options = self.text(), {"background": background, "worktree": worktree}
            self.accepted(text, self.do(tasks.TaskPush(text, text, self.frame(frame), **options)))

    @rule(frame=pick)
    def complete(self, frame):
        self.accepted(text := self.text(), self.do(tasks.TaskComplete(text, "", self.task(frame))))

    @rule(frame=pick, confirm=st.booleans(), what=st.integers(0, 2))
    def leave(self, frame, confirm, what):
        task = self.task(frame)
        self.do(
            tasks.TaskClose(task, confirm, what == 2) if what else tasks.TaskBack(task, confirm)
        )

    @rule(frame=pick, confirm=st.booleans(), cancel=one_in(3))
    def answer_a_held_move(self, frame, confirm, cancel):
        held = self.frame(frame, lambda each: each.transition or each.queued)
        if cancel:
            self.cancelling()
        self.do(tasks.TaskCancel(held) if cancel else tasks.TaskContinue(held, confirm))

    @rule(frame=pick)
    def send_a_prompt(self, frame):
        short = self.frame(frame, lambda each: each.queued < 2)
        self.accepted(text := self.text(), self.do(tasks.PromptSend(text, short)))

    @rule(recovery=pick)
    def recover(self, recovery):
        if found := [each for each in self.status.recoveries if each.cause != "server_lost"]:
            chosen = found[recovery % len(found)]
            self.retried += chosen.cause == "synthesis_failed"
            self.do(backend.RecoveryRun(chosen.id))

    @rule(frame=pick, what=st.integers(0, 5))
    def work_in_a_worktree(self, frame, what):
        found = [each for each in self.status.frames if each.worktree]
        if not found:
            return
        owner = found[frame % len(found)]
        if what < 2 and os.path.isdir(owner.checkout):
            text = self.text()
            self.work[path := Path(owner.checkout, text)] = text
            path.write_text(text)
        requests = checkouts.CheckpointCreate, checkouts.FrameSuspend, checkouts.FrameMerge
        self.do(requests[what - 2](frame=owner.id) if 2 <= what < 5 else checkouts.CheckoutPrune())

    @rule(puppet=pick, how=st.integers(0, 3))
    def stop_an_agent(self, puppet, how):
        if (chosen := self.puppet(puppet)) and how == 2:
            self.do(frames.FrameStop(self.frame(0, lambda each: each.pid == chosen.pid)))
        elif chosen and how == 3:
            with suppress(psutil.Error):
                psutil.Process(chosen.pid).kill()

    @rule(puppet=pick, fault=fault, obeys=st.integers(0, 7))
    def begin_a_turn(self, puppet, fault, obeys):
        idle = self.puppet(puppet, lambda each: each.asked and not each.turn)
        if idle := idle or self.puppet(puppet, lambda each: not each.turn):
            idle.begin(fault)
            if obeys < 7:
                self.claim(idle)

    @rule(puppet=pick, tool=st.integers(0, 7), fault=fault)
    def call_a_tool(self, puppet, tool, fault):
        if not (chosen := self.puppet(puppet)):
            return
        if not chosen.turn:
            chosen.begin(fault)
        text = self.text()
        if tool < 3 and len(self.status.frames) < MOST_FRAMES:
            self.accepted(text, chosen.call("task_push", title=text, brief=text))
        elif tool < 5:
            self.accepted(text, chosen.call("task_complete_return", summary=text, next_action=""))
        elif tool == 5:
            chosen.call("task_report", summary=text)
        else:
            self.cancelling()
            chosen.call("task_back" if tool == 6 else "transition_cancel")

    @rule(puppet=pick, how=st.sampled_from(["Stop"] * 4 + ["StopFailure", None]), fault=fault)
    def end_a_turn(self, puppet, how, fault):
        if busy := self.puppet(puppet, lambda each: each.turn):
            busy.end(how, fault)

    @rule()
    def let_every_agent_finish(self):
        for puppet in self.puppets.values():
            if puppet.asked and not puppet.turn:
                puppet.begin()
                self.claim(puppet)
            if puppet.turn:
                puppet.end()

    @rule(puppet=pick)
    def a_late_hook_comes(self, puppet):
        if slow := self.puppet(puppet, lambda each: each.late):
            slow.journal(slow.late.pop(0))

    @rule(step=st.integers(1, 12), now=one_in(8))
    def crash(self, step, now):
        if now:
            self.tally["crashes"] += bool(self.crashes.disarm())
            self.crashes.arm(step)

    @rule(now=one_in(20))
    def lose_tmux(self, now):
        servers = (each for each in self.instance.processes() if each.name().startswith("tmux:"))
        with suppress(psutil.Error):
            for server in servers if now else ():
                server.kill()
                self.tally["tmux lost"] += 1

    def step(self, name: str, arguments: dict) -> None:
        getattr(self, name)(**arguments)
        self.tally["steps"] += 1
        if self.tally["steps"] % 3 == 0:  # a check puts things right, so not after every step
            assert until(lambda: self.do(backend.BackendCheck()), "a check").problems == []
        self.look()
        assert sum(times - 1 for times in self.claimed.values()) <= self.retried, self.claimed
        assert all(path.read_text() == text for path, text in self.work.items())
        foregrounds = Counter(frame.checkout for frame in self.status.frames if frame.foreground)
        assert set(foregrounds.values()) <= {1}
        titles = Counter(frame.title for frame in self.status.frames)
        assert set(titles.values()) == {1}

    def close(self):
        """Whatever was accepted is stored once. Only a cancelled push leaves no trace."""
        self.tally["crashes"] += bool(self.crashes.disarm())
        try:
            with closing(sqlite3.connect(self.instance.paths.store)) as store:
                stored = Counter(text for (text,) in store.execute("SELECT text FROM payloads"))
                claimed = store.execute("SELECT text FROM payloads WHERE claimed_at").fetchall()
            assert all(stored[text] == 1 for text in self.sent - self.cancellable)
            assert self.claimed.keys() <= {text for (text,) in claimed}
        finally:
            self.instance.close()


def test_no_sequence_of_operations_faults_and_crashes_breaks_an_invariant(tmp_path_factory):
    tally = Counter()
    days = st.lists(st.one_of(RULES), min_size=DAY, max_size=DAY)

    @settings(
        max_examples=2,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(days)
    def live_through(day):
        assume(len({name for name, _ in day}) > len(RULES) / 2)
        with closing(Workday(tmp_path_factory.mktemp("day"), tally)) as workday:
            for name, arguments in day:
                workday.step(name, arguments)

    for number in count(int(os.environ.get("MODEL_SEED", "1")) * 10_000):
        seed(number)(live_through)()
        print(number, dict(tally), flush=True)
        if tally["steps"] >= STEPS:
            break
    assert tally["claims"] and tally["TaskPush"]
