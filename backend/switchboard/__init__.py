"""Switchboard's library and per-user backend. Scripts begin with `Client`."""

from switchboard.errors import BadInput, Blocked, SwitchboardError, TimedOut

# Every command imports this package, so neither `typing` nor the clients are loaded here.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from switchboard.api.async_client import AsyncClient
    from switchboard.api.client import Client
else:

    def __getattr__(name: str) -> object:
        modules = {"Client": "client", "AsyncClient": "async_client"}
        if name not in modules:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(__import__(f"{__name__}.api.{modules[name]}", fromlist=[name]), name)


__all__ = ["AsyncClient", "BadInput", "Blocked", "Client", "SwitchboardError", "TimedOut"]
