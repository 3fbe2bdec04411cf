"""The commands about other hosts."""

from swbctl.commands.shapes import Command, Group, Needs, Option

_NAME = Needs(Option("NAME", "The host", offers="hosts"))
_HOST = "{name, target, online, problem, remedy}"

ROWS = (
    Group("host", "Other machines, reached with your own ssh"),
    Command(
        "host add",
        "Show another machine's agents here",
        Needs(Option("NAME", "What to call it here")),
        Needs(Option("SSH_TARGET", "An ssh alias, or USER@MACHINE", field="target")),
        Option("--swbctl PATH", "Where swbctl is on that machine, if it cannot be found"),
        request="hosts.HostAdd",
        show="hosts.added",
        doing="Connecting",
        detail="A host that cannot be reached now is added all the same, and shows as offline.",
        json=_HOST,
        examples=("desk me@desk.example.org", "gpu gpu --swbctl /opt/switchboard/bin/swbctl"),
    ),
    Command(
        "host list",
        "List the other hosts, and why any is offline",
        request="hosts.HostList",
        show="hosts.listing",
        json=f"[{_HOST}]",
    ),
    Command(
        "host connect",
        "Try an offline host now, and answer ssh's questions",
        _NAME,
        request="hosts.HostConnect",
        action="remote.connecting.connect",
        says="{name} is online.",
        doing="Connecting",
        detail="In a terminal, ssh can ask for a password or about a new host key.",
        json=_HOST,
        examples=("desk",),
    ),
    Command(
        "host remove",
        "Forget a host; its agents keep running",
        _NAME,
        request="hosts.HostRemove",
        says="Removed {name}. Nothing on it was changed.",
        json=_HOST,
        examples=("desk",),
    ),
)
