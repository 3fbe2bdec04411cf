"""The keys of a view: what each does, and its default."""

from enum import StrEnum


class Action(StrEnum):
    SIDEBAR = "sidebar"
    ATTENTION = "attention"
    NEXT_FRAME = "next_frame"
    PREVIOUS_FRAME = "previous_frame"
    LAST_FRAME = "last_frame"
    SEARCH = "search"
    BACK = "back"
    RESULT = "result"
    GO_ON = "go_on"
    START = "start"
    SHELL = "shell"
    MODE = "mode"
    DETACH = "detach"
    HELP = "help"


# Claude Code and Codex take Alt with b d e f m o p r t v w y z , and .
DEFAULTS: dict[Action, tuple[str, str]] = {
    Action.SIDEBAR: ("M-s", "Move between the sidebar and the agent"),
    Action.ATTENTION: ("M-a", "Go to whoever has waited longest"),
    Action.NEXT_FRAME: ("M-j", "Show the next frame"),
    Action.PREVIOUS_FRAME: ("M-k", "Show the previous frame"),
    Action.LAST_FRAME: ("M-l", "Show the frame you were last on"),
    Action.SEARCH: ("M-/", "Find a frame"),
    Action.BACK: ("M-u", "Go back to the parent"),
    Action.RESULT: ("M-i", "Read the last result"),
    Action.GO_ON: ("M-g", "Go on: continue a waiting task, or take over a fenced frame"),
    Action.START: ("M-n", "Start or resume this frame's agent"),
    Action.SHELL: ("M-x", "Show or hide a shell in the frame's checkout"),
    Action.MODE: ("M-c", "Hide or show the sidebar"),
    Action.DETACH: ("M-q", "Detach; the agents keep running"),
    Action.HELP: ("M-h", "Show the keys"),
}

KEY_PATTERN = (
    r"^([CMS]-)*([!-~]|F([1-9]|1[0-2])|Up|Down|Left|Right|Home|End|PageUp|PageDown|PPage|NPage"
    r"|Insert|Delete|IC|DC|Space|Tab|BTab|Enter|BSpace|Escape)$"
)


def after_prefix(key: str) -> str:
    """The form of `key` that follows the tmux prefix."""
    return key.replace("M-", "", 1)


def label(key: str) -> str:
    """`key` as people write it."""
    return key.replace("C-", "Ctrl+").replace("M-", "Alt+").replace("S-", "Shift+")
