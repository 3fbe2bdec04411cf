"""The little language that stands in for a model: a prompt lists what its turn does.

Words are split as in a shell, and `then` separates steps:

    run "make test" then push "Fix login" "[[slow 1 then complete Fixed]]" worktree=true

Text that is claimed (a brief, a handoff, a queued prompt) is obeyed only between `[[` and `]]`.
"""

import json
import re
import shlex
from collections.abc import Callable
from itertools import groupby
from typing import Any, NamedTuple

SENTENCE = "Call transition_claim() and follow the returned transition instructions."
CLAIM = "transition_claim"


class Say(NamedTuple):
    """End the turn with this text, after `delay` seconds."""

    text: str
    delay: float = 0.0


class Call(NamedTuple):
    """Call an MCP tool by its bare name."""

    tool: str
    arguments: dict[str, Any] = {}  # noqa: RUF012 (never changed)


class Shell(NamedTuple):
    """Run a command with the provider's own shell tool."""

    command: str
    background: bool = False
    asks: bool = False  # it needs the user's permission


class Fail(NamedTuple):
    """End the turn with this HTTP error."""

    status: int


class Pause(NamedTuple):
    """Stay in mid-turn for some seconds, or until the file `gate` exists in the home folder."""

    seconds: float
    gate: str | None = None


class Trick(NamedTuple):
    """Something that only the scripted agent can do."""

    name: str
    words: tuple[str, ...]


Step = Say | Call | Shell | Fail | Pause | Trick


def _call(tool: str, *words: str, **defaults: Any) -> Call:
    """`NAME=VALUE` words are arguments; the other words replace `defaults`, in order."""
    named = [word.split("=", 1) for word in words if re.match(r"[a-z_]+=", word)]
    plain = [word for word in words if not re.match(r"[a-z_]+=", word)]
    given = dict(zip(defaults, plain, strict=False)) | {name: _value(v) for name, v in named}
    return Call(tool, defaults | given)


def _value(word: str) -> Any:
    try:
        return json.loads(word)
    except ValueError:
        return word


def _trick(name: str) -> Callable[..., Step]:
    return lambda *words: Trick(name, words)


VERBS: dict[str, Callable[..., Step]] = {
    "say": lambda *words: Say(" ".join(words)),
    "push": lambda *words: _call("task_push", *words, title="A task", brief="Do the task."),
    "complete": lambda *words: _call(
        "task_complete_return", *words, summary="Done.", next_action="Carry on."
    ),
    "back": lambda: Call("task_back"),
    "report": lambda *words: _call("task_report", *words, summary="Done."),
    "claim": lambda: Call(CLAIM),
    "call": _call,
    "run": lambda *words: Shell(" ".join(words)),
    "background": lambda *words: Shell(" ".join(words), background=True),
    "ask": lambda *words: Shell(" ".join(words) or "echo allowed", asks=True),
    "slow": lambda seconds="1": Pause(float(seconds)),
    "hold": lambda name="turn": Pause(3600, f"{name}.released"),
    "fail": lambda status="500": Fail(int(status)),
    **{name: _trick(name) for name in ("note", "suggest", "flood", "sub", "die")},
    **{name: _trick(name) for name in ("drop", "double", "delay")},  # what befalls the next hook
}


def parse(text: str) -> list[Step]:
    """The steps that `text` spells out; none if it is ordinary talk."""
    try:
        groups = groupby(shlex.split(text), lambda word: word == "then")
        commands = [list(words) for separator, words in groups if not separator]
        return [VERBS[verb](*words) for verb, *words in commands]
    except (KeyError, TypeError, ValueError):
        return []


def embedded(text: str) -> list[Step]:
    """The steps in the first `[[...]]` of a tool's result, which may be JSON."""
    depth = start = 0
    plain = "\n".join(_texts(_value(text)))
    for mark in re.finditer(r"\[\[|\]\]", plain):
        if mark[0] == "[[":
            start, depth = start if depth else mark.end(), depth + 1
        elif depth and not (depth := depth - 1):
            return parse(plain[start : mark.start()])
    return []


def _texts(value: object) -> list[str]:
    if isinstance(value, dict):
        value = list(value.values())
    return [t for each in value for t in _texts(each)] if isinstance(value, list) else [str(value)]


class Plan:
    """What is left of one turn.

    `context` is what hooks or a wake-up added to its prompt. `scenes` gives steps for ordinary
    talk, by a phrase in it. With scenes, "run the tests" is ordinary talk too.
    """

    def __init__(
        self, prompt: str, context: str = "", scenes: dict[str, str] | None = None
    ) -> None:
        self._scenes = scenes or {}
        self._steps = ([] if scenes else parse(prompt)) or self._read(prompt)
        self._answer = f"Heard: {prompt}" if prompt else "Noted."
        if SENTENCE in prompt or SENTENCE in context:
            self._steps.insert(0, Call(CLAIM))

    def next(self) -> Step:
        if self._steps and isinstance(self._steps[0], Fail):
            return self._steps[0]  # an agent may ask again
        return self._steps.pop(0) if self._steps else Say(self._answer)

    def learn(self, tool: str, result: str) -> None:
        self._answer = f"{'Claimed' if tool == CLAIM else 'Got'}: {result}"
        if tool == CLAIM:
            self._steps[:0] = self._read(result)

    def _read(self, text: str) -> list[Step]:
        scene = next((steps for phrase, steps in self._scenes.items() if phrase in text), "")
        return embedded(text) or parse(scene.replace("\n", " "))
