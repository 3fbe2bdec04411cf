"""What a row of the registry is made of. Every command loads this, so the classes are plain."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def load(name: str) -> "Any":
    """What `module.name` is in this package. Rows name their code, so none is imported early."""
    module, _, attribute = f"swbctl.{name}".rpartition(".")
    __import__(module)
    return getattr(sys.modules[module], attribute)


class Option:
    """`form` is as in a usage line: `--all`, `--title TITLE` or `PATH`.

    `field` is its name in the request. Its value is what `reader` makes of the word, or for a
    switch what it `sets`. `offers` is what completion lists for it.
    """

    def __init__(
        self,
        form: str,
        help: str,
        *,
        field: str = "",
        called: str = "",
        choices: tuple[str, ...] = (),
        reader: str = "",
        sets: object = True,
        offers: str = "",
        repeats: bool = False,
        may_be_empty: bool = False,
    ) -> None:
        self.flag, _, self.takes = form.partition(" ") if form[0] == "-" else ("", "", form)
        self.name = self.flag or self.takes
        self.form = f"{self.flag} {'|'.join(choices)}".strip() if choices else form
        self.help = help
        self.field = field or self.name.lstrip("-").replace("-", "_").lower()
        self.called = called or self.field
        self.choices = choices
        self.reader = reader
        self.sets = sets
        self.offers = offers
        self.repeats = repeats
        self.may_be_empty = may_be_empty


class OneOf:
    """Options of which at most one may be given."""

    required = False

    def __init__(self, *options: Option) -> None:
        self.options = options

    def usage(self) -> str:
        forms = " | ".join(option.form for option in self.options)
        more = "..." * self.options[0].repeats
        if not self.required:
            return f"[{forms}]{more}"
        return f"({forms})" if len(self.options) > 1 else forms + more


class Needs(OneOf):
    """Options of which exactly one must be given."""

    required = True


class Command:
    """`request` is a class in `switchboard.api.requests`, and `action` runs the command.

    A person gets either `says`, filled from the answer's fields, or the lines of `show`, a
    function in `swbctl.showing`. `doing` labels a wait. Examples leave out `swbctl NAME`.
    """

    is_group = False

    def __init__(
        self,
        name: str,
        summary: str,
        *slots: Option | OneOf,
        request: str = "",
        action: str = "calls.ask",
        says: str = "",
        show: str = "",
        doing: str = "Working",
        detail: str = "",
        json: str = "",
        examples: tuple[str, ...] = ("",),
    ) -> None:
        self.name = name
        self.title = f"swbctl {name}".strip()
        self.summary = summary
        self.slots = [slot if isinstance(slot, OneOf) else OneOf(slot) for slot in slots]
        self.options = [option for slot in self.slots for option in slot.options]
        self.request = request
        self.action = action
        self.says = says
        self.show = show
        self.doing = doing
        self.detail = detail
        self.json = json
        self._examples = examples

    def usage(self) -> str:
        return " ".join([self.title, *(slot.usage() for slot in self.slots)])

    def description(self) -> str:
        return f"{self.summary}. {self.detail}".strip()

    def examples(self) -> list[str]:
        return [
            example if "swbctl" in example else f"{self.title} {example}".strip()
            for example in self._examples
        ]


class Group(Command):
    """The first word of several commands."""

    is_group = True

    def usage(self) -> str:
        return f"{self.title} COMMAND"
