"""Listens to a live launch: its hook's nudges, and the end of its process."""

from switchboard import processes
from switchboard.model.launches import Launch
from switchboard.relay.folder import LaunchFolder
from switchboard.relay.link import Link
from switchboard.workflow.host import Host, Process


def follow(host: Host, launch: Launch) -> Process:
    folder = LaunchFolder(host.paths.launches, launch.id)
    process = host.processes[launch.frame] = Process(Link(folder, lambda: host.stir(launch.frame)))

    def exited() -> None:
        process.exited = True
        host.stir(launch.frame)

    if processes.birth(launch.pid) == launch.birth:
        processes.on_exit(launch.pid, exited)
    else:
        process.exited = True
    host.unobserved.add(launch.frame)
    return process


def follow_job(host: Host, launch: Launch, pid: int) -> None:
    """Look at the launch again when something that it runs ends."""
    jobs = host.processes[launch.frame].jobs

    def exited() -> None:
        jobs.discard(pid)
        host.stir(launch.frame)

    if pid not in jobs:
        jobs.add(pid)
        processes.on_exit(pid, exited)


def server_of(launch: Launch) -> int | None:
    """The tmux server under which the launch still runs."""
    parent = processes.parent(launch.pid) if processes.birth(launch.pid) == launch.birth else None
    return parent if parent and "tmux" in processes.command_line(parent) else None


def forget(host: Host, launch: Launch) -> None:
    if process := host.processes.pop(launch.frame, None):
        process.link.close()
        if process.bridge:
            process.bridge.close()
    LaunchFolder(host.paths.launches, launch.id).remove()
