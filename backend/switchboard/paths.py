"""Where one instance keeps its files. Every command loads this, so it imports only `os`."""

import os
import stat

from switchboard.errors import SwitchboardError

# A Unix socket's path holds 104 bytes on macOS, and ssh adds 17 to the one it is given.
_LONGEST_SOCKET_FOLDER = 64


class Paths:
    def __init__(self, home: str | None = None) -> None:
        home = home or os.environ.get("SWITCHBOARD_HOME")
        self.home = os.path.realpath(os.path.expanduser(home)) if home else None
        self.config = os.path.join(self.home or _xdg("CONFIG", ".config"), "config.toml")
        self.state = self.home or os.path.realpath(_xdg("STATE", ".local/state"))
        self.store = os.path.join(self.state, "store.sqlite")
        self.log = os.path.join(self.state, "backend.log")
        self.launches = os.path.join(self.state, "launches")
        # Not XDG_RUNTIME_DIR: that is wiped at logout, and agents outlive a login.
        self.run = os.path.join(self.state, "run")
        self.guard = os.path.join(self.state, "store.lock")
        self.pid = os.path.join(self.run, "pid")
        self.stopped = os.path.join(self.run, "stopped")

    def create(self) -> None:
        try:
            os.makedirs(self.state, mode=0o700, exist_ok=True)
            for folder in (self.run, self.launches):
                os.makedirs(folder, mode=0o700, exist_ok=True)
        except OSError as error:
            raise self.unusable(error) from None

    def unusable(self, error: OSError) -> SwitchboardError:
        return SwitchboardError(
            "home_unusable",
            f"Switchboard cannot keep its files in {self.state}: {error.strerror}.",
            "Make that folder writable, or set SWITCHBOARD_HOME to another.",
        )

    def socket(self, name: str) -> str:
        """An address for the socket `name` in the run folder, however long that path is."""
        folder = os.fsencode(self.run)
        if len(folder) <= _LONGEST_SOCKET_FOLDER:
            return os.path.join(self.run, name)
        from hashlib import sha256

        link = os.path.join(_link_folder(), sha256(folder).hexdigest()[:16])
        if os.path.isdir(self.run):
            try:  # noqa: SIM105 (contextlib is slow to import)
                os.symlink(self.run, link)
            except FileExistsError:
                pass
        return os.path.join(link, name)

    def variables(self) -> dict[str, str]:
        """The environment under which another process finds this same instance."""
        if self.home:
            return {"SWITCHBOARD_HOME": self.home}
        names = ("XDG_CONFIG_HOME", "XDG_STATE_HOME")
        return {name: os.environ[name] for name in names if name in os.environ}


def _xdg(kind: str, default: str) -> str:
    folder = os.environ.get(f"XDG_{kind}_HOME", "")
    if not os.path.isabs(folder):
        folder = os.path.expanduser(f"~/{default}")
    return os.path.join(folder, "switchboard")


def _link_folder() -> str:
    folder = f"/tmp/switchboard-{os.getuid()}"
    os.makedirs(folder, mode=0o700, exist_ok=True)
    found = os.lstat(folder)
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o077:
        raise SwitchboardError(
            "unsafe_folder",
            f"{folder} is not a folder private to you.",
            "Remove it, or choose a shorter SWITCHBOARD_HOME.",
        )
    return folder
