"""Joins one socket to another. As a program: PORT PATH, from loopback to a Unix socket."""

import os
import socket
import sys
import tempfile
import threading
from contextlib import suppress


def short_folder():
    return tempfile.TemporaryDirectory(prefix="swb-", dir="/tmp", ignore_cleanup_errors=True)


def forward(listener, family, address) -> None:
    with suppress(OSError):
        while True:
            near, _ = listener.accept()
            threading.Thread(target=_join, args=(near, family, address), daemon=True).start()


def _join(near, family, address) -> None:
    with near, socket.socket(family) as far, suppress(OSError):
        far.connect(address)
        back = threading.Thread(target=_pump, args=(far, near), daemon=True)
        back.start()
        _pump(near, far)
        back.join()


def _pump(source, sink) -> None:
    with suppress(OSError):
        while chunk := source.recv(1 << 16):
            sink.sendall(chunk)
        sink.shutdown(socket.SHUT_WR)


if __name__ == "__main__":
    inside = socket.create_server(("127.0.0.1", int(sys.argv[1])))
    if not os.fork():
        os.setsid()
        forward(inside, socket.AF_UNIX, sys.argv[2])
