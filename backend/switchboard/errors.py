"""Every failure a user can meet: what happened, what to do, and an exit status."""


class SwitchboardError(Exception):
    """Something could not be done."""

    status = 1

    def __init__(self, code: str, message: str, remedy: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.message} {self.remedy}"

    def fields(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message, "remedy": self.remedy}


class BadInput(SwitchboardError):
    """The request itself is wrong. Nothing changed."""

    status = 2


class Blocked(SwitchboardError):
    """The request is sound, but not now, or not without a confirmation. Nothing changed."""

    status = 3


class TimedOut(SwitchboardError):
    """The wait ran out."""

    status = 4


BY_STATUS = {kind.status: kind for kind in (SwitchboardError, BadInput, Blocked, TimedOut)}
