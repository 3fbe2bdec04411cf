"""A plain shell, or any terminal program. Its tasks use the `swbctl task` commands."""

from switchboard import processes
from switchboard.model.activity import Activity, Pulse, Reading
from switchboard.model.callers import Environment
from switchboard.model.launches import Launch
from switchboard.providers.base import Provider, Signs, Watch
from switchboard.text import one_line


class Shell(Provider):
    kind = "shell"
    label = "a shell"
    watch = Watch.OUTPUT

    def default_command(self, environment: Environment) -> tuple[str, ...]:
        return (environment.get("SHELL") or "/bin/sh",)

    def read(self, launch: Launch, activity: Activity, signs: Signs) -> Reading:
        shell = signs.inside or launch.pid
        group = processes.foreground_group(shell)
        if group and group > 0 and group != shell:
            for job in processes.group_members(group, shell):
                return Reading(Pulse.BUSY, detail=one_line(processes.command_line(job)), job=job)
        return Reading(Pulse.IDLE)
