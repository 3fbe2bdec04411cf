"""The man page and the command reference: two renderings of the registry and of this text."""

from collections.abc import Iterator

from swbctl.commands import COMMANDS, below
from swbctl.commands.shapes import Command

PURPOSE = "Durable tmux views for coding agents"
NAMING = (
    "A FRAME is a name (`shop` is the workspace of project shop, `shop/fix-login` a task), an id,"
    " or the start of one. Left out, it is the frame that the command runs in, or else the current"
    " frame of this folder's project. A PROJECT is a name or a path. A VIEW is a name or an id."
)
CONVENTIONS = (
    "Any command starts the backend when it has to. There is nothing to set up first.",
    NAMING,
    'With `--json`, an error is `{"error": {"code", "message", "remedy"}}` on standard output.'
    " Without it, it is a sentence and a remedy on standard error.",
    "After `--`, no word is an option. A folder with a command's name is `./status`.",
)
TABLES = {
    "Exit status": {
        "0": "Done, or the reader of the output closed its pipe",
        "1": "Failed",
        "2": "Bad usage or input; nothing changed",
        "3": "Blocked: not now, or not without `--confirm`; nothing changed",
        "4": "Timed out",
        "130": "Interrupted by Ctrl+C; a change that was already sent goes on",
    },
    "Environment": {
        "SWITCHBOARD_HOME": "One folder for all of an instance: config, store, log and tmux server",
        "XDG_CONFIG_HOME": "Otherwise the config is `switchboard/config.toml` here (`~/.config`)",
        "XDG_STATE_HOME": "Otherwise the rest is in `switchboard` here (`~/.local/state`)",
        "NO_COLOR": "No colour in what commands print",
        "SWITCHBOARD_DEBUG": "A traceback for an unexpected failure of `swbctl` itself",
    },
    "JSON values": {
        "project": "`id`, `name`, `path`, `provider`",
        "view": "`id`, `name`, `host`, `mode`, `frame` (an id), `status`, `revision`, `clients`"
        " (a count)",
        "frame": "`id`, `name`, `project`, `title`, `kind` (workspace, task), `parent`, `state`"
        " (open, closing, closed), `outcome` (null, completed, dismissed), `status` (needs-input,"
        " working, ready, stopped, stale, offline), `provider`, `session`, `pid`, `checkout`,"
        " `view`, `unread`, `archived`, `suspended`, `health` (ok, recoverable, lost)",
        "recovery": "`id`, `kind` (safe_auto, open_view, manual), `frame`, `view`, `message`,"
        " `remedy`",
        "prompt": "`id`, `frame`, `text`, `created_at`, `reason` (why it has not been delivered)",
        "checkpoint": "`id`, `frame`, `created_at`, `verified`, `commit`, `files`, `size`",
        "profile": "`name`, `kind`, `command`, `env` and `secrets` (names only), `default`",
    },
}


def chapters() -> Iterator[tuple[str, str, list[Command]]]:
    """Each chapter's heading, its subject and its commands."""
    top = [COMMANDS[name] for name in ("", *below(""))]
    yield "General", "The commands of one word", [each for each in top if not each.is_group]
    for group in (each for each in top if each.is_group):
        members = [COMMANDS[f"{group.name} {word}"] for word in below(group.name)]
        yield group.name.capitalize(), group.summary, members
