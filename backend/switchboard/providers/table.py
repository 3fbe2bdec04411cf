"""Every provider, in the order in which a default is looked for."""

from switchboard.providers.base import Provider
from switchboard.providers.claude import Claude
from switchboard.providers.codex import Codex
from switchboard.providers.shell import Shell

PROVIDERS: dict[str, Provider] = {each.kind: each for each in (Claude(), Codex(), Shell())}
