"""Answers the requests about other hosts, and those that they make of this one."""

import os
from collections.abc import AsyncIterator

from switchboard.api import describe
from switchboard.api.handling import handles, waits
from switchboard.api.remote import asking, entering, problems
from switchboard.api.remote.arrivals import arrivals
from switchboard.api.remote.links import links
from switchboard.api.requests.hosts import (
    Arrival,
    HostAdd,
    HostConnect,
    HostList,
    HostRemove,
    HostReport,
    HostSignIn,
    VisitArrive,
    VisitRoute,
)
from switchboard.api.wire import HostInfo, Status
from switchboard.model.callers import Caller
from switchboard.model.hosts import HOPS_VARIABLE, HOST_VARIABLE, OtherHost, Visit
from switchboard.terminal import clients
from switchboard.workflow import enter, environment, lookup
from switchboard.workflow.host import Host, operation

_ADD_PATIENCE = 4.0
_OF_THE_TERMINAL = "TERM", "COLORTERM"  # whatever a start-up file makes of them with no terminal


@handles
async def host_add(host: Host, caller: Caller, request: HostAdd) -> HostInfo:
    async with operation(host):
        await links(host).add(OtherHost(request.name, request.target, request.swbctl))
        link = links(host).named(request.name, caller)
    await link.attempt(start=True, patience=_ADD_PATIENCE)
    return link.info


@handles
async def host_list(host: Host, caller: Caller, request: HostList) -> list[HostInfo]:
    return [link.info for link in links(host).by_name.values()]


@handles
async def host_remove(host: Host, caller: Caller, request: HostRemove) -> HostInfo:
    async with operation(host):
        await links(host).remove(link := links(host).named(request.name))
    return link.info


@waits
async def host_connect(host: Host, caller: Caller, request: HostConnect) -> HostInfo:
    link = links(host).named(request.name, caller)
    await link.insist()
    if link.problem:
        raise problems.refusal(link.other, link.problem)
    return link.info


@handles
async def host_sign_in(host: Host, caller: Caller, request: HostSignIn) -> list[str] | None:
    link = links(host).named(request.name, caller)
    return link.ssh.sign_in() if link.problem and link.problem.may_ask else None


@waits
async def host_report(host: Host, caller: Caller, request: HostReport) -> AsyncIterator[Status]:
    await host.settled()
    last = None
    while True:
        seen, status = host.revision, describe.status(host)
        if status != last:
            yield (last := status)
        await host.changed(seen)


@waits
async def visit_route(host: Host, caller: Caller, request: VisitRoute) -> list[str]:
    name = request.visit.host
    link = links(host).named(name, caller)
    link = await asking.until_online(host, name) if request.wait else link
    return link.ssh.visit(request.visit.word())


@handles
async def visit_arrive(host: Host, caller: Caller, request: VisitArrive) -> Arrival:
    visit = Visit.from_word(request.word)
    session = caller.variables() | visit.look
    variables = await environment.of_login(session) | host.paths.variables()
    variables |= {name: session[name] for name in _OF_THE_TERMINAL if name in session}
    variables |= {HOPS_VARIABLE: str(visit.hops), HOST_VARIABLE: visit.host}
    joined = os.fsencode("\0".join(f"{name}={value}" for name, value in variables.items()))
    async with operation(host):
        stay = arrivals(host).arrive(visit, request.pid)
        if stay.onward and stay.onward.host in links(host).by_name:
            return Arrival(command=entering.command(host, stay.onward), environment=joined)
        view = host.state.views.get(stay.view) or await lookup.view(host, caller, visit.view)
        visitor = Caller(environment=joined, size=caller.size)
        await enter.enter(host, visitor, view, None, go=False)
    command = clients.attach_command(host.tmux, view.id, variables, visit.read_only)
    return Arrival(command=command, environment=joined)
