"""Projects."""

import os

from switchboard.api import describe
from switchboard.api.handling import handles
from switchboard.api.requests.projects import ProjectAdd, ProjectList, ProjectRecent, ProjectRemove
from switchboard.api.wire import ProjectInfo
from switchboard.model.callers import Caller
from switchboard.store.projects import recent_folders
from switchboard.workflow import lookup, orders, projects
from switchboard.workflow.host import Host, operation


@handles
async def project_add(host: Host, caller: Caller, request: ProjectAdd) -> ProjectInfo:
    path = lookup.folder(caller, request.path)
    orders.look_for_providers(host, caller.variables())
    async with operation(host):
        project = await projects.add(host, path, request.name, request.provider)
    return describe.project(host, project)


@handles
async def project_list(host: Host, caller: Caller, request: ProjectList) -> list[ProjectInfo]:
    await host.settled()
    return describe.status(host).projects


@handles
async def project_recent(host: Host, caller: Caller, request: ProjectRecent) -> list[str]:
    return list(filter(os.path.isdir, await recent_folders(host.store)))


@handles
async def project_remove(host: Host, caller: Caller, request: ProjectRemove) -> ProjectInfo:
    async with operation(host):
        project = await lookup.project(host, caller, request.project)
        described = describe.project(host, project)
        await projects.remove(host, project)
    return described
