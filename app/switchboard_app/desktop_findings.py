"""Prints, as JSON, what `doctor` finds of the desktop. Its argument is the configured terminal."""

import sys

import msgspec

from switchboard.model.findings import Finding, Verdict, of_error
from switchboard_desktop import diagnosis


def findings(terminal: str | tuple[str, ...] | None) -> list[Finding]:
    """All but the tray works without a desktop, so nothing here is a fault."""
    topics = diagnosis.findings(terminal)
    lacks = [
        of_error("desktop", Verdict.WARNING if topic == "terminal" else Verdict.NOTE, fault)
        for topic, _, fault in topics
        if fault
    ]
    found = ", ".join(f"{topic}: {what}" for topic, what, _ in topics)
    return lacks or [Finding("desktop", Verdict.OK, f"The tray can run ({found}).")]


if __name__ == "__main__":
    configured = msgspec.json.decode(sys.argv[1], type=str | tuple[str, ...] | None)
    sys.stdout.buffer.write(msgspec.json.encode(findings(configured)))
