"""The options that several commands share."""

from swbctl.commands.shapes import OneOf, Option

COMMON = (
    Option("--json", "Print one JSON value; an error too"),
    Option("--host NAME", "Act on another host", offers="hosts"),
    Option(
        "--request-id UUID",
        "Make a change safe to repeat: the same id gives the first result again",
        reader="reading.uuid",
    ),
    Option("--help", "Show help and examples"),
    Option("--version", "Show the version"),
)

MODES = ("navigator", "direct")

FRAME = Option("--frame FRAME", "The frame (default: the current one)", offers="frames")
ANY_FRAME = Option("--frame FRAME", FRAME.help, offers="all frames")
PROJECT = Option("--project PROJECT", "The project (default: this folder's)", offers="projects")
VIEW = Option("--view VIEW", "The view (default: the current one)", offers="views")
RECOVERY = Option("--recovery ID", "The recovery", offers="recoveries")
TITLE = Option("--title TITLE", "The title, of at most 200 characters", may_be_empty=True)
PROVIDER = Option("--provider PROFILE", "The agent program to run", offers="profiles")
WORKTREE = Option("--worktree", "Give it a git worktree and a branch of its own")
PLACE = OneOf(WORKTREE, Option("--here", "Share the project's checkout"))
CONFIRM = Option("--confirm", "Go ahead although an agent may still be writing")
MODE = Option("--mode MODE", "With the sidebar, or only the agent", choices=MODES)
NO_ATTACH = Option("--no-attach", "Print the view instead of attaching to it")


def text(form: str, help: str, field: str = "") -> Option:
    return Option(form, help, field=field, may_be_empty=True)


def text_file(flag: str, field: str, called: str) -> Option:
    help = f"Read the {called} from a UTF-8 file; - is standard input"
    return Option(
        f"{flag} PATH", help, field=field, called=called, reader="reading.text_file", offers="files"
    )
