"""Every provider, in the order in which a default is looked for."""

from switchboard.providers.base import Provider
from switchboard.providers.claude import Claude
from switchboard.providers.codex import Codex
from switchboard.providers.command import AnyCommand
from switchboard.providers.gemini import Gemini
from switchboard.providers.opencode import OpenCode
from switchboard.providers.shell import Shell

_ROWS = (
    Claude(),
    Codex(),
    Gemini(),
    OpenCode(),
    Shell(),
    AnyCommand(),
)
PROVIDERS: dict[str, Provider] = {each.kind: each for each in _ROWS}
# The profiles that need no config.
BUILT_IN = tuple(kind for kind, each in PROVIDERS.items() if each.default_command({}))
