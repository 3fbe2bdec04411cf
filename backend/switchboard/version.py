"""What this build is, and which store it reads."""

VERSION = "0.1.0"
STORE_FORMAT = 1


def ordered(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split("."))
