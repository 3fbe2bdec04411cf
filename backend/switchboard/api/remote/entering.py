"""Takes a terminal to another host's view: checks the way, then the target, and only then goes."""

import sys
from uuid import uuid4

from switchboard import processes
from switchboard.api.remote import asking
from switchboard.api.remote.arrivals import arrivals
from switchboard.api.remote.framing import WORD
from switchboard.api.remote.link import Link
from switchboard.api.remote.links import links
from switchboard.api.requests.views import ViewEnter
from switchboard.api.wire import Attachment
from switchboard.errors import BadInput, Blocked
from switchboard.model.callers import Caller, Environment
from switchboard.model.hosts import HOPS_VARIABLE, MOST_HOPS, Visit
from switchboard.model.views import Client
from switchboard.terminal import clients
from switchboard.workflow import visiting, windows
from switchboard.workflow.host import Host, operation

_LOOK = "COLORTERM", "COLORFGBG", "NO_COLOR"


async def attach(
    host: Host,
    link: Link,
    caller: Caller,
    target: ViewEnter,
    read_only: bool = False,
    request_id: str | None = None,
) -> Attachment:
    async with host.lock:
        client = await visiting.calling_client(host, caller)
    terminal = processes.environment(client.pid) if client else caller.variables()
    hops, look = _hops(link, terminal), {name: terminal[name] for name in _LOOK if name in terminal}
    view = await asking.ask(link, caller, await named(link, target), request_id)
    origin = client.view if client else None
    visit = Visit(str(uuid4()), link.other.name, view.id, hops, read_only, origin, look)
    if not client:
        return Attachment(view=view, command=command(host, visit))
    async with operation(host):
        await _replace(host, client, visit)
    return Attachment(view=view, command=None)


async def named(link: Link, target: ViewEnter) -> ViewEnter:
    """The caller's folder is not on that host, so with no target its first view stands in."""
    if target.project or target.view or target.frame or target.recovery:
        return target
    await link.channel()
    if link.known.views and not target.start:
        return ViewEnter(view=link.known.views[0].id, mode=target.mode)
    name = link.other.name
    raise BadInput(
        "no_target",
        f"Say which folder or project of {name} you mean.",
        f"For example: `swbctl start --host {name} code/shop`, from its home folder.",
    )


def command(host: Host, visit: Visit) -> list[str]:
    instance = [f"{name}={value}" for name, value in host.paths.variables().items()]
    program = sys.executable, "-P", "-m", "switchboard_app"
    ssh = links(host).named(visit.host).ssh.visit(word := visit.word())
    return ["env", *instance, *program, WORD, "visit", word, visit.origin or "", *ssh]


def _hops(link: Link, terminal: Environment) -> int:
    behind = terminal.get(HOPS_VARIABLE, "")
    if (hops := int(behind) + 1 if behind.isdecimal() else 1) > MOST_HOPS:
        raise Blocked(
            "too_many_hops",
            f"This terminal is {MOST_HOPS} hosts deep already, which is the limit.",
            f"Detach, and go to {link.other.name} directly.",
        )
    return hops


async def _replace(host: Host, client: Client, visit: Visit) -> None:
    """The user may have gone elsewhere while the other host was answering."""
    now = await clients.attached(host.tmux)
    if not any((each.pid, each.view) == (client.pid, client.view) for each in now):
        raise Blocked("client_gone", "The terminal has left the view meanwhile.", "Try again.")
    if not await windows.redirect(host, client, visit.view, visit.host):
        arrivals(host).goes_on(client.pid, visit)
        await clients.replace(host.tmux, client, command(host, visit))
        host.clients_doubted = True
