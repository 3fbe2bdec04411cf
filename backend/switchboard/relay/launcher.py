"""A pane's first process. It waits for its orders, and becomes the agent.

The orders come through a pipe, so that the environment is never on a disk or a command line.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import marshal
import os
import sys

_OUT_OF_THE_WAY = 200  # of the descriptors that a wrapper script redirects


def _run(pipe: str) -> None:
    while True:
        with open(pipe, "rb") as orders:
            try:
                arguments, environment, folder, port = marshal.load(orders)
                break
            except (EOFError, ValueError):  # the backend died in mid-sentence
                continue
    os.unlink(pipe)
    for name in ("TERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION"):
        if name in os.environ:
            environment[name] = os.environ[name]
    for ignored in (_signal.SIGPIPE, _signal.SIGXFSZ):
        _signal.signal(ignored, _signal.SIG_DFL)
    try:
        if port and sys.platform == "linux":  # BSD might give it the connections
            _reserve(port)
        os.chdir(folder)
        os.execve(arguments[0], arguments, environment)
    except OSError as error:
        print(f"Cannot run {arguments[0]}: {error.strerror}", file=sys.stderr)
        sys.exit(127)


def _reserve(port: int) -> None:
    """While the agent lives, only its own user can listen there, and only by asking to share.

    Otherwise whoever took the port in the backend's absence would be sent its capability.
    """
    claim = _socket.socket()
    claim.setsockopt(_socket.SOL_SOCKET, _socket.SO_REUSEPORT, 1)
    claim.bind(("127.0.0.1", port))
    os.dup2(claim.fileno(), _OUT_OF_THE_WAY)


if __name__ == "__main__":
    _run(sys.argv[1])
