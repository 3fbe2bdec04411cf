"""Requests about profiles and their secrets."""

from switchboard.api.requests import Request
from switchboard.api.wire import Info


class ProfileInfo(Info, frozen=True, kw_only=True):
    name: str
    kind: str
    command: tuple[str, ...] | None  # None is the provider's own
    env: tuple[str, ...]  # names only, like `secrets`
    secrets: tuple[str, ...]
    configured: bool  # the config file has it; otherwise it is built in
    default: bool


class ProfileList(Request[list[ProfileInfo]], frozen=True):
    pass


class ProfileRename(Request[ProfileInfo], frozen=True):
    old: str
    new: str


class ProfileSetSecret(Request[ProfileInfo], frozen=True):
    """`variable` is added to the profile's `secrets` if it is not there."""

    name: str
    variable: str
    value: str

    def __repr__(self) -> str:
        return f"ProfileSetSecret({self.name!r}, {self.variable!r})"
