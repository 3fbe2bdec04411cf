"""The commands about repair, the backend and this installation."""

from swbctl.commands.options import RECOVERY
from swbctl.commands.shapes import Command, Group, Needs, Option

_BACKEND = "{running, pid, version, store, tmux_socket}"

ROWS = (
    Group("recovery", "Things that need repair, each with its next step"),
    Command(
        "recovery list",
        "List what needs repair",
        request="backend.RecoveryList",
        show="overview.recoveries",
        json="[recovery]",
    ),
    Command(
        "recovery run",
        "Take a recovery's next step",
        Needs(RECOVERY),
        request="backend.RecoveryRun",
        show="overview.recovered",
        doing="Repairing",
        json="recovery",
        examples=("--recovery ID",),
    ),
    Command(
        "recovery dismiss",
        "Drop a recovery, and repair nothing",
        Needs(RECOVERY),
        request="backend.RecoveryDismiss",
        says="Dismissed: {message}",
        json="recovery",
        examples=("--recovery ID",),
    ),
    Group("backend", "The process that keeps the store and drives tmux"),
    Command(
        "backend status",
        "Say whether the backend is running; never starts it",
        request="backend.BackendStatus",
        action="actions.backend.status",
        show="machine.backend",
        json=_BACKEND,
    ),
    Command(
        "backend stop",
        "Stop the backend; agents live on",
        Option("--all", "Also end every agent, and the tmux server"),
        request="backend.BackendStop",
        action="actions.backend.stop",
        says="The backend is stopped.",
        doing="Stopping",
        detail="The next command starts it again. Conversations are kept either way.",
        json=_BACKEND,
        examples=("", "--all"),
    ),
    Command(
        "backend check",
        "Check the store against tmux and its own rules",
        request="backend.BackendCheck",
        action="actions.backend.check",
        show="machine.findings",
        doing="Checking",
        detail="The exit status is 1 if there is a problem.",
        json="{problems}",
    ),
    Command("demo", "Try Switchboard with a scripted agent, in a throwaway instance"),
    Command("tray", "Run the desktop tray"),
    Command(
        "completion",
        "Print the completion script for a shell",
        Needs(Option("SHELL", "The shell", choices=("bash", "zsh", "fish"))),
        action="completion.script",
        json="{shell, script}",
        examples=('eval "$(swbctl completion bash)"',),
    ),
    Command(
        "help",
        "Show help and examples for a command",
        Option("COMMAND", "A command, or a group of them", offers="commands"),
        Option("SUBCOMMAND", "A command of that group", offers="commands"),
        action="helping.topic",
        examples=("task push",),
    ),
)
