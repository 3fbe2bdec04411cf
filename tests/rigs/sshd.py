"""Makes an instance another host: a real sshd on loopback, behind a link that a test can cut."""

import getpass
import os
import select
import shutil
import socket
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path


def new_key(path: Path, passphrase: str = "") -> str:
    """Gives the public half."""
    subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", passphrase, "-f", path], check=True)
    return path.with_suffix(".pub").read_text()


class Sshd:
    """Each connection to `port` gets its own `sshd -i`, which reads `env` and the keys anew.

    `mode` is `up`, `down` (hangs up at once) or `hanging` (accepts, and says nothing).
    `delay` is added to each direction, in seconds.
    """

    def __init__(self, instance) -> None:
        self.instance = instance
        self.folder = instance.root / "sshd"
        self.folder.mkdir()
        self.key = self.folder / "user"
        self.host_key = new_key(self.folder / "host")
        (self.folder / "authorized").write_text(new_key(self.key))
        self.env: dict[str, str] = {}  # over the instance's
        self.settings: list[str] = []
        self.mode, self.delay = "up", 0.0
        self.connections = self.received = 0  # the latter in bytes
        self._near: list[socket.socket] = []  # the ends that ssh is connected to
        self._far: list[socket.socket] = []
        self._daemons: list[subprocess.Popen] = []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        if os.getuid() == 0:
            os.makedirs("/run/sshd", exist_ok=True)  # its service would make this
        self._accepting = threading.Thread(target=self._accept, daemon=True)
        self._accepting.start()

    def introduce(self, to, name: str, *, known=True, key=None, settings=()) -> None:
        """Give the instance `to` the ssh alias `name` for this host."""
        config, known_hosts = to.root / "ssh_config", to.root / "known_hosts"
        lines = [
            *settings,
            *("HostName 127.0.0.1", f"Port {self.port}", f"User {getpass.getuser()}"),
            *(f'IdentityFile "{key or self.key}"', "IdentitiesOnly yes", "IdentityAgent none"),
            *(f'UserKnownHostsFile "{known_hosts}"', "GlobalKnownHostsFile none"),
            "KexAlgorithms curve25519-sha256",  # the default takes a tenth of a second
        ]
        with config.open("a") as file:
            file.write(f"Host {name}\n" + "".join(f"  {line}\n" for line in lines))
        with known_hosts.open("a") as file:
            file.write(f"[127.0.0.1]:{self.port} {self.host_key}" * known)
        to.configure(ssh={"command": ["ssh", "-F", str(config)]})

    def add(self, to, name: str, **options) -> None:
        """`introduce`, then `swbctl host add`, and wait until it is online."""
        self.introduce(to, name, **options)
        to.run("host", "add", name, name)
        wait_host(to, name, online=True)

    def cut(self, *, noticed=True) -> None:
        """Drop every connection and stay down. Unless `noticed`, sshd is none the wiser."""
        self.mode = "down"
        for end in [*self._near, *(self._far if noticed else ())]:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def mend(self) -> None:
        self.mode = "up"

    def close(self) -> None:
        self._listener.shutdown(socket.SHUT_RDWR)
        self._accepting.join()
        self.cut()
        for daemon in self._daemons:
            daemon.wait()
        for end in (self._listener, *self._near, *self._far):
            end.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                near.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self.connections += 1
                self._near.append(near)
                if self.mode == "down":
                    near.shutdown(socket.SHUT_RDWR)
                elif self.mode == "up":
                    self._serve(near)

    def _serve(self, near: socket.socket) -> None:
        far, its = socket.socketpair()
        self._far.append(far)
        program = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
        command = [program, "-i", "-f", self._config(), "-E", self.folder / "log"]
        with its:
            self._daemons.append(subprocess.Popen(command, stdin=its, stdout=its))
        for ends in ((near, far), (far, near)):
            threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _config(self) -> Path:
        variables = {k: v for k, v in (self.instance.env | self.env).items() if k != "TERM"}
        lines = [
            *self.settings,
            f'HostKey "{self.folder}/host"',
            f'AuthorizedKeysFile "{self.folder}/authorized"',
            *("StrictModes no", "UsePAM no", "PermitUserRC no", "PrintLastLog no"),
            "SetEnv " + " ".join(f'"{name}={value}"' for name, value in variables.items()),
        ]
        config = self.folder / f"config-{self.connections}"
        config.write_text("\n".join(lines) + "\n")
        return config

    def _carry(self, source: socket.socket, sink: socket.socket) -> None:
        on_the_way: list[tuple[float, bytes]] = []
        with suppress(OSError, ValueError):
            while True:
                wait = max(0.0, on_the_way[0][0] - time.monotonic()) if on_the_way else None
                if select.select([source], [], [], wait)[0]:
                    if not (data := source.recv(1 << 16)):
                        break
                    on_the_way.append((time.monotonic() + self.delay, data))
                while on_the_way and on_the_way[0][0] <= time.monotonic():
                    data = on_the_way.pop(0)[1]
                    if self.mode != "hanging":
                        sink.sendall(data)
                        self.received += len(data) * (sink in self._far)
            if self.mode == "up":
                sink.shutdown(socket.SHUT_WR)


def wait_host(instance, name: str, **fields) -> dict:
    """Wait until the instance lists this host with these values."""
    __tracebackhide__ = True

    def found(status):
        wanted = ({"name": name} | fields).items()
        return next((host for host in status["hosts"] if wanted <= host.items()), None)

    return instance.wait_status(found, f"{name} to have {fields}")
