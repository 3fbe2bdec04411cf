"""The commands of one word that people use all day."""

from swbctl.commands.options import MODE, NO_ATTACH, PROVIDER
from swbctl.commands.shapes import Command, Option

_PATH = Option(
    "PATH", "A folder or a project's name (default: here)", field="project", offers="projects"
)

ROWS = (
    Command(
        "",
        "Enter the folder's project, adding it if it is new",
        *(_PATH, MODE, NO_ATTACH),
        request="views.ViewEnter",
        action="actions.entering.folder",
        show="views.entered",
        doing="Opening the view",
        detail="No agent is started. Detaching leaves everything running.",
        json="view",
        examples=("", "~/code/shop"),
    ),
    Command(
        "start",
        "Enter the folder's project, and start or reopen its agent",
        *(_PATH, PROVIDER, MODE, NO_ATTACH),
        request="views.ViewEnter",
        action="actions.entering.start",
        show="views.entered",
        doing="Starting the agent",
        json="view",
        examples=("", "~/code/web --provider codex", "~/code/shop --mode direct"),
    ),
    Command(
        "status",
        "Show every frame, view and recovery",
        request="backend.GetStatus",
        show="overview.status",
        json="{host, views, projects, frames, recoveries}",
        examples=("", "--json"),
    ),
    Command(
        "watch",
        "Show the status now and after every change",
        request="backend.Watch",
        action="actions.waiting.watch",
        show="overview.status",
        doing="Waiting for the backend",
        detail="It carries on across a restart of the backend. Ctrl+C ends it.",
        json="one status a line",
        examples=("", "swbctl watch --json | head -n 1"),
    ),
)
