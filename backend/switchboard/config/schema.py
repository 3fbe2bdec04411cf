"""What the config file may say."""

from enum import StrEnum
from typing import Annotated, Literal

from msgspec import Meta, Struct

from switchboard.config.keys import DEFAULTS, KEY_PATTERN, Action

_Word = Annotated[str, Meta(pattern=r"^[^\x00]*$")]
_CommandLine = Annotated[tuple[_Word, ...], Meta(min_length=1)]
_Variable = Annotated[str, Meta(pattern=r"^[^=\x00]+$")]


class PushPolicy(StrEnum):
    CONSERVATIVE = "conservative"
    EXPLICIT = "explicit"
    OFF = "off"


class ReturnPolicy(StrEnum):
    SYNTHESIZE = "synthesize"
    HANDOFF = "handoff"
    REVIEW = "review"


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Policy(Section, frozen=True):
    """`[defaults]`, and each `[projects.NAME]`, which starts from them."""

    task_push: PushPolicy = PushPolicy.CONSERVATIVE
    complete_return: ReturnPolicy = ReturnPolicy.SYNTHESIZE
    max_depth: Annotated[int, Meta(ge=1, le=64)] = 8
    max_background: Annotated[int, Meta(ge=1, le=1000)] = 8
    worktree_copy: tuple[_Word, ...] = ()
    worktree_setup: tuple[_Word, ...] = ()
    worktree_teardown: tuple[_Word, ...] = ()


class ViewSection(Section, frozen=True):
    window_size: Literal["latest", "largest", "smallest"] = "latest"
    sidebar_width: Annotated[int, Meta(ge=16, le=120)] = 34
    notify: bool = True


class Profile(Section, frozen=True):
    kind: str | None = None  # the profile's own name, if that is a built-in one
    command: _CommandLine | None = None
    env: dict[_Variable, _Word] = {}
    secrets: tuple[_Variable, ...] = ()
    resume: tuple[_Word, ...] | None = None  # for the kind "command": what reopening adds to it


class ContainerSection(Section, frozen=True):
    image: _Word | None = None
    command: _CommandLine = ("podman",)
    run_arguments: tuple[_Word, ...] = ()


class DesktopSection(Section, frozen=True):
    terminal: _Word | _CommandLine | None = None


class SshSection(Section, frozen=True):
    command: _CommandLine = ("ssh",)


class Config(Section, frozen=True):
    default_provider: str | None = None
    on_status: tuple[_Word, ...] = ()
    defaults: Policy = Policy()
    projects: dict[str, Policy] = {}
    view: ViewSection = ViewSection()
    keys: dict[Action, Annotated[str, Meta(pattern=KEY_PATTERN)]] = {}
    profiles: dict[str, Profile] = {}
    container: ContainerSection = ContainerSection()
    desktop: DesktopSection = DesktopSection()
    ssh: SshSection = SshSection()

    def policy(self, project: str) -> Policy:
        return self.projects.get(project, self.defaults)

    def key(self, action: Action) -> str:
        return self.keys.get(action, DEFAULTS[action][0])
