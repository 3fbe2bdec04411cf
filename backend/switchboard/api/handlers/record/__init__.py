"""What agents have said and done, and unsent text."""

from switchboard.api.handlers.record import conversations, drafts, reading

__all__ = ["conversations", "drafts", "reading"]
