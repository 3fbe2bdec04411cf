"""Real podman for an instance, with no registry and no network.

The image is nearly empty, and borrows this machine's programs through read-only mounts.
"""

import io
import shlex
import shutil
import socket
import sys
import tarfile
import threading
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

from tests.rigs import forwarding

IMAGE = "localhost/switchboard-test"
_LIMITS = "--ulimit=nofile=1024:1024", "--ulimit=nproc=1024:1024"  # all that a sandbox may grant


class Podman(ExitStack):
    def __init__(self, instance) -> None:
        super().__init__()
        self._instance = instance
        self._folder = instance.root / "podman"
        self._shared = self._folder / "shared"
        self._shared.mkdir(parents=True)
        # Not below the instance: podman refuses a long path for this.
        self._runroot = Path(self.enter_context(forwarding.short_folder()))
        assert shutil.which("podman"), "`podman` is not on PATH"
        self.command = [
            *("podman", "--runtime=runc", "--storage-driver=vfs", "--events-backend=none"),
            *(f"--root={self._folder}/store", f"--runroot={self._runroot}"),
            f"--tmpdir={self._runroot}/tmp",
        ]
        self.callback(self.run, "rm", "--all", "--force", "--time=0")
        self.run("import", self._image(), IMAGE)
        self._borrowed = {"/usr", "/etc/alternatives", sys.base_prefix, str(self._shared)}
        self._configure()

    def run(self, *arguments, **options) -> str:
        return self._instance.execute(*self.command, *arguments, **options).stdout.strip()

    def containers(self) -> list[str]:
        return self.run("ps", "--all", "--format={{.Names}}").split()

    def profile(self, agents, kind: str) -> str:
        """Adds a profile of a real agent that reaches its scripted model through a socket."""
        program = Path(shutil.which(kind, path=self._instance.env["PATH"]))
        self._borrowed |= {str(program.parent.parent), str(_node().parent.parent)}
        port = urlsplit(agents.models[kind].url).port
        listener = self.enter_context(socket.socket(socket.AF_UNIX))
        listener.bind(str(place := self._sockets() / kind))
        listener.listen()
        self.callback(listener.shutdown, socket.SHUT_RDWR)
        outward = listener, socket.AF_INET, ("127.0.0.1", port)
        threading.Thread(target=forwarding.forward, args=outward, daemon=True).start()
        inward = Path(sys.executable).resolve(), shutil.copy(forwarding.__file__, self._shared)
        wrapper = self._shared / kind
        words = shlex.join(map(str, (*inward, port, place)))
        path = f"PATH=$PATH:{shlex.quote(str(_node().parent))}"  # a link to it may not be mounted
        wrapper.write_text(f'#!/bin/sh\n{words}\n{path}\nexec {shlex.quote(str(program))} "$@"\n')
        wrapper.chmod(0o755)
        self._instance.configure(
            profiles={f"boxed-{kind}": {"kind": kind, "command": [str(wrapper)]}}
        )
        self._configure()
        return f"boxed-{kind}"

    def _sockets(self) -> Path:
        (folder := self._runroot / "models").mkdir(exist_ok=True)
        self._borrowed.add(str(folder))
        return folder

    def _configure(self) -> None:
        mounts = [f"--volume={path}:{path}:ro" for path in sorted(self._borrowed)]
        arguments = ["--network=none", "--pull=never", *_LIMITS, *mounts]
        self._instance.configure(
            container={"image": IMAGE, "command": self.command, "run_arguments": arguments}
        )

    def _image(self) -> Path:
        with tarfile.open(path := self._folder / "image.tar", "w") as image:
            for name in ("bin", "sbin", "lib", "lib64"):
                link = tarfile.TarInfo(name)
                link.type, link.linkname = tarfile.SYMTYPE, f"usr/{name}"
                image.addfile(link)
            scratch = tarfile.TarInfo("tmp")
            scratch.type, scratch.mode = tarfile.DIRTYPE, 0o1777
            image.addfile(scratch)
            users, text = tarfile.TarInfo("etc/passwd"), b"root:x:0:0::/root:/bin/bash\n"
            users.size = len(text)
            image.addfile(users, io.BytesIO(text))
        return path


def _node() -> Path:
    return Path(shutil.which("node")).resolve()
