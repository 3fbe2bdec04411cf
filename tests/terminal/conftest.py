"""Each supported tmux, and an agent that shows exactly what its terminal gives it."""

import shutil
from pathlib import Path

import pytest

from tests.rigs.waiting import until

# It asks for focus events and bracketed paste, and keeps every byte that it gets.
_PROBE = r"""stty raw -echo; stty size > first-size; env > variables; : > got
printf '\033[?1004h\033[?2004hProbe in %s\r\n' "${PWD##*/}"; exec cat >> got"""


class Probe:
    def __init__(self, instance, name):
        self._instance, self.name = instance, name
        self.folder = Path(instance.frame(name)["checkout"])
        until((self.folder / "got").exists, f"the probe in {name} to start")
        self.pane = instance.pane(name)
        self._tty = instance.tmux("display-message", "-p", "-t", self.pane, "#{pane_tty}")
        self._seen = 0

    @property
    def size(self) -> tuple[int, int]:
        rows, columns = self._instance.execute("stty", "-F", self._tty, "size").stdout.split()
        return int(columns), int(rows)

    def has_size(self, columns, rows) -> None:
        until(lambda: self.size == (columns, rows), lambda: f"{columns}x{rows}, not {self.size}")

    def prints(self, text: str) -> None:
        Path(self._tty).write_text(text)

    def gets(self, text: str) -> str:
        """Wait for `text`, and give what came before it since the last time."""
        __tracebackhide__ = True

        def fresh():
            return (self.folder / "got").read_bytes()[self._seen :]

        until(lambda: text.encode() in fresh(), lambda: f"{text[:80]!r} in {fresh()[-400:]!r}")
        before = fresh().partition(text.encode())[0]
        self._seen += len(before) + len(text.encode())
        return before.decode()


@pytest.fixture
def probe(instance):
    """`probe(NAME)` starts one in a new project of the view `shop`."""
    instance.configure(
        default_provider="probe",
        profiles={"probe": {"kind": "command", "command": ["sh", "-c", _PROBE]}},
    )

    def start(name="shop"):
        instance.project(name, add=True, git=False)
        if name == "shop":
            instance.run("view", "enter", "--project", name, "--no-attach")
        else:
            instance.run("view", "focus", "--view", "shop", "--frame", name)
        instance.run("frame", "start", "--frame", name)
        return Probe(instance, name)

    return start


@pytest.fixture(params=["tmux-oldest", "tmux-newest"])
def tmux(request, instance) -> tuple[int, int]:
    """Puts that program first on PATH, and gives its version. Other tests use the system's."""
    program = shutil.which(request.param)
    assert program, f"`{request.param}` is not on PATH"
    folder = instance.root / "tmux-bin"
    folder.mkdir()
    (folder / "tmux").symlink_to(program)
    instance.env["PATH"] = f"{folder}:{instance.env['PATH']}"
    major, minor = instance.execute("tmux", "-V").stdout.split()[1].split(".")
    return int(major), int(minor[0])


@pytest.fixture
def enter(instance):
    """Attaches a terminal to the view `shop`."""
    return lambda *flags, **options: instance.terminal(
        "view", "enter", "--view", "shop", *flags, **options
    )
