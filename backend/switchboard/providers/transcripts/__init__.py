"""Reads the providers' own records of their conversations. A provider is one module and one row."""

from importlib import import_module
from typing import cast

from switchboard.providers.transcripts.base import Transcripts

MODULES = {
    "claude": "claude",
    "codex": "codex",
    "gemini": "gemini",
    "opencode": "opencode",
}


def transcripts_of(kind: str) -> Transcripts | None:
    """None for a provider that keeps no transcript."""
    if kind not in MODULES:
        return None
    return cast(Transcripts, import_module(f"{__name__}.{MODULES[kind]}"))
