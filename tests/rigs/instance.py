"""One scratch Switchboard, driven as a user drives it: through the installed `swbctl`."""

import json
import os
import re
import shutil
import stat
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import tomlkit

from switchboard.api.requests.backend import BackendStatus, Watch
from switchboard.api.requests.frames import FrameList, FrameShow
from switchboard.paths import Paths
from switchboard.processes import command_line, parent
from tests.rigs.api import Api
from tests.rigs.terminal import Terminal
from tests.rigs.waiting import PATIENCE, until

BIN = Path(sys.executable).parent
FAKE_AGENT = [sys.executable, "-m", "switchboard_app.demo.agent"]
# A shell command that waits for tmux's answer to a query. tmux can lose what is printed in the
# very instant of an exit, so a script that is to leave last words runs this after them.
ONCE_READ = r"""/bin/bash -c 'read -rsdR -p "$(printf "\033[6n")"'"""
_GITCONFIG = "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"
_LOGGED_FAULT = re.compile(r"^.*(?:\b(?:ERROR|CRITICAL)\b|Traceback \().*(?:\n(?!\d{4}-).*)*", re.M)


class Instance:
    """`env` is the whole environment of whatever is run; a test may change it."""

    def __init__(self, root: Path, state: str = "state") -> None:
        self.root = root.resolve()
        self.home = self.root / "home"
        self.state = self.root / state
        for folder in (self.home, self.state, self.root / "tmp"):
            folder.mkdir(parents=True)
        (self.home / ".gitconfig").write_text(_GITCONFIG)
        self.paths = Paths(str(self.state))
        self.api = Api(self)
        self.config_file = Path(self.paths.config)
        self.env = {
            "HOME": str(self.home),
            "SWITCHBOARD_HOME": str(self.state),
            "TMPDIR": str(self.root / "tmp"),
            "TMUX_TMPDIR": str(self.root / "tmp"),
            "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            "SHELL": "/bin/bash",
        }
        self.trusted: list[Path] = []
        self.on_project = []
        self.terminals: list[Terminal] = []
        self.expected_errors: list[str] = []  # patterns that the backend may log
        self.expected_problems: list[str] = []  # patterns that `backend check` may report
        self._tmux_socket = None
        fake = {"kind": "claude", "command": FAKE_AGENT}
        self.configure(default_provider="fake", profiles={"fake": fake})

    def configure(self, **settings) -> None:
        """Merge into config.toml: `configure(defaults={"max_depth": 2})`."""
        present = self.config_file.read_text() if self.config_file.exists() else ""
        draft = self.config_file.with_suffix(".new")
        draft.write_text(tomlkit.dumps(_merged(tomlkit.parse(present).unwrap(), settings)))
        draft.replace(self.config_file)

    def inject(self, code: str) -> None:
        """Have each backend that starts from now on run this first."""
        if_backend = 'import sys\nif "switchboard_app.backend" in sys.orig_argv: exec(%r)'
        (self.root / "sitecustomize.py").write_text(if_backend % code)
        self.env["PYTHONPATH"] = str(self.root)

    def only_on_path(self, *programs: str) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.root))
        for program in programs:
            (folder / program).symlink_to(shutil.which(program, path=self.env["PATH"]))
        self.env["PATH"] = str(folder)
        return folder

    def project(self, name="shop", files=None, *, add=False, git=True, trusted=True) -> Path:
        """A new folder with one commit of `files`. `add` also registers it."""
        folder = self.root / "projects" / name
        for relative, text in ({"README.md": f"# {name}\n"} | (files or {})).items():
            (folder / relative).parent.mkdir(parents=True, exist_ok=True)
            (folder / relative).write_text(text)
        if git:
            for command in (["init"], ["add", "."], ["commit", "-m", "Begin"]):
                self.git(folder, *command)
        if trusted:
            self.trusted.append(folder)
            for listener in self.on_project:
                listener()
        if add:
            self.run("project", "add", folder)
        return folder

    def start(self, name="shop", files=None) -> dict:
        """A new project with a view, and its workspace's agent ready. Gives that frame."""
        self.run("view", "enter", "--project", self.project(name, files), "--no-attach")
        frame = self.json("frame", "start", "--frame", name)
        return self.wait_frame(frame["id"], status="ready")

    def execute(self, *command, status=0, cwd=None, env=None, input="", timeout=PATIENCE):
        """Run any program. It must exit with `status`, unless that is None."""
        __tracebackhide__ = True
        done = subprocess.run(
            [str(word) for word in command],
            env=self.env | (env or {}),
            cwd=cwd or self.home,
            input=input,
            timeout=timeout,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
        )
        said = f"{done.args} exited with {done.returncode}:\n{done.stdout}{done.stderr}"
        assert status in (None, done.returncode), said
        assert "Traceback (most recent call last)" not in done.stderr, said
        return done

    def run(self, *arguments, **options) -> subprocess.CompletedProcess:
        __tracebackhide__ = True
        return self.execute(BIN / "swbctl", *arguments, **options)

    def json(self, *arguments, **options):
        __tracebackhide__ = True
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def error(self, *arguments, status, **options) -> dict:
        """The `{code, message, remedy}` of a command that must fail."""
        __tracebackhide__ = True
        return self.json(*arguments, status=status, **options)["error"]

    def git(self, folder, *arguments, **options) -> str:
        return self.execute("git", *arguments, cwd=folder, **options).stdout.rstrip("\n")

    def tmux(self, *arguments, **options) -> str:
        """A command to this instance's own tmux server."""
        self._tmux_socket = self._tmux_socket or self.api.call(BackendStatus()).tmux_socket
        done = self.execute("tmux", "-S", self._tmux_socket, *arguments, **options)
        return done.stdout.rstrip("\n")

    def terminal(self, *arguments, program=BIN / "swbctl", cwd=None, env=None, **size) -> Terminal:
        """`swbctl ARGUMENTS`, or another program, in a terminal of `columns` by `rows`."""
        opened = Terminal([program, *arguments], self.env | (env or {}), cwd or self.home, **size)
        self.terminals.append(opened)
        return opened

    def frame(self, frame: str) -> dict:
        return next(self.api.values(FrameShow(frame=frame)))

    def wait_status(self, condition, what="the condition", timeout=PATIENCE):
        """The first true value of `condition(status)`, tried now and on every change."""
        __tracebackhide__ = True
        status = None
        with suppress(TimeoutError):
            for status in self.api.values(Watch(), timeout=timeout):
                if value := condition(status):
                    return value
        last = json.dumps(status, indent=1, ensure_ascii=False)
        raise AssertionError(f"waited {timeout:g} s for {what}; the last status was:\n{last}")

    def wait_frame(self, frame: str, timeout=PATIENCE, **fields) -> dict:
        """Wait until the frame of this name or id exists with these values."""
        __tracebackhide__ = True

        def found(status):
            named = (each for each in status["frames"] if frame in (each["id"], each["name"]))
            return next((each for each in named if fields.items() <= each.items()), None)

        if fields.get("state") == "closed":  # the status lists only open frames
            return until(
                lambda: found({"frames": next(self.api.values(FrameList(all=True)))}),
                lambda: f"{frame} to have {fields}, not {self.frame(frame)}",
                timeout,
            )
        return self.wait_status(found, f"{frame} to have {fields}", timeout)

    def pane(self, frame: str) -> str:
        """The id of the tmux pane in which this frame's agent runs."""
        panes = self.tmux("list-panes", "-a", "-F", "#{pane_pid} #{pane_id}").splitlines()
        return dict(pane.split() for pane in panes)[str(self.frame(frame)["pid"])]

    def screen(self, frame: str) -> str:
        return self.tmux("capture-pane", "-pJ", "-t", self.pane(frame))

    def wait_screen(self, frame: str, text: str, timeout=PATIENCE) -> None:
        __tracebackhide__ = True
        capture = "capture-pane", "-pJ", "-t", self.pane(frame)
        until(
            lambda: text in self.tmux(*capture),
            lambda: f"{text!r} in:\n{self.tmux(*capture)}",
            timeout,
        )

    def type(self, frame: str, text: str, *, enter=True) -> None:
        """Type into a frame's pane with no terminal attached. tmux drops it unless it is shown."""
        pane = self.pane(frame)
        before = self.tmux("capture-pane", "-p", "-t", pane)
        self.tmux("load-buffer", "-b", "typed", "-", input=text)
        self.tmux("paste-buffer", "-dp", "-b", "typed", "-t", pane)
        until(lambda: self.tmux("capture-pane", "-p", "-t", pane) != before, f"{frame} to echo")
        if enter:
            self.tmux("send-keys", "-t", pane, "Enter")

    def release(self, name="turn") -> None:
        """Let go every turn that has reached, or will reach, the step `hold NAME`."""
        (self.home / f"{name}.released").touch()

    @property
    def log(self) -> str:
        log = Path(self.paths.log)
        return log.read_text(errors="replace") if log.exists() else ""

    def kill_backend(self) -> None:
        backend = psutil.Process(self.json("backend", "status")["pid"])
        backend.kill()
        until(lambda: not _alive(backend), "the backend to die")

    def processes(self) -> list[psutil.Process]:
        """Everything that was started with this instance's home."""
        everyone = psutil.process_iter(["environ"])
        return [p for p in everyone if (p.info["environ"] or {}).get("HOME") == str(self.home)]

    def running(self, word: str) -> list[psutil.Process]:
        """The processes with `word` in their command lines, whatever the store believes."""
        found = {each.pid: each for each in self.processes() if word in command_line(each.pid)}
        # Until its exec, a new child has its parent's.
        return [each for pid, each in found.items() if parent(pid) not in (None, *found)]

    def modes(self) -> dict[Path, int]:
        """Of everything below `root`, in which files come and go all the time."""
        found = {}
        for folder, inner, files in os.walk(self.root):
            for path in (Path(folder, name) for name in inner + files):
                with suppress(FileNotFoundError):
                    found[path] = path.lstat().st_mode
        return found

    def files_holding(self, secret: str) -> list[Path]:
        found = []
        for path, mode in self.modes().items():
            with suppress(FileNotFoundError):
                found += [path] * (stat.S_ISREG(mode) and secret.encode() in path.read_bytes())
        return found

    def close(self) -> None:
        """Check the invariants and the log, and end everything."""
        problems = []
        try:
            if os.path.exists(self.paths.store):
                checked = self.json("backend", "check", status=None)
                problems = checked.get("problems", [checked])
            for terminal in self.terminals:
                terminal.close()
            if os.path.exists(self.paths.store):
                self.run("backend", "stop", "--all", status=None)
        finally:
            for process in self.processes():
                with suppress(psutil.Error):
                    process.kill()
        faults = _unexpected(map(str, problems), self.expected_problems)
        faults += _unexpected(_LOGGED_FAULT.findall(self.log), self.expected_errors)
        assert not faults, "the backend was left unsound:\n" + "\n".join(faults)


def _merged(old: dict, new: dict) -> dict:
    both = (key for key in new if isinstance(old.get(key), dict) and isinstance(new[key], dict))
    merged = old | new | {key: _merged(old[key], new[key]) for key in both}
    return {key: value for key, value in merged.items() if value is not None}


def _unexpected(faults, patterns) -> list[str]:
    return [fault for fault in faults if not any(re.search(p, fault) for p in patterns)]


def _alive(process: psutil.Process) -> bool:
    try:
        # Its sockets stay open until its last thread has gone.
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    except psutil.NoSuchProcess:
        return False
