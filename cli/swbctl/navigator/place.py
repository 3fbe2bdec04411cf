"""What a screen is opened on. It travels to a popup as the `at` of `ViewOpen`."""

from msgspec import Struct


class Place(Struct, frozen=True, omit_defaults=True):
    frame: str | None = None
    host: str | None = None  # None is this one
    ordinal: int | None = None  # an item of the frame's log
    query: str = ""  # what led there
    typed: tuple[tuple[str, bool], ...] = ()  # meanwhile: each key or text, and if it was pasted
