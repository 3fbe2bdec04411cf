"""What passes between a backend and its bridge on another host.

The bridge speaks first, with a greeting. After that each line is the number of a request, a space,
and a line of that request or of its replies. The number alone hangs up, from either side.
"""

GREETING = b"switchboard-bridge "  # and its version. Every version must begin like this.
LONGEST_LINE = 1 << 28
SSH_FAILED = 255  # ssh's own exit status, as against that of the remote command
WORD = "__remote"  # the first argument of the swbctl programs that only other hosts run


def framed(number: int, line: bytes = b"\n") -> bytes:
    return b"swb%d %b" % (number, line)


def unframed(line: bytes) -> tuple[int, bytes | None] | None:
    """None for a stray line, such as one from a program that a shell's start-up file left."""
    head, _, rest = line.partition(b" ")
    if not (head.startswith(b"swb") and head[3:].isdigit() and rest.endswith(b"\n")):
        return None
    return int(head[3:]), None if rest == b"\n" else rest
