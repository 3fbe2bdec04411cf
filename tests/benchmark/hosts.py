"""Other hosts: what they cost this one, and how soon their news arrives."""

from collections.abc import Iterator
from contextlib import ExitStack, closing

from switchboard.api.requests.hosts import HostAdd
from switchboard.api.requests.projects import ProjectAdd
from tests.benchmark.figures import Row
from tests.benchmark.ours import Ours
from tests.benchmark.stage import name, rest
from tests.rigs.instance import BIN
from tests.rigs.sshd import Sshd

ROUND_TRIP = 0.04
_ASKING = "◆ a000"


def rows(effort, in_turn) -> Iterator[Row]:
    """Each host is a backend behind an sshd on loopback. A quarter accept, and never answer."""
    count, hanging = effort.views, effort.views // 4
    with ExitStack() as stack:
        ours, none, far, *others = (stack.enter_context(Ours()) for _ in range(2 + count))
        for stage in (ours, none):
            stage.start(2)
        far.start(1)
        daemons = [stack.enter_context(closing(Sshd(each.instance))) for each in (far, *others)]
        daemons[0].delay = ROUND_TRIP / 2
        for number, sshd in enumerate(daemons):
            if number >= count - hanging:
                sshd.mode = "hanging"
                sshd.introduce(ours.instance, f"h{number}")
                ours.instance.api.call(HostAdd(f"h{number}", f"h{number}"))
                continue
            if number:
                sshd.instance.api.call(ProjectAdd(str(sshd.instance.project(f"p{number}"))))
            sshd.add(ours.instance, f"h{number}")

        many = f"{count} hosts, {hanging} hanging"
        mine, its = in_turn(effort.samples * 2, ours.status, none.status)
        yield Row(f"`status --json`, {many}", mine, "no hosts", its, 1.1)
        mine, its = in_turn(effort.samples * 2, ours.switch, none.switch)
        yield Row(f"Switch, {many}", mine, "no hosts", its, 1.1)
        away = f"{ROUND_TRIP * 1000:.0f} ms away"
        [mine] = in_turn(effort.samples // 3, lambda: _badge(far, ours))
        yield Row(f"Status to badge, from a host {away}", mine, limit=ROUND_TRIP + 0.05)
        listing = BIN / "swbctl", "frame", "list", "--json"
        mine, its = in_turn(
            effort.samples,
            lambda: ours.running(*listing, "--host=h0"),
            lambda: ours.running(*listing),
        )
        yield Row(f"`frame list` on a host {away}", mine, "this host", its)
        entering = "view", "enter", "--view", name(0), "--host=h0"
        [mine] = in_turn(effort.samples // 4, lambda: ours.opening(*entering, texts=["for short"]))
        yield Row(f"Entry to a host {away}", mine)


def _badge(far: Ours, ours: Ours) -> float:
    ask = far.held_question()
    rest()
    seen = ours.terminal.moment(lambda: _ASKING in ours.terminal.text, ask)
    far.terminal.answer("Do you want")
    far.instance.wait_frame(name(0), status="ready")
    ours.terminal.wait_gone(_ASKING)
    return seen - far.mark("asking")
