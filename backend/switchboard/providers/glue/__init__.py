"""Scripts that run inside or beside an agent. Each launch gets its own copy."""

from pathlib import Path


def copies(*names: str) -> dict[str, str]:
    """These scripts, as files of an invocation."""
    return {name: Path(__file__).with_name(name).read_text("utf-8") for name in names}
